package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one UPDATE or DELETE does, sorted by chunk so that the other chunks can be left alone.
 * Several threads may add to it at once.
 */
public final class RowChanges {
  private final List<Integer> assigned;
  private final List<SqlType> types;
  private final MemoryAccount memory;
  private final Map<Integer, OfChunk> byChunk = new ConcurrentHashMap<>();

  RowChanges(TableSchema schema, List<Integer> assigned, MemoryAccount memory) {
    this.assigned = assigned;
    this.types = assigned.stream().map(ordinal -> schema.fields().get(ordinal).type()).toList();
    this.memory = memory;
  }

  /** The columns that get new values. There are none if the rows are deleted. */
  List<Integer> assigned() {
    return assigned;
  }

  /** Takes the new value of each assigned column, and then the {@link AddressedRows address}. */
  public void add(Batch batch) {
    List<Vector> values = IntStream.range(0, types.size()).mapToObj(batch::column).toList();
    long[] addresses = batch.column(types.size()).values();
    for (int from = 0, to = 0; from < batch.rowCount(); from = to) {
      int chunk = AddressedRows.chunkOf(addresses[from]);
      while (to < batch.rowCount() && AddressedRows.chunkOf(addresses[to]) == chunk) {
        to++;
      }
      byChunk.computeIfAbsent(chunk, _ -> new OfChunk()).add(values, addresses, from, to - from);
    }
  }

  public long rowCount() {
    return byChunk.values().stream().mapToLong(OfChunk::count).sum();
  }

  /** The affected rows in ascending order, counted from the start of the table. */
  long[] positionsIn(List<Chunk> chunks) {
    long[] positions = memory.newLongs(rowCount());
    int next = 0;
    long start = 0;
    for (int index = 0; index < chunks.size(); index++) {
      OfChunk changes = byChunk.get(index);
      for (int i = 0; changes != null && i < changes.count; i++) {
        positions[next++] = start + changes.rows[i];
      }
      start += chunks.get(index).rowCount();
    }
    Arrays.sort(positions);
    return positions;
  }

  @Nullable OfChunk ofChunk(int chunk) {
    return byChunk.get(chunk);
  }

  /** The affected rows of one chunk, in any order, and their new values in the same order. */
  final class OfChunk {
    private final List<VectorBuilder> values =
        types.stream().map(type -> new VectorBuilder(type, memory)).toList();
    private int[] rows = {};
    private int count;

    private synchronized void add(List<Vector> source, long[] addresses, int from, int added) {
      rows = memory.grow(rows, count + added);
      for (int i = 0; i < added; i++) {
        rows[count++] = AddressedRows.rowOf(addresses[from + i]);
      }
      for (int i = 0; i < source.size(); i++) {
        values.get(i).append(source.get(i), from, added);
      }
    }

    int count() {
      return count;
    }

    int[] rows() {
      return rows;
    }

    /** The new values of a column of the table, or null if it keeps its own. */
    @Nullable Vector valuesOf(int ordinal) {
      int index = assigned.indexOf(ordinal);
      return index < 0 ? null : values.get(index).view();
    }
  }
}
