package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.NarrowColumn;
import dev.dovetail.exec.scan.ZoneMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * Fast path: a condition that is decided on stored integers or dictionary codes, 64 rows to a word.
 * A source that is not in memory gains only the skipping of splits from it.
 */
sealed interface MaskTest {
  /** False if a split's zone maps, by ordinal, show that none of its rows passes. */
  boolean mayPass(IntFunction<ZoneMap> zoneMaps);

  /** Clears the bits of the rows that fail. Call it only if {@link #mayPass}. */
  void apply(Morsel morsel, long[] mask);

  /** Clears the bits of the column's NULLs, which pass no test, and returns its integers. */
  private static NarrowColumn withoutNulls(Morsel morsel, int ordinal, long[] mask) {
    ColumnData column = morsel.column(ordinal);
    column.clearNulls(morsel.from(), morsel.count(), mask);
    return Objects.requireNonNull(column.narrow());
  }

  /** The column's value or code lies in one of these ascending, disjoint ranges. */
  record InRanges(int ordinal, List<ColumnStatistics.Range> ranges) implements MaskTest {
    @Override
    public boolean mayPass(IntFunction<ZoneMap> zoneMaps) {
      ZoneMap zoneMap = zoneMaps.apply(ordinal);
      for (ColumnStatistics.Range range : ranges) {
        if (zoneMap.overlaps(range)) {
          return true;
        }
      }
      return false;
    }

    private static boolean overlaps(ColumnStatistics.Range range, NarrowColumn column) {
      return range.min() <= column.max() && range.max() >= column.min();
    }

    @Override
    public void apply(Morsel morsel, long[] mask) {
      NarrowColumn column = withoutNulls(morsel, ordinal, mask);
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
          Flags.or(inRange, words, mask);
        }
      }
    }

    private static void keep(
        ColumnStatistics.Range range, NarrowColumn column, Morsel morsel, long[] mask) {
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
    public boolean mayPass(IntFunction<ZoneMap> zoneMaps) {
      ZoneMap left = zoneMaps.apply(leftOrdinal);
      ZoneMap right = zoneMaps.apply(rightOrdinal);
      return wanted ? left.max() >= right.min() : left.min() < right.max();
    }

    @Override
    public void apply(Morsel morsel, long[] mask) {
      NarrowColumn left = withoutNulls(morsel, leftOrdinal, mask);
      NarrowColumn right = withoutNulls(morsel, rightOrdinal, mask);
      NarrowComparisons.atLeast(left, right, wanted, morsel.from(), morsel.count(), mask);
    }
  }
}
