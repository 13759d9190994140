package dev.dovetail.exec.order;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.task.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Sorts entries by their key bits, most significant digit first. One pass splits a large range into
 * buckets that fit in the cache, the next leaves about one entry per bucket, and an insertion sort
 * finishes. The digit is taken from the range's own minimum and maximum, so bits that do not vary
 * cost nothing.
 *
 * <p>Entries with equal keys arrive in ascending order and stay so, which leaves the longs fully
 * sorted. An instance belongs to one thread.
 */
final class RadixSort {
  private static final int INSERTION_LIMIT = 32;
  private static final int IN_CACHE_ROWS = 1 << 15;
  private static final int IN_CACHE_BITS = 14;

  /** Few enough buckets that the cache holds the line being filled in each. */
  private static final int OUT_OF_CACHE_BITS = 10;

  private final long[] entries;
  private final long[] scratch;
  private final int rowBits;
  private final Cancellation cancellation;
  private final List<int[]> bucketsOfLevel = new ArrayList<>();
  private long min;
  private long max;

  RadixSort(long[] entries, long[] scratch, int rowBits, Cancellation cancellation) {
    this.entries = entries;
    this.scratch = scratch;
    this.rowBits = rowBits;
    this.cancellation = cancellation;
  }

  void sort(int from, int to) {
    sort(from, to, 0);
  }

  /** Splits a range on all threads, then shares out its buckets. */
  void sortInParallel(int from, int to, Workers workers) {
    int parts = 4 * workers.threads();
    int[] bounds = new int[parts + 1];
    Arrays.setAll(bounds, part -> from + (int) ((long) (to - from) * part / parts));
    AtomicBoolean sorted = new AtomicBoolean(true);
    workers.forEach(
        parts,
        part -> {
          if (sorted.get() && !isSorted(Math.max(from, bounds[part] - 1), bounds[part + 1])) {
            sorted.set(false);
          }
        });
    if (sorted.get()) {
      return;
    }
    long[] extremes = new long[2 * parts];
    workers.forEach(
        parts,
        part -> {
          RadixSort own = copy();
          own.findExtremes(bounds[part], bounds[part + 1]);
          extremes[2 * part] = bounds[part] == bounds[part + 1] ? entries[from] : own.min;
          extremes[2 * part + 1] = bounds[part] == bounds[part + 1] ? entries[from] : own.max;
        });
    Arrays.sort(extremes);
    int shift = digitShift(extremes[0], extremes[2 * parts - 1], OUT_OF_CACHE_BITS);
    long base = extremes[0] >> shift;
    int buckets = (int) ((extremes[2 * parts - 1] >> shift) - base) + 1;
    int[][] cursors = new int[parts][buckets];
    workers.forEach(
        parts, part -> count(entries, bounds[part], bounds[part + 1], shift, base, cursors[part]));
    int[] starts = startsOfBuckets(cursors, from);
    workers.forEach(
        parts,
        part ->
            scatter(entries, bounds[part], bounds[part + 1], shift, base, cursors[part], scratch));

    int oversized = Math.max(IN_CACHE_ROWS, (to - from) / parts);
    workers.forEach(
        buckets,
        thread -> {
          RadixSort own = copy();
          return bucket -> {
            int size = starts[bucket + 1] - starts[bucket];
            System.arraycopy(scratch, starts[bucket], entries, starts[bucket], size);
            if (size <= oversized && shift > rowBits) {
              own.sort(starts[bucket], starts[bucket + 1]);
            }
          };
        },
        () -> false);
    for (int bucket = 0; bucket < buckets && shift > rowBits; bucket++) {
      if (starts[bucket + 1] - starts[bucket] > oversized) {
        sortInParallel(starts[bucket], starts[bucket + 1], workers);
      }
    }
  }

  private void sort(int from, int to, int level) {
    int size = to - from;
    if (size <= INSERTION_LIMIT) {
      insertionSort(entries, from, to);
      return;
    }
    if (isSorted(from, to)) {
      return;
    }
    cancellation.check();
    findExtremes(from, to);
    int digitBits =
        size > IN_CACHE_ROWS
            ? OUT_OF_CACHE_BITS
            : Math.min(IN_CACHE_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(size));
    int shift = digitShift(min, max, digitBits);
    long base = min >> shift;
    int buckets = (int) ((max >> shift) - base) + 1;
    int[] cursors = zeroedBuckets(level, buckets);
    count(entries, from, to, shift, base, cursors);
    int largest = countsToStarts(cursors, buckets, from);
    scatter(entries, from, to, shift, base, cursors, scratch);
    System.arraycopy(scratch, from, entries, from, size);
    if (shift == rowBits) {
      return;
    }
    for (int bucket = 0, start = from;
        largest > INSERTION_LIMIT && bucket < buckets;
        start = cursors[bucket++]) {
      if (cursors[bucket] - start > INSERTION_LIMIT) {
        sort(start, cursors[bucket], level + 1);
      }
    }
    insertionSort(entries, from, to);
  }

  private RadixSort copy() {
    return new RadixSort(entries, scratch, rowBits, cancellation);
  }

  private int digitShift(long least, long greatest, int digitBits) {
    return Math.max(rowBits, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - digitBits);
  }

  private int[] zeroedBuckets(int level, int buckets) {
    if (level == bucketsOfLevel.size()) {
      bucketsOfLevel.add(new int[buckets]);
    } else if (bucketsOfLevel.get(level).length < buckets) {
      bucketsOfLevel.set(level, new int[2 * buckets]);
    } else {
      Arrays.fill(bucketsOfLevel.get(level), 0, buckets, 0);
    }
    return bucketsOfLevel.get(level);
  }

  private boolean isSorted(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (entries[i - 1] > entries[i]) {
        return false;
      }
    }
    return true;
  }

  private void findExtremes(int from, int to) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, entries[i]);
      greatest = Math.max(greatest, entries[i]);
    }
    min = least;
    max = greatest;
  }

  private static void count(long[] entries, int from, int to, int shift, long base, int[] counts) {
    for (int i = from; i < to; i++) {
      counts[(int) ((entries[i] >> shift) - base)]++;
    }
  }

  /** Returns the largest count. */
  private static int countsToStarts(int[] counts, int buckets, int from) {
    int largest = 0;
    for (int bucket = 0, next = from; bucket < buckets; bucket++) {
      int count = counts[bucket];
      counts[bucket] = next;
      next += count;
      largest = Math.max(largest, count);
    }
    return largest;
  }

  /** Turns each part's counts into the places where it writes, and returns the buckets' bounds. */
  private static int[] startsOfBuckets(int[][] countsOfPart, int from) {
    int[] starts = new int[countsOfPart[0].length + 1];
    int next = from;
    starts[0] = from;
    for (int bucket = 0; bucket < starts.length - 1; bucket++) {
      for (int[] counts : countsOfPart) {
        int count = counts[bucket];
        counts[bucket] = next;
        next += count;
      }
      starts[bucket + 1] = next;
    }
    return starts;
  }

  private static void scatter(
      long[] entries, int from, int to, int shift, long base, int[] cursors, long[] target) {
    for (int i = from; i < to; i++) {
      long entry = entries[i];
      target[cursors[(int) ((entry >> shift) - base)]++] = entry;
    }
  }

  private static void insertionSort(long[] entries, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long entry = entries[i];
      int at = i;
      while (at > from && entries[at - 1] > entry) {
        entries[at] = entries[at - 1];
        at--;
      }
      entries[at] = entry;
    }
  }
}
