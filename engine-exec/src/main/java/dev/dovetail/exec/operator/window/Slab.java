package dev.dovetail.exec.operator.window;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.order.SortedRows;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One or more whole partitions, with the columns that the functions read gathered into sorted
 * order. Functions number its rows from 0.
 */
final class Slab {
  private final Layout layout;
  private final Rows input;
  private final SortedRows sorted;
  private final int first;
  private final int size;
  private final @Nullable OrderKey rangeKey;
  private final OperatorContext context;
  private final MemoryAccount memory;

  /** The input columns that were gathered, and then the results, by output position. */
  private final List<@Nullable Vector> columns;

  private final Map<WindowFrame, Frames> frames = new HashMap<>();

  Slab(
      Layout layout,
      Rows input,
      SortedRows sorted,
      int from,
      int to,
      @Nullable OrderKey rangeKey,
      OperatorContext context) {
    this.layout = layout;
    this.input = input;
    this.sorted = sorted;
    this.first = from;
    this.size = to - from;
    this.rangeKey = rangeKey;
    this.context = context;
    this.memory = context.memory();
    this.columns = new ArrayList<>(Collections.<@Nullable Vector>nCopies(layout.size(), null));
  }

  void gatherArguments(List<WindowCall> calls) {
    calls.forEach(call -> call.arguments().forEach(this::column));
  }

  void evaluate(List<WindowCall> calls) {
    for (WindowCall call : calls) {
      checkCancelled();
      columns.add(WindowFunctions.evaluate(call, this));
    }
    frames.clear();
  }

  int size() {
    return size;
  }

  OperatorContext context() {
    return context;
  }

  MemoryAccount memory() {
    return memory;
  }

  void checkCancelled() {
    context.checkCancelled();
  }

  boolean startsPartition(int row) {
    return sorted.changes()[first + row] == SortedRows.MAJOR;
  }

  /** Whether the row is the first of its peers, the rows of its partition that tie with it. */
  boolean startsPeers(int row) {
    return sorted.changes()[first + row] != SortedRows.NONE;
  }

  int endOfPartition(int row) {
    int end = row + 1;
    while (end < size && !startsPartition(end)) {
      end++;
    }
    return end;
  }

  int endOfPeers(int row) {
    int end = row + 1;
    while (end < size && !startsPeers(end)) {
      end++;
    }
    return end;
  }

  /** The order key that RANGE offsets apply to. */
  OrderKey rangeKey() {
    return Objects.requireNonNull(rangeKey);
  }

  SqlType typeOf(int column) {
    return layout.columns().get(column).type();
  }

  Frames frames(WindowFrame frame) {
    return frames.computeIfAbsent(frame, unused -> new Frames(frame, this));
  }

  Vector column(Column column) {
    return column(layout.indexOf(column));
  }

  Vector column(int index) {
    Vector column = columns.get(index);
    if (column == null) {
      column = gather(input.column(index));
      columns.set(index, column);
    }
    return column;
  }

  /** The slab's rows in ascending order of some values, regardless of partition. */
  int[] orderBy(Vector values, ValueOrder order) {
    List<OrderKey> key = List.of(new OrderKey(0, order, false, false));
    return RowSorter.sort(
            new Rows(List.of(values), size), key, 0, context.settings(), context.workers(), memory)
        .order();
  }

  /** A vector for a result, with room for every row. */
  Vector newVector() {
    memory.reserve((Long.BYTES + 1L) * size);
    Vector vector = new Vector();
    vector.reset(size);
    return vector;
  }

  /** The rows of {@code source} that {@code picks} names, with NULL for -1. It may change picks. */
  Vector pick(Vector source, int[] picks) {
    boolean[] missing = null;
    for (int row = 0; row < size; row++) {
      if (picks[row] < 0) {
        missing = missing == null ? memory.newBooleans(size) : missing;
        missing[row] = true;
        picks[row] = 0;
      }
    }
    Vector picked = newVector();
    picked.gather(source, picks, size);
    picked.addNullsOf(new Vector(picked.values(), missing, null, null), size);
    return picked;
  }

  int columnCount() {
    return columns.size();
  }

  /** Writes the values of an output column at the given positions of the whole sorted input. */
  void read(int column, Selection positions, Vector out) {
    Vector held = columns.get(column);
    int[] rows = positions.rows();
    for (int i = 0; i < positions.count(); i++) {
      rows[i] = held == null ? sorted.order()[rows[i]] : rows[i] - first;
    }
    out.gather(held == null ? input.column(column) : held, rows, positions.count());
  }

  private Vector gather(Vector source) {
    int[] order = sorted.order();
    long[] sourceValues = source.values();
    boolean[] sourceNulls = source.nulls();
    long[] sourceHigh = source.high();
    long[] values = memory.newLongs(size);
    boolean[] nulls = sourceNulls == null ? null : memory.newBooleans(size);
    long[] high = sourceHigh == null ? null : memory.newLongs(size);
    Blocks.forEach(
        context.workers(),
        0,
        size,
        (from, to) -> {
          for (int row = from; row < to; row++) {
            values[row] = sourceValues[order[first + row]];
          }
          for (int row = from; nulls != null && sourceNulls != null && row < to; row++) {
            nulls[row] = sourceNulls[order[first + row]];
          }
          for (int row = from; high != null && sourceHigh != null && row < to; row++) {
            high[row] = sourceHigh[order[first + row]];
          }
        });
    return new Vector(values, nulls, high, source.hasStrings() ? source.strings() : null);
  }
}
