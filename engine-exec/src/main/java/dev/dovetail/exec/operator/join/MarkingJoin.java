package dev.dovetail.exec.operator.join;

import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Lane;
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
  /** Pairs are tested in batches, and marks set only after each: see {@link #markPassing}. */
  private static final int WIDEST_STRIDE = 32;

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
  public BatchConsumer open(Lane lane) {
    Matcher matcher = new Matcher(matching);
    int[] next = matching.table().next();
    return probe -> {
      int[] heads = matcher.findHeads(probe);
      if (matching.chainsDecide() || next == null) {
        markMatches(matcher, probe, matcher.listHeads(heads, probe.rowCount()));
      } else {
        // Neighbouring probe rows often share a key, and tested together none would see another's
        // marks. So take every 32nd row first, then those halfway between, and so on.
        markPassing(matcher, probe, heads, next, 0, WIDEST_STRIDE);
        for (int stride = WIDEST_STRIDE; stride > 1; stride /= 2) {
          markPassing(matcher, probe, heads, next, stride / 2, stride);
        }
      }
      return true;
    };
  }

  private void markPassing(
      Matcher matcher, Batch probe, int[] heads, int[] next, int firstRow, int stride) {
    int capacity = matching.context().batchSize();
    int[] probeRows = matcher.probeRows(capacity);
    int[] buildRows = matcher.buildRows(capacity);
    int count = 0;
    long skipped = 0;
    for (int row = firstRow; row < probe.rowCount(); row += stride) {
      int head = heads[row];
      if (head == ChainIndex.END || finishedChains.isMarked(head)) {
        continue;
      }
      boolean allMarked = true;
      for (int build = head; build != ChainIndex.END; build = next[build]) {
        if (marks.isMarked(build)) {
          skipped++;
          continue;
        }
        allMarked = false;
        probeRows[count] = row;
        buildRows[count++] = build;
        if (count == capacity) {
          markMatches(matcher, probe, count);
          count = 0;
        }
      }
      if (allMarked && next[head] != ChainIndex.END) {
        finishedChains.mark(head);
      }
    }
    matching.context().counters().chainSteps.add(skipped);
    markMatches(matcher, probe, count);
  }

  private void markMatches(Matcher matcher, Batch probe, int candidates) {
    int count = matcher.keepMatches(probe, candidates);
    marks.markAll(matcher.buildRows(count), count);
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
