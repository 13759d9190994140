package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks for two rows that agree on some columns without NULLs, exactly: hashes only pick the pairs
 * to compare. It hashes the new rows and scans the old ones against them, skipping old chunks whose
 * range rules a match out, so an insert with a fresh key reads next to nothing.
 */
final class DuplicateFinder {
  /** A slot holds the top of the hash, then the row's address plus one; 0 is free. */
  private static final long ADDRESS_MASK = (1L << 40) - 1;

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

  /** A repeated key as text, or null. The first {@code distinctRows} are known to differ. */
  @Nullable String find(long distinctRows, MemoryAccount memory, Cancellation cancellation) {
    int firstNew = 0;
    for (long rows = 0; firstNew < chunks.size(); firstNew++) {
      rows += chunks.get(firstNew).rowCount();
      if (rows > distinctRows) {
        break;
      }
    }
    List<Chunk> fresh = chunks.subList(firstNew, chunks.size());
    long[] slots = memory.newLongs(fresh.stream().mapToLong(Chunk::rowCount).sum() * 3 / 2 + 16);
    ValueHashes hasher = new ValueHashes(schema, ordinals);
    for (int index = chunks.size() - 1; index >= 0; index--) {
      cancellation.check();
      Chunk chunk = chunks.get(index);
      if (index < firstNew && fresh.stream().noneMatch(other -> mayShareKey(chunk, other))) {
        continue;
      }
      long[] hashes = hasher.of(chunk);
      for (int row = 0; row < chunk.rowCount(); row++) {
        long address = (long) index * Chunk.MAX_ROWS + row;
        if (isPresent(slots, hashes[row], address, index >= firstNew)) {
          return describe(address);
        }
      }
    }
    return null;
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
        .get((int) (address / Chunk.MAX_ROWS))
        .column(ordinal)
        .read((int) (address % Chunk.MAX_ROWS), 1, out);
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
