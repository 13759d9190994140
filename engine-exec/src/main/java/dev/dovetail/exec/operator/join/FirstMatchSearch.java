package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;

/**
 * Follows each probe row's chain until a match is found. Pairs are tested in batches, so the search
 * goes in rounds: every row still unmatched offers its next few candidates, twice as many each
 * round.
 */
final class FirstMatchSearch implements ExistenceTest {
  private final Matching matching;
  private final Matcher matcher;
  private final Selection searching = new Selection();

  FirstMatchSearch(Matching matching) {
    this.matching = matching;
    this.matcher = new Matcher(matching);
  }

  @Override
  public void flagMatches(Batch probe, boolean[] matched) {
    int[] cursors = matcher.findHeads(probe);
    int count = probe.rowCount();
    if (matching.chainsDecide()) {
      for (int row = 0; row < count; row++) {
        matched[row] |= cursors[row] >= 0;
      }
      return;
    }
    if (matching.table().isUnique() && matching.candidates() == null) {
      flag(matcher.keepMatches(probe, matcher.listHeads(cursors, count)), matched);
      return;
    }
    int[] rows = searching.setRange(0, count).rows();
    int capacity = Math.max(count, matching.context().batchSize());
    int quota = 1;
    while ((count = stillSearching(rows, count, cursors, matched)) > 0) {
      int listed = matcher.listCandidates(rows, count, cursors, Math.min(quota, capacity / count));
      flag(matcher.keepMatches(probe, listed), matched);
      quota = Math.min(2 * quota, capacity);
    }
  }

  private void flag(int matches, boolean[] matched) {
    int[] probeRows = matcher.probeRows(matches);
    for (int i = 0; i < matches; i++) {
      matched[probeRows[i]] = true;
    }
  }

  private static int stillSearching(int[] rows, int count, int[] cursors, boolean[] matched) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += cursors[row] >= 0 & !matched[row] ? 1 : 0;
    }
    return kept;
  }
}
