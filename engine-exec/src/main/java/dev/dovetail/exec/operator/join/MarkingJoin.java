package dev.dovetail.exec.operator.join;

import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;

/**
 * The joins that output build rows by whether they were matched: right semi, anti and mark. At most
 * one row leaves for each build row, and none before the probe has ended. The state is the build
 * side and a bit for each of its rows.
 *
 * <p>Listing all matches and then flagging their rows is quadratic: m build rows and n probe rows
 * of one key make m × n pairs to set m bits. So rows are marked while probing.
 *
 * <ul>
 *   <li>Without a residual, a chain matches as a whole. The probe marks only its head, and the mark
 *       is spread along the chain once, at the end: m + n steps.
 *   <li>With one, the head proves nothing about the rest. The probe tests only the rows not yet
 *       marked, and a second bitmap lets it skip a chain that has none left.
 * </ul>
 */
public final class MarkingJoin implements Breaker {

  private final JoinKind kind;
  private final Matching matching;
  private final RowMarks marks;
  private final RowMarks finishedChains;

  public MarkingJoin(JoinKind kind, Matching matching) {
    this.kind = kind;
    this.matching = matching;
    int rows = matching.table().rows().rowCount();
    this.marks = new RowMarks(rows, matching.context().memory());
    this.finishedChains = new RowMarks(rows, matching.context().memory());
  }

  @Override
  public BatchConsumer open(Driver driver) {
    Matcher matcher = new Matcher(matching);
    int[] next = matching.table().next();
    if (matching.chainsDecide()) {
      return probe -> {
        markHeads(matcher.findHeads(probe), probe.rowCount());
        matching.context().counters().chainSteps.add(probe.rowCount());
        return true;
      };
    }
    if (next == null) {
      return probe -> {
        markMatches(matcher, probe, matcher.listHeads(matcher.findHeads(probe), probe.rowCount()));
        return true;
      };
    }
    return new ChainWalker(matcher, next);
  }

  private void markHeads(int[] heads, int count) {
    for (int row = 0; row < count; row++) {
      if (heads[row] != ChainIndex.END) {
        marks.mark(heads[row]);
      }
    }
  }

  /** Returns the number of matches, which stay listed in the matcher. */
  private int markMatches(Matcher matcher, Batch probe, int candidates) {
    int count = matcher.keepMatches(probe, candidates);
    marks.markAll(matcher.buildRows(count), count);
    return count;
  }

  /** Steps along many chains together, so that no step waits for the one before it. */
  private final class ChainWalker implements BatchConsumer {
    private final Matcher matcher;
    private final int[] next;

    // Each walk's probe row and place; and by probe row, how many rows it has left unmarked.
    private int[] rows = {};
    private int[] cursors = {};
    private int[] leftUnmarked = {};

    ChainWalker(Matcher matcher, int[] next) {
      this.matcher = matcher;
      this.next = next;
    }

    @Override
    public boolean accept(Batch probe) {
      int[] heads = matcher.findHeads(probe);
      if (rows.length < heads.length) {
        rows = new int[heads.length];
        cursors = new int[heads.length];
        leftUnmarked = new int[heads.length];
      }
      // Neighbouring probe rows often share a key, and tested together none would see another's
      // marks. So take the first row alone, then the middle one, those halfway between, and so on.
      int widest = 2 * Integer.highestOneBit(probe.rowCount());
      walk(probe, heads, 0, widest);
      for (int stride = widest; stride > 1; stride /= 2) {
        walk(probe, heads, stride / 2, stride);
      }
      return true;
    }

    private void walk(Batch probe, int[] heads, int firstRow, int stride) {
      int walks = start(heads, firstRow, probe.rowCount(), stride);
      int batchSize = matching.context().batchSize();
      int[] probeRows = matcher.probeRows(batchSize + walks);
      int[] buildRows = matcher.buildRows(batchSize + walks);
      int pairs = 0;
      long skipped = 0;
      while (walks > 0) {
        int listed = step(walks, probeRows, buildRows, pairs);
        skipped += walks - (listed - pairs);
        walks = dropEnded(walks);
        pairs = listed;
        if (pairs >= batchSize || walks == 0) {
          countOff(probeRows, markMatches(matcher, probe, pairs));
          pairs = 0;
        }
      }
      matching.context().counters().chainSteps.add(skipped);
      finishChains(heads, firstRow, probe.rowCount(), stride);
    }

    private void countOff(int[] probeRows, int matches) {
      for (int i = 0; i < matches; i++) {
        leftUnmarked[probeRows[i]]--;
      }
    }

    private void finishChains(int[] heads, int firstRow, int rowCount, int stride) {
      for (int row = firstRow; row < rowCount; row += stride) {
        if (leftUnmarked[row] == 0) {
          finishedChains.mark(heads[row]);
        }
      }
    }

    private int start(int[] heads, int firstRow, int rowCount, int stride) {
      int walks = 0;
      for (int row = firstRow; row < rowCount; row += stride) {
        int idle = heads[row] >>> 31 | finishedChains.bit(Math.max(0, heads[row]));
        rows[walks] = row;
        cursors[walks] = heads[row];
        leftUnmarked[row] = idle;
        walks += 1 - idle;
      }
      return walks;
    }

    /** Lists a pair for each walk that stands on an unmarked row, and moves them all on. */
    private int step(int walks, int[] probeRows, int[] buildRows, int listed) {
      int pairs = listed;
      for (int i = 0; i < walks; i++) {
        int build = cursors[i];
        int unmarked = 1 - marks.bit(build);
        probeRows[pairs] = rows[i];
        buildRows[pairs] = build;
        pairs += unmarked;
        leftUnmarked[rows[i]] += unmarked;
        cursors[i] = next[build];
      }
      return pairs;
    }

    private int dropEnded(int walks) {
      int left = 0;
      for (int i = 0; i < walks; i++) {
        int cursor = cursors[i];
        rows[left] = rows[i];
        cursors[left] = cursor;
        left += ~cursor >>> 31;
      }
      return left;
    }
  }

  @Override
  public void finish() {
    int[] next = matching.table().next();
    if (next != null && matching.chainsDecide()) {
      marks.spreadAlong(next, matching.table().rows().rowCount());
      matching.context().counters().chainSteps.add(matching.table().rows().rowCount());
    }
  }

  @Override
  public Source result() {
    Rows rows = matching.table().rows();
    return kind == JoinKind.MARK
        ? marks.rowsWithMarks(rows, matching.context())
        : marks.rowsWhere(kind == JoinKind.SEMI, rows, matching.context());
  }
}
