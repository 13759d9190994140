package dev.dovetail.exec.operator.join;

import dev.dovetail.core.plan.SortKey;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.physical.PairSearch.Inequality;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the build rows that pass one or two inequalities, in at most logarithmic time for each.
 *
 * <p>Each chain is sorted by the first inequality, the <em>bound</em>, so that the rows which pass
 * it are the chain's tail, and a binary search finds where that starts. The second inequality, the
 * <em>filter</em>, picks rows from the tail. For {@code 25 BETWEEN low AND high}:
 *
 * <pre>
 *   low             40   30 | 20   10    5    0      the tail with low &lt;= 25
 *   high            49   39 | 29   19   99    4
 *   best from here  99   99 | 99   99   99    4      below 25 at the last row: stop there
 * </pre>
 *
 * A tree of maxima over the filter's codes skips any run of rows that fail it.
 *
 * <p>Two kinds of join need no bound, and use their inequality as the filter: one that only asks
 * whether a match exists, which then sorts by no value at all, and one that wants its first matches
 * in some other order.
 */
final class RangeIndex implements CandidateIndex {
  private final @Nullable InequalityCodes bound;
  private final @Nullable InequalityCodes filter;

  /** The build row at each position. Each chain takes consecutive positions. */
  private final int[] rows;

  // The positions of a chain, by its head.
  private final int[] chainStart;
  private final int[] chainEnd;

  // By position: the bound's code, and the filter's greatest from there to the end of the chain.
  private final long[] boundCodes;
  private final long[] bestFrom;

  /** Node i holds the greater of nodes 2i and 2i + 1. The second half has the filter's codes. */
  private final long[] maxima;

  RangeIndex(
      PairSearch.Ranges search,
      boolean onlyExistence,
      JoinTable table,
      Layout probe,
      Layout build,
      OperatorContext context) {
    List<Inequality> unused = new ArrayList<>(search.inequalities());
    PairSearch.TopMatches top = search.top();
    Inequality first =
        onlyExistence && unused.size() == 1
            ? null
            : unused.stream()
                .filter(each -> top == null || ascendsIn(each, top.order()))
                .findFirst()
                .orElse(null);
    unused.remove(first);
    Function<Inequality, InequalityCodes> encode =
        each -> new InequalityCodes(each, table.rows(), probe, build, context);
    bound = first == null ? null : encode.apply(first);
    filter = unused.isEmpty() ? null : encode.apply(unused.getFirst());

    MemoryAccount memory = context.memory();
    int count = table.rows().rowCount();
    chainStart = memory.newInts(count);
    chainEnd = memory.newInts(count);
    boundCodes = memory.newLongs(bound == null ? 0 : count + 1L);
    bestFrom = memory.newLongs(filter == null ? 0 : count);
    maxima = memory.newLongs(filter == null ? 0 : 4L * Integer.highestOneBit(count));
    try (MemoryAccount temporary = memory.temporary()) {
      int[] heads = table.headsByRow(temporary);
      long[] chains = temporary.newLongs(count);
      Arrays.setAll(chains, row -> heads[row]);
      if (first != null && !first.nullMatches()) {
        Vector values = table.rows().column(build.indexOf(first.build()));
        Arrays.setAll(chains, row -> values.isNull(row) ? ChainIndex.END : chains[row]);
      }
      rows = sort(chains, top, table.rows(), build, context);
      fill(chains);
    }
  }

  /** Whether the inequality's codes ascend in this order. Its NULLs are in no chain. */
  private static boolean ascendsIn(Inequality inequality, SortKey order) {
    return inequality.build().equals(order.column())
        && inequality.looksDown() == order.descending();
  }

  private int[] sort(
      long[] chains,
      PairSearch.@Nullable TopMatches top,
      Rows built,
      Layout layout,
      OperatorContext context) {
    List<Vector> columns = new ArrayList<>(List.of(new Vector(chains, null, null, null)));
    List<OrderKey> keys = new ArrayList<>(List.of(new OrderKey(0, ValueOrder.LONG, false, false)));
    if (bound != null) {
      columns.add(new Vector(bound.codes(), null, null, null));
      keys.add(new OrderKey(1, ValueOrder.LONG, false, false));
    } else if (top != null) {
      columns.add(built.column(layout.indexOf(top.order().column())));
      keys.add(OrderKey.of(top.order(), 1));
    }
    Rows unsorted = new Rows(columns, chains.length);
    return RowSorter.sort(
            unsorted, keys, 1, context.settings(), context.workers(), context.memory())
        .order();
  }

  private void fill(long[] chains) {
    int leaves = maxima.length / 2;
    for (int position = chains.length - 1; position >= 0; position--) {
      int row = rows[position];
      int head = (int) chains[row];
      if (head == ChainIndex.END) {
        break;
      }
      boolean isLast = chainEnd[head] == 0;
      chainEnd[head] = isLast ? position + 1 : chainEnd[head];
      chainStart[head] = position;
      if (bound != null) {
        boundCodes[position] = bound.codes()[row];
      }
      if (filter != null) {
        long code = filter.codes()[row];
        maxima[leaves + position] = code;
        bestFrom[position] = isLast ? code : Math.max(code, bestFrom[position + 1]);
      }
    }
    for (int node = leaves - 1; node > 0; node--) {
      maxima[node] = Math.max(maxima[2 * node], maxima[2 * node + 1]);
    }
  }

  /** The first position from the given one whose filter code reaches the threshold. One must. */
  private int nextPassing(int position, long threshold) {
    int leaves = maxima.length / 2;
    int node = leaves + position;
    while (maxima[node] < threshold) {
      // Go to the largest subtree that starts where this one ends.
      node++;
      node >>>= Integer.numberOfTrailingZeros(node);
    }
    while (node < leaves) {
      node = maxima[2 * node] >= threshold ? 2 * node : 2 * node + 1;
    }
    return node - leaves;
  }

  @Override
  public Cursors open() {
    return new Walk();
  }

  private final class Walk implements Cursors {
    private int[] positions = {};
    private int[] ends = {};
    private int[] lengths = {};
    private long[] boundThresholds = {};
    private long[] filterThresholds = {};

    @Override
    public void start(Batch probe, int[] heads) {
      if (positions.length < heads.length) {
        positions = new int[heads.length];
        ends = new int[heads.length];
        lengths = new int[heads.length];
        boundThresholds = new long[heads.length];
        filterThresholds = new long[heads.length];
      }
      int count = probe.rowCount();
      if (bound != null) {
        bound.thresholds(probe, heads, boundThresholds);
      }
      if (filter != null) {
        filter.thresholds(probe, heads, filterThresholds);
      }
      int longest = findChains(heads, count);
      for (; bound != null && longest > 0; longest >>>= 1) {
        halveRanges(count);
      }
      findFirstCandidates(heads, count);
    }

    /** Returns a number with as many bits as the longest chain's length. */
    private int findChains(int[] heads, int count) {
      int bits = 0;
      for (int row = 0; row < count; row++) {
        boolean hasChain = heads[row] != ChainIndex.END;
        positions[row] = hasChain ? chainStart[heads[row]] : 0;
        ends[row] = hasChain ? chainEnd[heads[row]] : 0;
        lengths[row] = ends[row] - positions[row];
        bits |= lengths[row];
      }
      return bits;
    }

    /**
     * One step of each row's binary search for the start of its tail. Taking the steps of all rows
     * together lets their cache misses overlap. A finished search reads a code, and stays put.
     */
    private void halveRanges(int count) {
      for (int row = 0; row < count; row++) {
        int half = lengths[row] >>> 1;
        int below = (int) Flags.less(boundCodes[positions[row] + half], boundThresholds[row]);
        positions[row] += lengths[row] - half & -below;
        lengths[row] = half;
      }
    }

    private void findFirstCandidates(int[] heads, int count) {
      for (int row = 0; row < count; row++) {
        heads[row] = firstFrom(row, positions[row]);
      }
    }

    @Override
    public int after(int probeRow, int buildRow) {
      return firstFrom(probeRow, positions[probeRow] + 1);
    }

    private int firstFrom(int probeRow, int position) {
      long threshold = filterThresholds[probeRow];
      if (position >= ends[probeRow] || (filter != null && bestFrom[position] < threshold)) {
        return ChainIndex.END;
      }
      positions[probeRow] = filter == null ? position : nextPassing(position, threshold);
      return rows[positions[probeRow]];
    }
  }
}
