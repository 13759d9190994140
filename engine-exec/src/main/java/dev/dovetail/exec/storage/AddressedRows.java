package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table with one more column, which holds each row's <em>address</em>: the number of its chunk
 * and its place there. UPDATE and DELETE query it to name the rows that they affect.
 */
public record AddressedRows(StoredTable table) implements TableSource {
  static long addressOf(int chunk, int row) {
    return (long) chunk * Chunk.MAX_ROWS + row;
  }

  static int chunkOf(long address) {
    return (int) (address / Chunk.MAX_ROWS);
  }

  static int rowOf(long address) {
    return (int) (address % Chunk.MAX_ROWS);
  }

  private boolean isAddress(int ordinal) {
    return ordinal == table.schema().fields().size();
  }

  @Override
  public TableSchema schema() {
    List<TableSchema.Field> fields = new ArrayList<>(table.schema().fields());
    fields.add(new TableSchema.Field("row address", SqlType.BIGINT, true));
    return new TableSchema(table.schema().name(), fields, table.schema().constraints());
  }

  @Override
  public long rowCount() {
    return table.rowCount();
  }

  @Override
  public ColumnStatistics statistics(int ordinal) {
    return isAddress(ordinal)
        ? new ColumnStatistics(0, (double) rowCount(), null, true, true)
        : table.statistics(ordinal);
  }

  @Override
  public double distinctCount(List<Integer> ordinals) {
    return ordinals.stream().anyMatch(this::isAddress)
        ? (double) rowCount()
        : table.distinctCount(ordinals);
  }

  @Override
  public ColumnShape shape(int ordinal) {
    return isAddress(ordinal)
        ? ColumnShape.of(SqlType.BIGINT).withNullable(false)
        : table.shape(ordinal);
  }

  @Override
  public @Nullable Batch sample(List<Integer> ordinals) {
    return ordinals.stream().anyMatch(this::isAddress) ? null : table.sample(ordinals);
  }

  @Override
  public boolean isInMemory() {
    return true;
  }

  @Override
  public Splits splits(int morselRows) {
    return table.splits(morselRows);
  }

  /** The addresses of one chunk's rows, which are computed and not stored. */
  record Addresses(int chunk) implements ColumnData {
    @Override
    public void read(int from, int count, Vector out) {
      long[] values = out.reset(count);
      for (int i = 0; i < count; i++) {
        values[i] = addressOf(chunk, from + i);
      }
    }

    @Override
    public void gather(int[] rows, int count, Vector out) {
      long[] values = out.reset(count);
      for (int i = 0; i < count; i++) {
        values[i] = addressOf(chunk, rows[i]);
      }
    }

    @Override
    public void clearNulls(int from, int count, long[] mask) {}
  }
}
