package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.hash.KeyComparer;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.PairedBatch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import org.jspecify.annotations.Nullable;

/** One thread's means to look up a probe batch, and to test candidate pairs a batch at a time. */
final class Matcher {
  private final Matching matching;
  private final RemappedBatch probeKeys;
  private final KeyComparer comparer;
  private final @Nullable Selector residual;
  private final CandidateIndex.@Nullable Cursors candidates;
  private final SelectedBatch probeSide = new SelectedBatch();
  private final SelectedBatch buildSide = new SelectedBatch();
  private final PairedBatch pairs = new PairedBatch();
  private final Selection probeRows = new Selection();
  private final Selection buildRows = new Selection();
  private long[] codes = {};
  private int[] heads = {};

  Matcher(Matching matching) {
    this.matching = matching;
    this.probeKeys = new RemappedBatch(matching.probeKeyColumns());
    this.comparer = new KeyComparer(matching.table().keyTypes());
    this.candidates = matching.candidates() == null ? null : matching.candidates().open();
    this.residual = matching.residual() == null ? null : matching.residual().newSelector();
  }

  /** Each row's first candidate. The caller may overwrite the array, which the next call reuses. */
  int[] findHeads(Batch probe) {
    if (heads.length < probe.rowCount()) {
      heads = new int[Math.max(probe.rowCount(), 2 * heads.length)];
      codes = new long[heads.length];
    }
    matching.table().find(probeKeys.of(probe), codes, heads);
    if (candidates != null) {
      candidates.start(probe, heads);
    }
    return heads;
  }

  /** The probe row's candidate after the given one, or {@link ChainIndex#END}. */
  int after(int probeRow, int buildRow) {
    return candidates == null
        ? matching.table().after(buildRow)
        : candidates.after(probeRow, buildRow);
  }

  /** Lists up to {@code quota} pairs for each of the rows, and moves their cursors past them. */
  int listCandidates(int[] rows, int count, int[] cursors, int quota) {
    int[] left = probeRows(count * quota);
    int[] right = buildRows(count * quota);
    int listed = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      for (int taken = 0; taken < quota && cursors[row] != ChainIndex.END; taken++) {
        left[listed] = row;
        right[listed++] = cursors[row];
        cursors[row] = after(row, cursors[row]);
      }
    }
    return listed;
  }

  /** Where the caller lists the probe rows of up to {@code capacity} pairs. */
  int[] probeRows(int capacity) {
    return probeRows.writable(capacity);
  }

  /** Where the caller lists the build rows of up to {@code capacity} pairs. */
  int[] buildRows(int capacity) {
    return buildRows.writable(capacity);
  }

  /** Moves the pairs that really match to the front of the two lists, and returns their number. */
  int keepMatches(Batch probe, int listed) {
    matching.context().checkCancelled();
    matching.context().counters().chainSteps.add(listed);
    int[] left = probeRows.rows();
    int[] right = buildRows.rows();
    int count = listed;
    if (!matching.table().isExact() && count > 0) {
      boolean[] differs =
          comparer.differences(
              probeKeys.of(probe), left, matching.table().buildKeys(), right, count);
      count = dropPairs(differs, listed, left, right);
    }
    if (residual != null && count > 0) {
      Selection passed = residual.select(pairs(probe, count));
      count = passed.count();
      Selection.keepPicked(left, passed.rows(), count);
      Selection.keepPicked(right, passed.rows(), count);
    }
    return count;
  }

  /** The first {@code count} listed pairs, as the probe's columns and then the build side's. */
  Batch pairs(Batch probe, int count) {
    probeRows.setCount(count);
    // Without repeated keys the probe rows ascend, and often are the whole batch.
    Batch left =
        matching.table().isUnique()
            ? probeSide.selectAscending(probe, probeRows)
            : probeSide.select(probe, probeRows);
    return pairs.of(left, buildSide.select(matching.table().rows(), buildRows.setCount(count)));
  }

  /** Lists a pair for each row that has a chain, with its head; returns their number. */
  int listHeads(int[] chainHeads, int count) {
    int[] left = probeRows(count);
    int[] right = buildRows(count);
    int found = 0;
    for (int row = 0; row < count; row++) {
      left[found] = row;
      right[found] = chainHeads[row];
      found += ~chainHeads[row] >>> 31;
    }
    return found;
  }

  private static int dropPairs(boolean[] dropped, int count, int[] left, int[] right) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      left[kept] = left[i];
      right[kept] = right[i];
      kept += dropped[i] ? 0 : 1;
    }
    return kept;
  }
}
