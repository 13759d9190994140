package dev.dovetail.exec.operator.join;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.PairedBatch;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The joins that output pairs: inner, outer and single. Each probe row gives a row per match, and
 * an outer join adds the unmatched ones. The state is the whole build side. Matches leave in the
 * probe's order, as row numbers: no column is copied here.
 */
public final class PairJoin implements Operator {
  private static final int CACHED_BUILD_ROWS = 200_000;

  /** The product of these two is a number of cache lines that the second-level cache can hold. */
  private static final int PREFETCHED_CHAINS = 48;

  private static final int PREFETCHED_LINKS = 128;

  /** From this average length on, copying a chain is faster than following it. */
  private static final int LONG_CHAIN = 8;

  private static final int NO_ROW = -1;

  private final Matching matching;
  private final Layout probeLayout;
  private final Layout buildLayout;
  private final boolean padsProbeRows;
  private final boolean single;
  private final @Nullable RowMarks matchedBuildRows;
  private final PairSearch.@Nullable TopMatches top;
  private final ContiguousChains.@Nullable WhenWorthwhile contiguous;

  public PairJoin(
      PhysicalNode.HashJoin join, Matching matching, Layout probeLayout, Layout buildLayout) {
    this.matching = matching;
    this.probeLayout = probeLayout;
    this.buildLayout = buildLayout;
    this.padsProbeRows = join.keepsUnmatchedProbe();
    this.single = join.kind() == JoinKind.SINGLE;
    this.top = join.search() instanceof PairSearch.Ranges ranges ? ranges.top() : null;
    this.matchedBuildRows =
        join.keepsUnmatchedBuild()
            ? new RowMarks(matching.table().rows().rowCount(), matching.context().memory())
            : null;
    int[] next = matching.table().next();
    this.contiguous =
        next != null && matching.candidates() == null && matching.context().settings().fastPaths()
            ? new ContiguousChains.WhenWorthwhile(next, matching.context().memory())
            : null;
  }

  /** The padded build rows of a right or full outer join, to be read after all probing. */
  public Source unmatchedBuildRows() {
    Source unmatched =
        Objects.requireNonNull(matchedBuildRows)
            .rowsWhere(false, matching.table().rows(), matching.context());
    return new Source() {
      @Override
      public int morselCount() {
        return unmatched.morselCount();
      }

      @Override
      public IntConsumer open(Driver driver, BatchConsumer out) {
        NullBatch padding = new NullBatch(probeLayout);
        PairedBatch padded = new PairedBatch();
        return unmatched.open(
            driver, rows -> out.accept(padded.of(padding.ofLength(rows.rowCount()), rows)));
      }
    };
  }

  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    return new Prober(out);
  }

  private final class Prober implements BatchConsumer {
    private final BatchConsumer out;
    private final Matcher matcher = new Matcher(matching);
    private final @Nullable TopMatchSearch topMatches =
        top == null ? null : new TopMatchSearch(matching, matcher, top, buildLayout);
    private final MatchedRows matched = new MatchedRows();
    private final NullBatch padding = new NullBatch(buildLayout);
    private final PairedBatch padded = new PairedBatch();
    private final int[] cursors = new int[PREFETCHED_CHAINS];
    private int nextRow;
    private int nextRowToPrefetch;

    Prober(BatchConsumer out) {
      this.out = out;
    }

    @Override
    public boolean accept(Batch probe) {
      int[] heads = matcher.findHeads(probe);
      if (padsProbeRows) {
        matched.clear(probe.rowCount());
      }
      boolean wanted = emitAll(probe, heads);
      if (!wanted || !padsProbeRows) {
        return wanted;
      }
      Batch unmatched = matched.rowsWhere(false, probe);
      return unmatched.rowCount() == 0
          || out.accept(padded.of(unmatched, padding.ofLength(unmatched.rowCount())));
    }

    private boolean emitAll(Batch probe, int[] heads) {
      int[] next = matching.table().next();
      if (next == null) {
        return emit(probe, matcher.listHeads(heads, probe.rowCount()));
      }
      if (topMatches != null) {
        return topMatches.run(probe, heads, count -> emitMatches(probe, count));
      }
      return followChains(probe, heads, next);
    }

    private boolean followChains(Batch probe, int[] heads, int[] next) {
      boolean wholeChains = matching.candidates() == null;
      nextRowToPrefetch = wholeChains && next.length > CACHED_BUILD_ROWS ? 0 : NO_ROW;
      nextRow = 0;
      boolean wanted = true;
      while (wanted && nextRow < probe.rowCount()) {
        ContiguousChains chains = contiguous == null ? null : contiguous.get();
        int firstRow = nextRow;
        int pairs =
            chains != null
                ? copyPairs(heads, probe.rowCount(), chains)
                : listPairs(heads, probe.rowCount(), wholeChains ? next : null);
        if (contiguous != null && chains == null && pairs >= LONG_CHAIN * (nextRow - firstRow)) {
          contiguous.countPairsInLongChains(pairs);
        }
        wanted = emit(probe, pairs);
      }
      return wanted;
    }

    /** Does what {@link #listPairs} does, a chain at a time. */
    private int copyPairs(int[] heads, int rowCount, ContiguousChains chains) {
      int capacity = matching.context().batchSize();
      int[] probeRows = matcher.probeRows(capacity);
      int[] buildRows = matcher.buildRows(capacity);
      int count = 0;
      for (; nextRow < rowCount; nextRow++) {
        if (heads[nextRow] != ChainIndex.END) {
          int length = Math.min(chains.remaining(heads[nextRow]), capacity - count);
          heads[nextRow] = chains.copy(heads[nextRow], length, buildRows, count);
          Arrays.fill(probeRows, count, count + length, nextRow);
          count += length;
          if (heads[nextRow] != ChainIndex.END) {
            break;
          }
        }
      }
      return count;
    }

    /**
     * Lists up to a batch of pairs, from {@link #nextRow} on. The head of a chain that it leaves
     * unfinished is moved up. Without {@code next}, the matcher gives each candidate.
     */
    private int listPairs(int[] heads, int rowCount, int @Nullable [] next) {
      int capacity = matching.context().batchSize();
      int[] probeRows = matcher.probeRows(capacity);
      int[] buildRows = matcher.buildRows(capacity);
      int count = 0;
      for (int row = nextRow; row < rowCount; row++) {
        if (row == nextRowToPrefetch && next != null) {
          nextRowToPrefetch = prefetchChains(heads, row, rowCount, next);
        }
        for (int build = heads[row];
            build != ChainIndex.END;
            build = next != null ? next[build] : matcher.after(row, build)) {
          if (count == capacity) {
            heads[row] = build;
            nextRow = row;
            return count;
          }
          probeRows[count] = row;
          buildRows[count++] = build;
        }
      }
      nextRow = rowCount;
      return count;
    }

    /**
     * Walking one chain waits for each link in turn. So first step the next few chains together,
     * which lets the cache misses overlap and leaves the links in the cache. Returns the row at
     * which to do so again.
     */
    private int prefetchChains(int[] heads, int from, int rowCount, int[] next) {
      int row = from;
      int count = 0;
      while (row < rowCount && count < cursors.length) {
        cursors[count] = heads[row];
        count += ~heads[row++] >>> 31;
      }
      if (count == 0 || next[cursors[0]] == cursors[0] + 1) {
        // The build side seems to be clustered by its key, which the processor prefetches itself.
        return NO_ROW;
      }
      for (int link = 0; link < PREFETCHED_LINKS && count > 0; link++) {
        for (int i = 0; i < count; i++) {
          cursors[i] = next[cursors[i]];
        }
        int left = 0;
        for (int i = 0; i < count; i++) {
          cursors[left] = cursors[i];
          left += ~cursors[left] >>> 31;
        }
        count = left;
      }
      return row;
    }

    private boolean emit(Batch probe, int candidates) {
      return emitMatches(probe, matcher.keepMatches(probe, candidates));
    }

    private boolean emitMatches(Batch probe, int count) {
      if (padsProbeRows) {
        recordProbeRows(matcher.probeRows(count), count);
      }
      if (matchedBuildRows != null) {
        matchedBuildRows.markAll(matcher.buildRows(count), count);
      }
      return count == 0 || out.accept(matcher.pairs(probe, count));
    }

    private void recordProbeRows(int[] probeRows, int count) {
      boolean[] flags = matched.flags();
      for (int i = 0; i < count; i++) {
        if (single && flags[probeRows[i]]) {
          throw new SqlException(
              ErrorCode.TOO_MANY_ROWS,
              "more than one row returned by a subquery used as an expression");
        }
        flags[probeRows[i]] = true;
      }
    }
  }
}
