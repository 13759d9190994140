package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.kernel.Prefetch;
import dev.dovetail.exec.memory.MemoryAccount;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums of doubles for each group, kept exactly. Ordinary addition rounds at each step, so its
 * result depends on the order of the rows and on how threads divide them. An exact sum does not,
 * and is rounded once, when it is read.
 *
 * <p>A sum is two doubles: {@code high} is the ordinary sum, and {@code low} the sum of its
 * rounding errors, each of which is itself a double that six additions find (Knuth's TwoSum). The
 * pair holds about 106 bits, which is enough for most data. Whatever it cannot hold exactly, such
 * as an infinity or a term far smaller than the rest, goes to a {@link Superaccumulator} that the
 * sum then gets as its remainder.
 *
 * <pre>
 *   cells:  | high low high low count | high low high low count | ...
 *                    group 0                   group 1
 * </pre>
 */
final class DoubleTotals {
  private static final int REFERENCE_BYTES = 8;

  private final int sums;
  private final boolean counted;
  private final int stride;
  private final MemoryAccount memory;
  private double[] cells = {};

  /** By group and sum; allocated when the first is needed. */
  private volatile @Nullable Superaccumulator @Nullable [] remainders;

  private MemoryAccount remainderMemory;

  /** For each sum, the bits of a double that no term in any group is below in size, except 0. */
  private final long[] smallest;

  /** Each group gets {@code sums} sums, and if {@code counted}, a number of rows. */
  DoubleTotals(int sums, boolean counted, MemoryAccount memory) {
    this.sums = sums;
    this.counted = counted;
    this.stride = 2 * sums + (counted ? 1 : 0);
    this.memory = memory;
    this.smallest = new long[sums];
    Arrays.fill(smallest, Long.MAX_VALUE);
    this.remainderMemory = memory.temporary();
  }

  void grow(int groups) {
    cells = memory.grow(cells, (long) groups * stride);
    @Nullable Superaccumulator[] old = remainders;
    if (old != null && old.length < capacity()) {
      remainderMemory.reserve((long) REFERENCE_BYTES * (capacity() - old.length));
      remainders = Arrays.copyOf(old, capacity());
    }
  }

  void clear(int groups) {
    Arrays.fill(cells, 0, groups * stride, 0);
    remainders = null;
    remainderMemory.close();
    remainderMemory = memory.temporary();
  }

  /** Adds each row's term, given by its bits, to one of the sums of the row's group. */
  void add(int sum, long[] terms, int[] groupOfRow, int count) {
    noteSmallest(sum, terms, count);
    Prefetch.of(cells, stride, 2 * sum + 1, groupOfRow, count);
    for (int row = addWhileExact(sum, terms, groupOfRow, 0, count);
        row < count;
        row = addWhileExact(sum, terms, groupOfRow, row + 1, count)) {
      addInexact(groupOfRow[row], sum, Double.longBitsToDouble(terms[row]));
    }
  }

  private void noteSmallest(int sum, long[] terms, int count) {
    long least = smallest[sum];
    for (int row = 0; row < count; row++) {
      // Without their signs, the bits of doubles order as longs. Taking one off puts zero last.
      least = Math.min(least, (terms[row] - 1) & Long.MAX_VALUE);
    }
    smallest[sum] = least;
  }

  /**
   * Adds every term to the first sum of group 0. It does what {@link #tryAdd} does, but in
   * registers, and stores nothing unless the whole batch was exact.
   */
  void addToOneGroup(long[] terms, int[] zeros, int count) {
    noteSmallest(0, terms, count);
    double safe = Double.longBitsToDouble(smallest[0]);
    double high = 0;
    double low = 0;
    for (int row = 0; row < count; row++) {
      double term = Double.longBitsToDouble(terms[row]);
      double newHigh = high + term;
      double error = roundingError(high, term, newHigh);
      double newLow = low + error;
      if (!isExactSum(low, error, newLow, safe)) {
        add(0, terms, zeros, count);
        return;
      }
      high = newHigh;
      low = newLow;
    }
    addTerm(0, 0, high);
    addTerm(0, 0, low);
  }

  /** Returns the first row that it could not add. A loop without calls compiles to better code. */
  private int addWhileExact(int sum, long[] terms, int[] groupOfRow, int from, int count) {
    double[] pairs = cells;
    int width = stride;
    double safe = Double.longBitsToDouble(smallest[sum]);
    for (int row = from; row < count; row++) {
      if (!tryAdd(
          pairs, groupOfRow[row] * width + 2 * sum, Double.longBitsToDouble(terms[row]), safe)) {
        return row;
      }
    }
    return count;
  }

  /** Adds the term to the pair at this index, unless the pair could not hold the exact result. */
  private static boolean tryAdd(double[] pairs, int at, double term, double safe) {
    double high = pairs[at];
    double low = pairs[at + 1];
    double newHigh = high + term;
    double error = roundingError(high, term, newHigh);
    double newLow = low + error;
    if (!isExactSum(low, error, newLow, safe)) {
      return false;
    }
    pairs[at] = newHigh;
    pairs[at + 1] = newLow;
    return true;
  }

  /**
   * Whether {@code sum} is {@code a + b} unrounded. All terms and errors are multiples of the last
   * place of the smallest term, so any result below that term, {@code safe}, fits in a double.
   * Otherwise, taking away the larger operand is exact, and so reveals a rounding or a NaN.
   */
  private static boolean isExactSum(double a, double b, double sum, double safe) {
    return Math.abs(sum) < safe || (sum - a == b && sum - b == a);
  }

  /** What {@code sum}, which is {@code a + b} as a double, lacks. NaN if the sum is not finite. */
  static double roundingError(double a, double b, double sum) {
    double partOfB = sum - a;
    return (a - (sum - partOfB)) + (b - partOfB);
  }

  /** Emptying {@code low} makes room for the fine digits of this term and of those to come. */
  private void addInexact(int group, int sum, double term) {
    int at = group * stride + 2 * sum;
    Superaccumulator remainder = remainder(group, sum);
    remainder.add(cells[at + 1], 0);
    cells[at + 1] = 0;
    if (!tryAdd(cells, at, term, 0)) {
      remainder.add(term, 0);
    }
  }

  /** Counts the rows that are not NULL. */
  void count(boolean @Nullable [] nulls, int[] groupOfRow, int count) {
    double[] counts = cells;
    int width = stride;
    for (int row = 0; row < count; row++) {
      counts[groupOfRow[row] * width + width - 1] += nulls != null && nulls[row] ? 0 : 1;
    }
  }

  void addCount(int group, long rows) {
    cells[group * stride + stride - 1] += (double) rows;
  }

  double countOf(int group) {
    return cells[group * stride + stride - 1];
  }

  void merge(DoubleTotals other, int[] otherGroups, int[] ownGroups, int count) {
    // Threads that merge at once may race here, but no rows are added after such merges.
    Arrays.setAll(smallest, sum -> Math.min(smallest[sum], other.smallest[sum]));
    Prefetch.of(other.cells, stride, 0, otherGroups, count);
    Prefetch.of(cells, stride, 0, ownGroups, count);
    for (int i = 0; i < count; i++) {
      int group = ownGroups[i];
      int source = otherGroups[i] * stride;
      for (int sum = 0; sum < sums; sum++) {
        addTerm(group, sum, other.cells[source + 2 * sum]);
        addTerm(group, sum, other.cells[source + 2 * sum + 1]);
        Superaccumulator remainder = other.remainderIfAny(otherGroups[i], sum);
        if (remainder != null) {
          remainder(group, sum).add(remainder);
        }
      }
      if (counted) {
        cells[group * stride + stride - 1] += other.countOf(otherGroups[i]);
      }
    }
  }

  /** The count and first sum of a group: its count, high and low, then any remainder. */
  byte[] serialize(int group) {
    Superaccumulator remainder = remainderIfAny(group, 0);
    ByteBuffer bytes =
        ByteBuffer.allocate(
            3 * Double.BYTES + (remainder == null ? 0 : remainder.serializedSize()));
    bytes
        .putDouble(countOf(group))
        .putDouble(cells[group * stride])
        .putDouble(cells[group * stride + 1]);
    if (remainder != null) {
      remainder.serialize(bytes);
    }
    return bytes.array();
  }

  void addSerialized(int group, ByteBuffer bytes) {
    smallest[0] = 0;
    cells[group * stride + stride - 1] += bytes.getDouble();
    addTerm(group, 0, bytes.getDouble());
    addTerm(group, 0, bytes.getDouble());
    if (bytes.hasRemaining()) {
      remainder(group, 0).addSerialized(bytes);
    }
  }

  /** Adds a term that may have finer digits than any so far. */
  void addLoneTerm(int group, int sum, double term) {
    smallest[sum] = 0;
    addTerm(group, sum, term);
  }

  private void addTerm(int group, int sum, double term) {
    if (!tryAdd(cells, group * stride + 2 * sum, term, 0)) {
      addInexact(group, sum, term);
    }
  }

  /** The double nearest to a sum; NaN or an infinity if only {@link #addTo} can tell. */
  double quickSum(int group, int sum) {
    int at = group * stride + 2 * sum;
    return remainderIfAny(group, sum) == null ? cells[at] + cells[at + 1] : Double.NaN;
  }

  /** What {@link #quickSum} lacks of the exact sum; NaN if only {@link #addTo} can tell. */
  double quickError(int group, int sum) {
    int at = group * stride + 2 * sum;
    return roundingError(cells[at], cells[at + 1], quickSum(group, sum));
  }

  void addTo(Superaccumulator total, int group, int sum) {
    total.add(cells[group * stride + 2 * sum], 0);
    total.add(cells[group * stride + 2 * sum + 1], 0);
    Superaccumulator remainder = remainderIfAny(group, sum);
    if (remainder != null) {
      total.add(remainder);
    }
  }

  /** The sum's remainder, which takes any term. */
  Superaccumulator remainder(int group, int sum) {
    @Nullable Superaccumulator[] all = remainders;
    all = all == null ? allocateRemainders() : all;
    Superaccumulator remainder = all[group * sums + sum];
    if (remainder == null) {
      remainder = new Superaccumulator(remainderMemory);
      all[group * sums + sum] = remainder;
    }
    return remainder;
  }

  private @Nullable Superaccumulator remainderIfAny(int group, int sum) {
    @Nullable Superaccumulator[] all = remainders;
    return all == null ? null : all[group * sums + sum];
  }

  /** Synchronized because threads that merge at the same time may race to allocate. */
  private synchronized @Nullable Superaccumulator[] allocateRemainders() {
    @Nullable Superaccumulator[] all = remainders;
    if (all == null) {
      remainderMemory.reserve((long) REFERENCE_BYTES * capacity());
      all = new Superaccumulator[capacity()];
      remainders = all;
    }
    return all;
  }

  private int capacity() {
    return cells.length / stride * sums;
  }
}
