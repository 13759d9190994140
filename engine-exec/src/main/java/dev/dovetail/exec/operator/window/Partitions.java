package dev.dovetail.exec.operator.window;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.order.SortedRows;
import dev.dovetail.exec.order.Ties;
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
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One or more whole partitions, with the columns that the functions read gathered into sorted
 * order. Functions number its rows from 0.
 */
final class Partitions {
  /** Work on the rows {@code [from, to)} of the partition {@code [start, end)}. */
  interface PartitionTask {
    void run(int start, int end, int from, int to);
  }

  private final Layout layout;
  private final Rows input;
  private final SortedRows sorted;
  private final int first;
  private final int size;
  private final Ties partitionRuns;
  private final Ties peers;
  private final @Nullable OrderKey rangeKey;
  private final OperatorContext context;
  private final MemoryAccount memory;

  /** The input columns that were gathered, and then the results, by output position. */
  private final List<@Nullable Vector> columns;

  private final Map<WindowFrame, List<Frames>> frames = new HashMap<>();

  Partitions(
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
    this.partitionRuns = new Ties(sorted.changes(), from, to, SortedRows.MAJOR, context.workers());
    this.peers = new Ties(sorted.changes(), from, to, SortedRows.MINOR, context.workers());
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

  /** The runs of rows in one partition that tie on the order. */
  Ties peers() {
    return peers;
  }

  /** Runs the task on all threads, which share a long partition a block at a time. */
  void forEachPartition(PartitionTask task) {
    forEachBlock((from, to) -> {
      for (int row = from, start = partitionRuns.startOf(from), end;
          row < to;
          row = end, start = end) {
        end = partitionRuns.endOf(row);
        task.run(start, end, row, Math.min(end, to));
      }
    });
  }

  void forEachBlock(Blocks.Task task) {
    Blocks.forEach(context.workers(), 0, size, task);
  }

  /** The order key that RANGE offsets apply to. */
  OrderKey rangeKey() {
    return Objects.requireNonNull(rangeKey);
  }

  SqlType typeOf(int column) {
    return layout.columns().get(column).type();
  }

  /** The pieces of each row's frame, in order. There are several only under EXCLUDE. */
  List<Frames> frames(WindowFrame frame) {
    return frames.computeIfAbsent(
        frame, _ -> new Frames(frame, this).without(frame.exclusion(), this));
  }

  Vector column(Column column) {
    return column(layout.indexOf(column));
  }

  Vector column(int index) {
    Vector column = columns.get(index);
    if (column == null) {
      column = gather(input.column(index), sorted.order(), first, null);
      columns.set(index, column);
    }
    return column;
  }

  /** These rows in ascending order of some values, regardless of partition. */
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
    boolean[] missing = memory.newBooleans(size);
    AtomicBoolean anyMissing = new AtomicBoolean();
    forEachBlock((from, to) -> {
      int signs = 0;
      for (int row = from; row < to; row++) {
        signs |= picks[row];
        missing[row] = picks[row] < 0;
        picks[row] = Math.max(0, picks[row]);
      }
      if (signs < 0) {
        anyMissing.set(true);
      }
    });
    return gather(source, picks, 0, anyMissing.get() ? missing : null);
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

  /**
   * The rows of {@code source} that are listed from {@code offset} on.
   *
   * @param missing flags the results that are NULL whatever the source holds; it becomes the
   *     result's own
   */
  private Vector gather(Vector source, int[] rows, int offset, boolean @Nullable [] missing) {
    long[] sourceValues = source.values();
    boolean[] sourceNulls = source.nulls();
    long[] sourceHigh = source.high();
    long[] values = memory.newLongs(size);
    boolean[] nulls = missing != null || sourceNulls == null ? missing : memory.newBooleans(size);
    long[] high = sourceHigh == null ? null : memory.newLongs(size);
    forEachBlock((from, to) -> {
      for (int row = from; row < to; row++) {
        values[row] = sourceValues[rows[offset + row]];
      }
      for (int row = from; nulls != null && sourceNulls != null && row < to; row++) {
        nulls[row] |= sourceNulls[rows[offset + row]];
      }
      for (int row = from; high != null && sourceHigh != null && row < to; row++) {
        high[row] = sourceHigh[rows[offset + row]];
      }
    });
    return new Vector(values, nulls, high, source.hasStrings() ? source.strings() : null);
  }
}
