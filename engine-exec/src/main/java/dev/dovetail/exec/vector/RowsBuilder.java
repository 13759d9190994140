package dev.dovetail.exec.vector;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.List;

/** Copies borrowed batches into {@link Rows} that can be kept. */
public final class RowsBuilder {
  private final List<VectorBuilder> columns = new ArrayList<>();
  private int rowCount;

  public RowsBuilder(List<SqlType> types, MemoryAccount memory) {
    for (SqlType type : types) {
      columns.add(new VectorBuilder(type, memory));
    }
  }

  public static Rows copyOf(Batch batch, List<SqlType> types, MemoryAccount memory) {
    RowsBuilder copy = new RowsBuilder(types, memory);
    copy.append(batch);
    return copy.finish();
  }

  public int rowCount() {
    return rowCount;
  }

  public void append(Batch batch) {
    append(batch, 0, batch.rowCount());
  }

  public void append(Batch batch, int from, int count) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).append(batch.column(i), from, count);
    }
    rowCount += count;
  }

  public void ensureCapacity(int rows) {
    columns.forEach(column -> column.ensureCapacity(rows));
  }

  /**
   * Hands over the rows so far, and starts again with none. The blocks of one builder share its
   * pools of text, which {@link #finish} freezes.
   */
  public Rows takeBlock() {
    Rows block = new Rows(columns.stream().map(VectorBuilder::takeBlock).toList(), rowCount);
    rowCount = 0;
    return block;
  }

  /** Starts again with no rows, keeping the room. Views become invalid. */
  public void clear() {
    columns.forEach(VectorBuilder::clear);
    rowCount = 0;
  }

  /** The rows so far. The view is valid until the next append. */
  public Rows view() {
    return new Rows(columns.stream().map(VectorBuilder::view).toList(), rowCount);
  }

  public Rows finish() {
    return new Rows(columns.stream().map(VectorBuilder::finish).toList(), rowCount);
  }
}
