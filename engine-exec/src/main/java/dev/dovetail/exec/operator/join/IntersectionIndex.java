package dev.dovetail.exec.operator.join;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.hash.KeyCodes;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Rows;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the candidates of a join whose next join closes a cycle. For a row {@code (a, b)} of a
 * triangle it has two sorted lists: the {@code c} of this join's rows for {@code b}, and the {@code
 * c} of the next join's rows for {@code a}. Each list leaps to the other's current value, as in
 * Veldhuizen's leapfrog triejoin (ICDT 2014), so a row costs about as much as its shorter list.
 *
 * <p>The lists hold hashes, which serve for any type and any number of columns. The next join still
 * compares the values.
 */
public final class IntersectionIndex implements CandidateIndex {
  private final Lists own;
  private final Lists next;
  private final JoinTable nextTable;
  private final int[] probeColumns;

  /**
   * @param nextRows the build side of the next join, laid out as {@code nextLayout}
   */
  public IntersectionIndex(
      PairSearch.Intersection search,
      JoinTable table,
      Layout probe,
      Layout build,
      Rows nextRows,
      Layout nextLayout,
      OperatorContext context) {
    nextTable = new JoinTable(nextRows, nextLayout, search.probeKeys(), null, context);
    probeColumns = probe.indexesOf(search.probeKeys().stream().map(JoinKey::probe).toList());
    own =
        new Lists(table, build, search.buildKeys().stream().map(JoinKey::probe).toList(), context);
    next =
        new Lists(
            nextTable,
            nextLayout,
            search.buildKeys().stream().map(JoinKey::build).toList(),
            context);
  }

  @Override
  public Cursors open() {
    return new Leapfrog();
  }

  /**
   * A table's chains, each sorted by the hash of some columns.
   *
   * <pre>
   *   entries   | hash, row | hash, row | hash, row | hash, row | ...
   *               ^ starts[head]                      ^ starts[head + 1]
   * </pre>
   */
  private static final class Lists {
    final int[] starts;
    final long[] entries;

    Lists(JoinTable table, Layout layout, List<Column> columns, OperatorContext context) {
      int count = table.rows().rowCount();
      starts = context.memory().newInts(count + 1L);
      entries = context.memory().newLongs(count);
      try (MemoryAccount temporary = context.memory().temporary()) {
        int[] heads = table.headsByRow(temporary);
        for (int head : heads) {
          starts[head]++;
        }
        for (int row = 1; row <= count; row++) {
          starts[row] += starts[row - 1];
        }
        Rows values =
            new Rows(
                columns.stream()
                    .map(column -> table.rows().column(layout.indexOf(column)))
                    .toList(),
                count);
        List<SqlType> types = columns.stream().map(Column::type).toList();
        long[] hashes =
            KeyCodes.encode(
                values,
                (batch, out) -> KeyHasher.hash(batch, types, out),
                context.workers(),
                temporary);
        // Filling each list from its end leaves its start in place of its end.
        for (int row = 0; row < count; row++) {
          entries[--starts[heads[row]]] = hashOf(hashes[row]) | row;
        }
      }
      Blocks.forEach(
          context.workers(),
          0,
          count,
          (from, to) -> {
            for (int head = from; head < to; head++) {
              if (starts[head + 1] - starts[head] > 1) {
                Arrays.sort(entries, starts[head], starts[head + 1]);
              }
            }
          });
    }

    /** The first place after {@code from} whose hash is not below the given one, or {@code end}. */
    int leap(int from, int end, long hash) {
      int below = from;
      int step = 1;
      while (step < end - below && entries[below + step] < hash) {
        below += step;
        step *= 2;
      }
      for (step /= 2; step > 0; step /= 2) {
        below += step < end - below && entries[below + step] < hash ? step : 0;
      }
      return below + 1;
    }
  }

  private static long hashOf(long entry) {
    return entry & -1L << Integer.SIZE;
  }

  private final class Leapfrog implements Cursors {
    private final RemappedBatch keys = new RemappedBatch(probeColumns);
    private long[] codes = {};

    /** For each probe row, its place in each of its two lists, and their ends. */
    private int[] ownAt = {};

    private int[] ownEnd = {};
    private int[] nextAt = {};
    private int[] nextEnd = {};

    @Override
    public void start(Batch probe, int[] heads) {
      if (codes.length < heads.length) {
        codes = new long[heads.length];
        ownAt = new int[heads.length];
        ownEnd = new int[heads.length];
        nextAt = new int[heads.length];
        nextEnd = new int[heads.length];
      }
      nextTable.find(keys.of(probe), codes, nextAt);
      // A loop of its own lets these cache misses overlap.
      for (int row = 0; row < probe.rowCount(); row++) {
        int ownHead = heads[row];
        int nextHead = nextAt[row];
        boolean hasBoth = ownHead != ChainIndex.END && nextHead != ChainIndex.END;
        ownAt[row] = hasBoth ? own.starts[ownHead] : 0;
        ownEnd[row] = hasBoth ? own.starts[ownHead + 1] : 0;
        nextAt[row] = hasBoth ? next.starts[nextHead] : 0;
        nextEnd[row] = hasBoth ? next.starts[nextHead + 1] : 0;
      }
      for (int row = 0; row < probe.rowCount(); row++) {
        heads[row] = nextCommon(row);
      }
    }

    @Override
    public int after(int probeRow, int buildRow) {
      return nextCommon(probeRow);
    }

    private int nextCommon(int row) {
      int here = ownAt[row];
      int there = nextAt[row];
      while (here < ownEnd[row] && there < nextEnd[row]) {
        long ownHash = hashOf(own.entries[here]);
        long nextHash = hashOf(next.entries[there]);
        if (ownHash < nextHash) {
          here = own.leap(here, ownEnd[row], nextHash);
        } else if (ownHash > nextHash) {
          there = next.leap(there, nextEnd[row], ownHash);
        } else {
          ownAt[row] = here + 1;
          nextAt[row] = there;
          return (int) own.entries[here];
        }
      }
      return ChainIndex.END;
    }
  }
}
