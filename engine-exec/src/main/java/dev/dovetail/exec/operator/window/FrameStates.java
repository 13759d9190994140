package dev.dovetail.exec.operator.window;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.accumulate.Aggregates;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates any aggregate over frames, by adding rows to states and merging states. A row cannot be
 * taken out of a state, so each frame is split at a pivot instead, as in the two-stacks algorithm:
 *
 * <pre>
 *   start ............ pivot ............ end
 *   a state for each        a state that grows
 *   suffix of these rows    as the end advances
 * </pre>
 *
 * <p>A frame's result merges one state from each side. When the start passes the pivot, the pivot
 * jumps to the frame's end. So each row is added at most twice, however wide the frames are.
 *
 * <p>The states are groups of an {@link AggregateStates}, which takes many rows or merges in one
 * call. The work is therefore done for a batch of frames at a time.
 *
 * <p>EXCLUDE cuts a frame into pieces. Each slides in this way, and is merged into a state per row.
 */
final class FrameStates {
  /** Takes the states of some consecutive frames, which are its groups from 0 on. */
  private interface Receiver {
    void accept(AggregateStates states, int firstFrame, int count);
  }

  private final Partitions partitions;
  private final OperatorContext context;
  private final Rows arguments;
  private final Aggregates aggregates;
  private final VectorBuilder results;

  /** The frames, in order. */
  private final int[] starts;

  private final int[] ends;
  private final int[] pivots;
  private int frameCount;

  /** Rows or states that wait to be added to, or merged into, the groups in {@code targets}. */
  private final Selection sources = new Selection();

  private final int[] targets;
  private int waiting;
  private final SelectedBatch picked = new SelectedBatch();
  private final Vector values = new Vector();

  private FrameStates(WindowCall call, Partitions partitions, MemoryAccount scratch) {
    this.partitions = partitions;
    this.context = partitions.context();
    List<Column> columns = new ArrayList<>(call.arguments());
    List<Vector> vectors = new ArrayList<>(columns.stream().map(partitions::column).toList());
    AggregateFunction function = Objects.requireNonNull(call.aggregate());
    List<SortKey> order = List.of();
    if (function.has(AggregateFunction.Property.ORDERED)) {
      long[] positions = scratch.newLongs(partitions.size());
      Arrays.setAll(positions, row -> row);
      vectors.add(new Vector(positions, null, null, null));
      columns.add(new Column(call.column().id(), "", "position", SqlType.BIGINT));
      order = List.of(new SortKey(columns.getLast(), false, false));
    }
    AggregateCall aggregate =
        new AggregateCall(
            call.column(), function, List.copyOf(call.arguments()), false, Literal.TRUE, order);
    // These shapes allow NULLs, so each state knows whether it has a row.
    this.aggregates =
        new Aggregates(Layout.ofTypes(columns), List.of(aggregate), partitions.size(), context);
    this.arguments = new Rows(vectors, partitions.size());
    this.results = new VectorBuilder(call.column().type(), partitions.memory());
    this.starts = scratch.newInts(partitions.size());
    this.ends = scratch.newInts(partitions.size());
    this.pivots = scratch.newInts(partitions.size());
    this.targets = new int[context.batchSize()];
    sources.writable(targets.length);
  }

  static Vector evaluate(WindowCall call, Partitions partitions, List<Frames> pieces) {
    try (MemoryAccount scratch = partitions.memory().temporary()) {
      FrameStates evaluator = new FrameStates(call, partitions, scratch);
      return pieces.size() == 1
          ? evaluator.ofWholeFrames(pieces.getFirst(), scratch)
          : evaluator.ofPieces(pieces, scratch);
    }
  }

  /** Rows with the same frame share one result. */
  private Vector ofWholeFrames(Frames frames, MemoryAccount scratch) {
    int[] frameOfRow = scratch.newInts(partitions.size());
    split(frames, frameOfRow);
    evaluateAll((states, _, count) -> appendResults(states, 0, count));
    return frameCount == partitions.size()
        ? results.finish()
        : partitions.pick(results.finish(), frameOfRow);
  }

  private Vector ofPieces(List<Frames> pieces, MemoryAccount scratch) {
    AggregateStates totals = aggregates.newStates(scratch);
    totals.ensureGroups(partitions.size());
    for (Frames piece : pieces) {
      split(piece, null);
      evaluateAll((states, firstRow, count) -> {
        for (int i = 0; i < count; i++) {
          merge(states, i, totals, firstRow + i);
        }
        flushMerges(states, totals);
      });
    }
    for (int from = 0, count; from < partitions.size(); from += count) {
      count = Math.min(targets.length, partitions.size() - from);
      appendResults(totals, from, count);
    }
    return results.finish();
  }

  private void appendResults(AggregateStates states, int firstGroup, int count) {
    states.result(0, sources.setRange(firstGroup, count).rows(), count, values);
    results.append(values, 0, count);
  }

  private void evaluateAll(Receiver receiver) {
    for (int first = 0, last; first < frameCount; first = last) {
      last = endOfRun(first);
      evaluate(first, last, receiver);
    }
  }

  /**
   * Lists the frames with their pivots. Given {@code frameOfRow} to fill, it lists no frame twice.
   */
  private void split(Frames frames, int @Nullable [] frameOfRow) {
    frameCount = 0;
    int pivot = 0;
    for (int row = 0; row < partitions.size(); row++) {
      if (frameOfRow == null || !frames.isSameAsPrevious(row)) {
        int start = frames.start(row);
        if (start > pivot || frames.stepsBack(row)) {
          // A frame that shares no row with the last may well keep its start, and need no suffixes.
          pivot = row == 0 || start >= frames.end(row - 1) ? start : frames.end(row);
        }
        starts[frameCount] = start;
        ends[frameCount] = frames.end(row);
        pivots[frameCount++] = pivot;
      }
      if (frameOfRow != null) {
        frameOfRow[row] = frameCount - 1;
      }
    }
  }

  /**
   * Whether a frame can be derived from the one before it: it has the same pivot, and lies later.
   */
  private boolean follows(int frame) {
    return frame > 0
        && frame < frameCount
        && pivots[frame] == pivots[frame - 1]
        && starts[frame] >= starts[frame - 1]
        && ends[frame] >= ends[frame - 1];
  }

  /** At least a batch of frames, and all that follow from them. */
  private int endOfRun(int first) {
    int last = first + Math.min(targets.length, frameCount - first);
    while (follows(last)) {
      last++;
    }
    return last;
  }

  private void evaluate(int first, int last, Receiver receiver) {
    try (MemoryAccount memory = partitions.memory().temporary()) {
      AggregateStates suffixes = suffixes(first, last, memory);
      AggregateStates prefixes = aggregates.newStates(memory);
      AggregateStates carried = aggregates.newStates(memory);
      prefixes.ensureGroups(Math.min(targets.length, last - first));
      carried.ensureGroups(1);
      for (int from = first, to; from < last; from = to) {
        to = from + Math.min(targets.length, last - from);
        growPrefixes(from, to, prefixes, carried);
        for (int frame = from; frame < to; frame++) {
          if (starts[frame] < pivots[frame]) {
            merge(suffixes, frame - first, prefixes, frame - from);
          }
        }
        flushMerges(suffixes, prefixes);
        receiver.accept(prefixes, from, to - from);
        prefixes.clear();
      }
    }
  }

  /** States in which group {@code frame - first} has the frame's rows before its pivot. */
  private AggregateStates suffixes(int first, int last, MemoryAccount memory) {
    int used = last;
    while (used > first && starts[used - 1] == pivots[used - 1]) {
      used--;
    }
    AggregateStates states = aggregates.newStates(memory);
    states.ensureGroups(used - first);
    for (int frame = first; frame < used; frame++) {
      addRows(
          starts[frame],
          follows(frame + 1) ? starts[frame + 1] : pivots[frame],
          states,
          frame - first);
    }
    flushRows(states);
    for (int frame = used - 1; frame > first; frame--) {
      if (follows(frame)) {
        merge(states, frame - first, states, frame - first - 1);
      }
    }
    flushMerges(states, states);
    return states;
  }

  /**
   * Gives group {@code frame - from} the frame's rows from its pivot on. {@code carried} brings the
   * state of the frame before these, and takes away that of the last.
   */
  private void growPrefixes(int from, int to, AggregateStates states, AggregateStates carried) {
    for (int frame = from; frame < to; frame++) {
      addRows(follows(frame) ? ends[frame - 1] : pivots[frame], ends[frame], states, frame - from);
    }
    flushRows(states);
    if (follows(from)) {
      states.merge(carried, new int[] {0}, new int[] {0}, 1);
    }
    for (int frame = from + 1; frame < to; frame++) {
      if (follows(frame)) {
        merge(states, frame - from - 1, states, frame - from);
      }
    }
    flushMerges(states, states);
    carried.clear();
    carried.merge(states, new int[] {to - from - 1}, new int[] {0}, 1);
  }

  private void addRows(int from, int to, AggregateStates states, int group) {
    for (int row = from; row < to; row++) {
      if (enqueue(row, group)) {
        flushRows(states);
      }
    }
  }

  private void merge(AggregateStates source, int sourceGroup, AggregateStates target, int group) {
    if (enqueue(sourceGroup, group)) {
      flushMerges(source, target);
    }
  }

  /** Returns whether a whole batch is now waiting. */
  private boolean enqueue(int source, int target) {
    sources.rows()[waiting] = source;
    targets[waiting++] = target;
    return waiting == targets.length;
  }

  private void flushRows(AggregateStates states) {
    context.checkCancelled();
    if (waiting > 0) {
      states.add(picked.select(arguments, sources.setCount(waiting)), targets);
    }
    waiting = 0;
  }

  private void flushMerges(AggregateStates source, AggregateStates target) {
    context.checkCancelled();
    target.merge(source, sources.rows(), targets, waiting);
    waiting = 0;
  }
}
