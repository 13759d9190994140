package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For each group, the number of rows, the sum of each argument and the sum of the products of each
 * two arguments. Variances and correlations follow from these. A row is skipped if any argument is
 * NULL.
 *
 * <p>Textbooks warn against {@code n * sum(x * x) - sum(x) * sum(x)}, because the subtraction
 * leaves only rounding errors when the values are large and close together. Here nothing is rounded
 * until after the subtraction. Unlike Welford's method, the result is then the same in any row
 * order.
 */
final class Moments implements Accumulator {
  /** A product at least this large has a rounding error that a double holds exactly. */
  private static final double LEAST_SAFE_PRODUCT = 0x1p-900;

  /** From so many rows for each group on, {@link FixedPointMoments} repays moving its limbs. */
  private static final int MANY_ROWS_PER_GROUP = 16;

  /** A function of one group's moments, which is null for NULL. */
  interface Statistic {
    @Nullable ScaledDouble of(Group group);
  }

  private final ArgumentReader[] readers;
  private final DoubleTotals totals;
  private final boolean fastPaths;
  private final Vector skipped = new Vector();
  private final Vector[] terms;
  private final Vector products = new Vector();
  private final Vector productErrors = new Vector();

  private final FixedPointMoments fixedPoint;
  private final Vector[] arguments;
  private final Selection misfits = new Selection();
  private int groupCount;
  private long rowsSinceClear;

  Moments(Setup setup) {
    int arguments = setup.call().arguments().size();

    this.readers =
        IntStream.range(0, arguments).mapToObj(setup::reader).toArray(ArgumentReader[]::new);
    this.fastPaths = setup.context().settings().fastPaths();
    this.terms = Stream.generate(Vector::new).limit(arguments).toArray(Vector[]::new);
    this.totals = new DoubleTotals(productSum(arguments, 0), true, setup.memory());
    this.fixedPoint = new FixedPointMoments(arguments, totals, setup.memory());
    this.arguments = terms.clone();
  }

  /**
   * Which of a group's sums has the rounded products of arguments {@code a >= b}. The next has
   * their rounding errors, and the first few are the arguments' own.
   */
  private int productSum(int a, int b) {
    return productSum(readers.length, a, b);
  }

  static int productSum(int arguments, int a, int b) {
    return arguments + a * (a + 1) + 2 * b;
  }

  @Override
  public void grow(int groups) {
    totals.grow(groups);
    groupCount = groups;
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    int count = batch.rowCount();
    skipped.reset(count);
    for (int a = 0; a < readers.length; a++) {
      arguments[a] = readers[a].read(batch);
      skipped.addNullsOf(arguments[a], count);
    }
    rowsSinceClear += count;
    if (!fastPaths || rowsSinceClear < (long) MANY_ROWS_PER_GROUP * groupCount) {
      for (int a = 0; a < readers.length; a++) {
        terms[a].slice(arguments[a], 0, count);
      }
      addTerms(skipped.nulls(), groupOfRow, count);
      return;
    }
    fixedPoint.add(arguments, skipped.nulls(), groupOfRow, count, groupCount, misfits);
    int[] rows = misfits.rows();
    for (int a = 0; a < readers.length; a++) {
      terms[a].gather(arguments[a], rows, misfits.count());
      for (int i = 0; i < misfits.count(); i++) {
        fixedPoint.widenFor(a, terms[a].doubleAt(i));
      }
    }
    // The list of rows becomes that of their groups.
    for (int i = 0; i < misfits.count(); i++) {
      rows[i] = groupOfRow[rows[i]];
    }
    addTerms(null, rows, misfits.count());
  }

  /** The general path, which takes any doubles. */
  private void addTerms(boolean @Nullable [] nulls, int[] groupOfRow, int count) {
    totals.count(nulls, groupOfRow, count);
    for (int a = 0; a < readers.length; a++) {
      long[] values = terms[a].values();
      if (nulls != null) {
        SumKernels.zeroWhereNull(values, nulls, count, values);
      }
      totals.add(a, values, groupOfRow, count);
      for (int b = 0; b <= a; b++) {
        addProducts(productSum(a, b), terms[a], terms[b], groupOfRow, count);
      }
    }
  }

  private void addProducts(int sum, Vector left, Vector right, int[] groupOfRow, int count) {
    long[] rounded = products.reset(count);
    long[] errors = productErrors.reset(count);
    for (int row = 0; row < count; row++) {
      double x = left.doubleAt(row);
      double y = right.doubleAt(row);
      double product = x * y;
      double size = Math.abs(product);
      if ((size >= LEAST_SAFE_PRODUCT && size <= Double.MAX_VALUE) || x == 0 || y == 0) {
        rounded[row] = Double.doubleToRawLongBits(product);
        errors[row] = Double.doubleToRawLongBits(Math.fma(x, y, -product));
      } else {
        rounded[row] = 0;
        errors[row] = 0;
        addExtremeProduct(totals.remainder(groupOfRow[row], sum), x, y);
      }
    }
    totals.add(sum, rounded, groupOfRow, count);
    totals.add(sum + 1, errors, groupOfRow, count);
  }

  /** Scales both factors to about 1, where their product can neither overflow nor underflow. */
  private static void addExtremeProduct(Superaccumulator total, double x, double y) {
    double left = Math.scalb(x, -Math.getExponent(x));
    double right = Math.scalb(y, -Math.getExponent(y));
    int scale = Math.getExponent(x) + Math.getExponent(y);
    total.add(left * right, scale);
    total.add(Math.fma(left, right, -(left * right)), scale);
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    // Other threads may be merging too, so neither side can be left to settle later.
    fixedPoint.settle();
    ((Moments) other).fixedPoint.settle();
    totals.merge(((Moments) other).totals, otherGroups, ownGroups, count);
  }

  @Override
  public void clear(int groups) {
    fixedPoint.settle();
    rowsSinceClear = 0;
    totals.clear(groups);
  }

  void write(Statistic statistic, int[] groups, int count, Vector out) {
    fixedPoint.settle();
    long[] values = out.reset(count);
    Group group = new Group();
    for (int i = 0; i < count; i++) {
      group.id = groups[i];
      ScaledDouble value = statistic.of(group);
      if (value == null) {
        out.writableNulls(count)[i] = true;
      } else {
        values[i] = Double.doubleToLongBits(value.toDouble());
      }
    }
  }

  void writeCounts(int[] groups, int count, Vector out) {
    fixedPoint.settle();
    long[] counts = out.reset(count);
    for (int i = 0; i < count; i++) {
      counts[i] = (long) totals.countOf(groups[i]);
    }
  }

  /** One thread's view of one group at a time. */
  final class Group {
    private final MemoryAccount scratch = MemoryAccount.unlimited();
    private final Superaccumulator left = new Superaccumulator(scratch);
    private final Superaccumulator right = new Superaccumulator(scratch);
    private final Superaccumulator difference = new Superaccumulator(scratch);
    private int id;

    double count() {
      return totals.countOf(id);
    }

    ScaledDouble mean(int argument) {
      return load(left, argument, 1).round().dividedBy(count());
    }

    /**
     * {@code sum(y) * sum(x * x) - sum(x) * sum(x * y)} for arguments {@code x >= y}, rounded once,
     * so that a line through the origin has an intercept of exactly 0.
     */
    ScaledDouble interceptNumerator(int x, int y) {
      difference.clear();
      difference.addProduct(1, load(left, y, 1), load(right, productSum(x, x), 2));
      difference.addProduct(-1, load(left, x, 1), load(right, productSum(x, y), 2));
      return difference.round();
    }

    /**
     * {@code n * sum(x * y) - sum(x) * sum(y)} for arguments {@code a >= b}, rounded once. That is
     * n squared times their covariance, or NaN if a value was not finite.
     */
    ScaledDouble comoment(int a, int b) {
      double quick = fastPaths ? quickComoment(a, b) : Double.NaN;
      if (!Double.isFinite(quick)) {
        return exactComoment(a, b);
      }
      int exponent = Math.getExponent(quick);
      return new ScaledDouble(Math.scalb(quick, -exponent), exponent);
    }

    /**
     * Fast path: computes with pairs of doubles, and bounds the error. If both ends of that bound
     * round to the same double, so does the exact value. Otherwise the result is NaN.
     */
    private double quickComoment(int a, int b) {
      double n = count();
      double x = totals.quickSum(id, a);
      double y = totals.quickSum(id, b);
      double xy = totals.quickSum(id, productSum(a, b));
      double errorsOfProducts = n * totals.quickSum(id, productSum(a, b) + 1);
      double minuend = n * xy;
      double subtrahend = x * y;
      double head = minuend - subtrahend;
      double tail =
          DoubleTotals.roundingError(minuend, -subtrahend, head)
              + (Math.fma(n, xy, -minuend) + n * totals.quickError(id, productSum(a, b)))
              - (Math.fma(x, y, -subtrahend)
                  + x * totals.quickError(id, b)
                  + y * totals.quickError(id, a))
              + errorsOfProducts;
      // The tail's terms are 2^-53 of these sizes, and its dozen roundings 2^-53 of that again.
      double size = Math.abs(minuend) + Math.abs(subtrahend);
      double bound = 0x1p-98 * size + 0x1p-48 * Math.abs(errorsOfProducts);
      double lower = head + (tail - bound);
      return size >= LEAST_SAFE_PRODUCT && lower == head + (tail + bound) ? lower : Double.NaN;
    }

    private ScaledDouble exactComoment(int a, int b) {
      difference.clear();
      left.clear();
      left.add(count(), 0);
      difference.addProduct(1, left, load(right, productSum(a, b), 2));
      difference.addProduct(-1, load(left, a, 1), load(right, b, 1));
      return difference.round();
    }

    /** Makes the target the total of some consecutive sums of the group. */
    private Superaccumulator load(Superaccumulator target, int firstSum, int sums) {
      target.clear();
      for (int sum = firstSum; sum < firstSum + sums; sum++) {
        totals.addTo(target, id, sum);
      }
      return target;
    }
  }
}
