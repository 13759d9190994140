package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Every value of each group, as a long: the fast path of percentiles and modes, for values that fit
 * one. {@link RowLists} is the general path. Doubles are kept as longs that sort as they do.
 */
final class ValueLists implements Accumulator {
  private static final long[] NO_VALUES = {};
  private static final int LIST_OVERHEAD_BYTES = 24;
  private static final int FIRST_CAPACITY = 4;

  private final ArgumentReader reader;
  private final ColumnShape shape;
  private final MemoryAccount memory;
  private final OperatorContext context;
  private long[][] lists = {};
  private int[] sizes = {};

  ValueLists(Setup setup) {
    this.reader = setup.reader(0);
    this.shape = setup.shape(0);
    this.memory = setup.memory();
    this.context = setup.context();
  }

  @Override
  public void grow(int groups) {
    sizes = memory.grow(sizes, groups);
    int old = lists.length;
    if (old < sizes.length) {
      memory.reserve((long) LIST_OVERHEAD_BYTES * (sizes.length - old));
      lists = Arrays.copyOf(lists, sizes.length);
      Arrays.fill(lists, old, lists.length, NO_VALUES);
    }
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    Vector argument = reader.read(batch);
    long[] values = argument.values();
    boolean floating = shape.type().isFloating();
    for (int i = 0, count = batch.rowCount(); i < count; i++) {
      if (!argument.isNull(i)) {
        int group = groupOfRow[i];
        if (sizes[group] == lists[group].length) {
          lists[group] = memory.grow(lists[group], Math.max(FIRST_CAPACITY, sizes[group] + 1L));
        }
        lists[group][sizes[group]++] = floating ? Doubles.sortable(values[i]) : values[i];
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    ValueLists from = (ValueLists) other;
    for (int i = 0; i < count; i++) {
      int group = ownGroups[i];
      int added = from.sizes[otherGroups[i]];
      lists[group] = memory.grow(lists[group], (long) sizes[group] + added);
      System.arraycopy(from.lists[otherGroups[i]], 0, lists[group], sizes[group], added);
      sizes[group] += added;
    }
  }

  @Override
  public void clear(int groups) {
    Arrays.fill(sizes, 0, groups, 0);
  }

  void writePercentiles(Percentile percentile, int[] groups, int count, Vector out) {
    try (MemoryAccount scratch = context.memory().temporary()) {
      RankSelector found = new RankSelector(context, scratch);
      write(
          groups,
          count,
          out,
          group -> {
            int size = sizes[group];
            int first = percentile.firstRank(size);
            int second = percentile.secondRank(size);
            found.select(lists[group], size, Math.min(first, second), Math.max(first, second));
            return percentile.between(
                slotOf(first <= second ? found.lower : found.upper),
                slotOf(first <= second ? found.upper : found.lower),
                size,
                shape.type());
          });
    }
  }

  /**
   * Of equally frequent values, the greatest wins if {@code direction} is 1, and the least if -1.
   */
  void writeModes(int direction, int[] groups, int count, Vector out) {
    write(
        groups,
        count,
        out,
        group -> {
          context.checkCancelled();
          try (MemoryAccount scratch = context.memory().temporary()) {
            long[] sorted = scratch.newLongs(sizes[group]);
            System.arraycopy(lists[group], 0, sorted, 0, sorted.length);
            Arrays.sort(sorted);
            return slotOf(mostFrequent(sorted, direction));
          }
        });
    if (shape.dictionary() instanceof StringPool dictionary) {
      out.useStrings(dictionary);
    }
  }

  private long mostFrequent(long[] sorted, int direction) {
    long mode = sorted[0];
    int longestRun = 0;
    for (int start = 0, end = 0; start < sorted.length; start = end) {
      while (end < sorted.length && sorted[end] == sorted[start]) {
        end++;
      }
      if (end - start > longestRun
          || (end - start == longestRun && direction * compare(sorted[start], mode) > 0)) {
        mode = sorted[start];
        longestRun = end - start;
      }
    }
    return mode;
  }

  private int compare(long left, long right) {
    StringPool dictionary = shape.dictionary();
    return dictionary == null
        ? Long.compare(left, right)
        : dictionary.compare((int) left, dictionary, (int) right);
  }

  private void write(int[] groups, int count, Vector out, IntToLongFunction resultOfGroup) {
    long[] results = out.reset(count);
    for (int i = 0; i < count; i++) {
      if (sizes[groups[i]] == 0) {
        out.writableNulls(count)[i] = true;
      } else {
        results[i] = resultOfGroup.applyAsLong(groups[i]);
      }
    }
  }

  private long slotOf(long kept) {
    return shape.type().isFloating() ? LongExtreme.mirrorNegative(kept) : kept;
  }
}
