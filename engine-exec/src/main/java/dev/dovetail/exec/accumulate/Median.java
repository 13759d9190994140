package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Keeps every value of each group, and finds the middle by quickselect in linear expected time. */
final class Median implements Accumulator {
  private static final long[] NO_VALUES = {};
  private static final int LIST_OVERHEAD_BYTES = 24;
  private static final int FIRST_CAPACITY = 4;

  private final ArgumentReader reader;
  private final MemoryAccount memory;
  private final OperatorContext context;

  /** Each group's doubles, as longs in the same order. */
  private long[][] lists = {};

  private int[] sizes = {};

  Median(Setup setup) {
    this.reader = setup.reader(0);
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
    for (int i = 0, count = batch.rowCount(); i < count; i++) {
      if (!argument.isNull(i)) {
        int group = groupOfRow[i];
        if (sizes[group] == lists[group].length) {
          lists[group] = memory.grow(lists[group], Math.max(FIRST_CAPACITY, sizes[group] + 1L));
        }
        lists[group][sizes[group]++] =
            LongExtreme.mirrorNegative(Double.doubleToLongBits(argument.doubleAt(i)));
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    Median from = (Median) other;
    for (int i = 0; i < count; i++) {
      int group = ownGroups[i];
      int added = from.sizes[otherGroups[i]];
      lists[group] = memory.grow(lists[group], (long) sizes[group] + added);
      System.arraycopy(from.lists[otherGroups[i]], 0, lists[group], sizes[group], added);
      sizes[group] += added;
    }
  }

  void result(int[] groups, int count, Vector out) {
    long[] medians = out.reset(count);
    try (MemoryAccount scratchMemory = context.memory().temporary()) {
      long[] scratch = NO_VALUES;
      for (int i = 0; i < count; i++) {
        int size = sizes[groups[i]];
        if (size == 0) {
          out.writableNulls(count)[i] = true;
        } else {
          scratch = scratchMemory.grow(scratch, size);
          System.arraycopy(lists[groups[i]], 0, scratch, 0, size);
          medians[i] = Double.doubleToRawLongBits(median(scratch, size));
        }
      }
    }
  }

  @Override
  public void clear(int groups) {
    Arrays.fill(sizes, 0, groups, 0);
  }

  private double median(long[] values, int size) {
    int middle = size / 2;
    select(values, size, middle);
    long lower = size % 2 == 1 ? values[middle] : Long.MIN_VALUE;
    for (int i = 0; i < middle; i++) {
      lower = Math.max(lower, values[i]);
    }
    return Midpoint.of(
        Double.longBitsToDouble(LongExtreme.mirrorNegative(lower)),
        Double.longBitsToDouble(LongExtreme.mirrorNegative(values[middle])));
  }

  /** Moves the value of the given rank to that index, with none greater before it. */
  private void select(long[] values, int size, int rank) {
    int first = 0;
    int last = size - 1;
    while (first < last) {
      context.checkCancelled();
      long pivot = values[ThreadLocalRandom.current().nextInt(first, last + 1)];
      int left = first;
      int right = last;
      while (left <= right) {
        while (values[left] < pivot) {
          left++;
        }
        while (values[right] > pivot) {
          right--;
        }
        if (left <= right) {
          long moved = values[left];
          values[left++] = values[right];
          values[right--] = moved;
        }
      }
      first = rank > right ? left : first;
      last = rank < left ? right : last;
    }
  }
}
