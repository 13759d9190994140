package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.ColumnChunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Fast path: a condition that is decided on stored integers or dictionary codes, 64 rows to a word.
 */
sealed interface MaskTest {
  /** False if the chunk's bounds show that none of its rows passes. */
  boolean mayPass(Chunk chunk);

  /** Clears the bits of the rows that fail. Call it only if {@link #mayPass}. */
  void apply(Morsel morsel, long[] mask);

  /** The column's value or code lies in one of these ascending, disjoint ranges. */
  record InRanges(int ordinal, List<ColumnStatistics.Range> ranges) implements MaskTest {
    @Override
    public boolean mayPass(Chunk chunk) {
      ColumnChunk column = chunk.column(ordinal);
      for (ColumnStatistics.Range range : ranges) {
        if (overlaps(range, column)) {
          return column.nullCount() < chunk.rowCount();
        }
      }
      return false;
    }

    private static boolean overlaps(ColumnStatistics.Range range, ColumnChunk column) {
      return range.min() <= column.max() && range.max() >= column.min();
    }

    @Override
    public void apply(Morsel morsel, long[] mask) {
      ColumnChunk column = morsel.chunk().column(ordinal);
      RowMasks.clearNulls(column, morsel.from(), morsel.count(), mask);
      if (ranges.size() == 1) {
        keep(ranges.getFirst(), column, morsel, mask);
        return;
      }
      int words = RowMasks.wordsFor(morsel.count());
      long[] before = Arrays.copyOf(mask, words);
      long[] inRange = new long[words];
      Arrays.fill(mask, 0);
      for (ColumnStatistics.Range range : ranges) {
        if (overlaps(range, column)) {
          System.arraycopy(before, 0, inRange, 0, words);
          keep(range, column, morsel, inRange);
          for (int word = 0; word < words; word++) {
            mask[word] |= inRange[word];
          }
        }
      }
    }

    private static void keep(
        ColumnStatistics.Range range, ColumnChunk column, Morsel morsel, long[] mask) {
      if (range.min() > column.min() || range.max() < column.max()) {
        NarrowComparisons.between(
            column,
            Math.max(range.min(), column.min()),
            Math.min(range.max(), column.max()),
            morsel.from(),
            morsel.count(),
            mask);
      }
    }

    /** The test that both must pass, on the same column. */
    InRanges and(InRanges other) {
      List<ColumnStatistics.Range> both = new ArrayList<>();
      for (ColumnStatistics.Range mine : ranges) {
        for (ColumnStatistics.Range theirs : other.ranges) {
          if (mine.min() <= theirs.max() && theirs.min() <= mine.max()) {
            both.add(
                new ColumnStatistics.Range(
                    Math.max(mine.min(), theirs.min()), Math.min(mine.max(), theirs.max())));
          }
        }
      }
      return new InRanges(ordinal, both);
    }
  }

  /** {@code left >= right} if {@code wanted}, and otherwise {@code left < right}. */
  record AtLeast(int leftOrdinal, int rightOrdinal, boolean wanted) implements MaskTest {
    @Override
    public boolean mayPass(Chunk chunk) {
      ColumnChunk left = chunk.column(leftOrdinal);
      ColumnChunk right = chunk.column(rightOrdinal);
      return wanted ? left.max() >= right.min() : left.min() < right.max();
    }

    @Override
    public void apply(Morsel morsel, long[] mask) {
      ColumnChunk left = morsel.chunk().column(leftOrdinal);
      ColumnChunk right = morsel.chunk().column(rightOrdinal);
      RowMasks.clearNulls(left, morsel.from(), morsel.count(), mask);
      RowMasks.clearNulls(right, morsel.from(), morsel.count(), mask);
      NarrowComparisons.atLeast(left, right, wanted, morsel.from(), morsel.count(), mask);
    }
  }
}
