package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for two rows that agree on a key, exactly: hashes only pick the pairs to compare. It hashes
 * the new rows and scans the old ones against them, skipping old chunks whose range or {@link
 * KeyFingerprints} rule a match out, so a small insert reads next to nothing.
 */
final class DuplicateFinder {
  /** A slot holds the top of the hash, then the row's address plus one; 0 is free. */
  private static final long ADDRESS_MASK = (1L << 40) - 1;

  /** With more new keys than this, some fingerprint would match by chance in many chunks. */
  private static final int FEW_KEYS = 2048;

  private final TableSchema schema;
  private final List<Chunk> chunks;
  private final List<Integer> ordinals;
  private final Vector left = new Vector();
  private final Vector right = new Vector();

  DuplicateFinder(TableSchema schema, List<Chunk> chunks, List<Integer> ordinals) {
    this.schema = schema;
    this.chunks = chunks;
    this.ordinals = ordinals;
  }

  /** A repeated key as text, or null. The rows that are not new are known to differ. */
  @Nullable String find(NewRows newRows, MemoryAccount memory, Cancellation cancellation) {
    long[] slots = memory.newLongs(newRows.count() * 3 / 2 + 16);
    ValueHashes hasher = new ValueHashes(schema, ordinals);
    LongList newHashes = new LongArrayList();
    List<Chunk> changed = new ArrayList<>();
    for (int index = 0; index < chunks.size(); index++) {
      BitSet rows = newRows.ofChunk(index);
      if (rows.isEmpty()) {
        continue;
      }
      cancellation.check();
      changed.add(chunks.get(index));
      long[] hashes = hasher.of(chunks.get(index));
      BitSet nulls = rowsWithNull(chunks.get(index));
      for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
        if (nulls.get(row)) {
          continue;
        }
        if (isPresent(slots, hashes[row], AddressedRows.addressOf(index, row), true)) {
          return describe(AddressedRows.addressOf(index, row));
        }
        if (newHashes.size() <= FEW_KEYS) {
          newHashes.add(hashes[row]);
        }
      }
    }
    for (int index = 0; index < chunks.size() && !newHashes.isEmpty(); index++) {
      cancellation.check();
      Chunk chunk = chunks.get(index);
      BitSet skipped = newRows.ofChunk(index);
      boolean mayClash =
          skipped.isEmpty()
              ? changed.stream().anyMatch(other -> mayShareKey(chunk, other))
                  && (newHashes.size() > FEW_KEYS
                      || newHashes
                          .longStream()
                          .anyMatch(chunk.fingerprints(ordinals, hasher)::mayContain))
              : skipped.cardinality() < chunk.rowCount();
      if (!mayClash) {
        continue;
      }
      long[] hashes = hasher.of(chunk);
      BitSet nulls = rowsWithNull(chunk);
      for (int row = 0; row < chunk.rowCount(); row++) {
        long address = AddressedRows.addressOf(index, row);
        if (!skipped.get(row) && !nulls.get(row) && isPresent(slots, hashes[row], address, false)) {
          return describe(address);
        }
      }
    }
    return null;
  }

  private BitSet rowsWithNull(Chunk chunk) {
    BitSet nulls = new BitSet(0);
    for (int ordinal : ordinals) {
      if (chunk.column(ordinal).nullCount() > 0) {
        chunk.column(ordinal).read(0, chunk.rowCount(), left);
        IntStream.range(0, chunk.rowCount()).filter(left::isNull).forEach(nulls::set);
      }
    }
    return nulls;
  }

  private boolean mayShareKey(Chunk a, Chunk b) {
    return ordinals.stream()
        .allMatch(
            i -> a.column(i).min() <= b.column(i).max() && b.column(i).min() <= a.column(i).max());
  }

  private boolean isPresent(long[] slots, long hash, long address, boolean addIfAbsent) {
    int slot = (int) ((hash & 0xFFFF_FFFFL) * slots.length >>> 32);
    for (long entry; (entry = slots[slot]) != 0; slot = slot + 1 == slots.length ? 0 : slot + 1) {
      if ((entry ^ hash) >>> 40 == 0 && isSameKey((entry & ADDRESS_MASK) - 1, address)) {
        return true;
      }
    }
    if (addIfAbsent) {
      slots[slot] = hash & ~ADDRESS_MASK | address + 1;
    }
    return false;
  }

  private boolean isSameKey(long a, long b) {
    return ordinals.stream()
        .allMatch(i ->
            ColumnProfiler.compare(
                    read(a, i, left), 0, read(b, i, right), 0, schema.fields().get(i).type())
                == 0);
  }

  private Vector read(long address, int ordinal, Vector out) {
    chunks
        .get(AddressedRows.chunkOf(address))
        .column(ordinal)
        .read(AddressedRows.rowOf(address), 1, out);
    return out;
  }

  private String describe(long address) {
    List<String> parts = new ArrayList<>();
    for (int ordinal : ordinals) {
      TableSchema.Field field = schema.fields().get(ordinal);
      parts.add(field.name() + " = " + Boxing.get(read(address, ordinal, left), 0, field.type()));
    }
    return "(" + String.join(", ", parts) + ")";
  }
}
