package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Finds the first few matches of each probe row, whose candidates come in the wanted order. Like
 * {@link FirstMatchSearch}, it goes in rounds. It belongs to one thread.
 */
final class TopMatchSearch {
  private final Matcher matcher;
  private final PairSearch.TopMatches top;
  private final OrderKey order;
  private final Vector values;
  private final int batchSize;
  private final Selection searching = new Selection();

  // By probe row: how many matches it has been given, and the last of them.
  private int[] taken = {};
  private int[] lastTaken = {};

  TopMatchSearch(Matching matching, Matcher matcher, PairSearch.TopMatches top, Layout build) {
    this.matcher = matcher;
    this.top = top;
    this.order = OrderKey.of(top.order(), build.indexOf(top.order().column()));
    this.values = matching.table().rows().column(order.column());
    this.batchSize = matching.context().batchSize();
  }

  /**
   * Lists matches in the matcher, and tells {@code emit} how many, until it returns false.
   *
   * @return false if {@code emit} did
   */
  boolean run(Batch probe, int[] cursors, IntPredicate emit) {
    if (taken.length < cursors.length) {
      taken = new int[cursors.length];
      lastTaken = new int[cursors.length];
    }
    int count = probe.rowCount();
    Arrays.fill(taken, 0, count, 0);
    int[] rows = searching.setRange(0, count).rows();
    int capacity = Math.max(count, batchSize);
    for (int quota = 1; ; quota = Math.min(2 * quota, capacity)) {
      count = stillSearching(rows, count, cursors);
      if (count == 0) {
        return true;
      }
      int listed = matcher.listCandidates(rows, count, cursors, Math.min(quota, capacity / count));
      if (!emit.test(keepWanted(matcher.keepMatches(probe, listed)))) {
        return false;
      }
    }
  }

  private int stillSearching(int[] rows, int count, int[] cursors) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += cursors[row] != ChainIndex.END && isWanted(row, cursors[row]) ? 1 : 0;
    }
    return kept;
  }

  private int keepWanted(int matches) {
    int[] probeRows = matcher.probeRows(matches);
    int[] buildRows = matcher.buildRows(matches);
    int kept = 0;
    for (int i = 0; i < matches; i++) {
      int row = probeRows[i];
      if (isWanted(row, buildRows[i])) {
        taken[row]++;
        lastTaken[row] = buildRows[i];
        probeRows[kept] = row;
        buildRows[kept++] = buildRows[i];
      }
    }
    return kept;
  }

  private boolean isWanted(int probeRow, int buildRow) {
    return taken[probeRow] < top.count()
        || (top.withTies() && order.compare(values, lastTaken[probeRow], values, buildRow) == 0);
  }
}
