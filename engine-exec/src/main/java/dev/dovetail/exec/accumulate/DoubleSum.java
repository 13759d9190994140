package dev.dovetail.exec.accumulate;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.nio.ByteBuffer;

/** SUM and AVG of doubles, from their exact sum. The argument may also be partial sums of them. */
final class DoubleSum implements Accumulator {
  private final ArgumentReader reader;
  private final boolean counted;
  private final boolean ofPartials;
  private final DoubleTotals totals;
  private final Vector scratch = new Vector();

  /** If the terms are not {@code counted}, every group must get one. */
  DoubleSum(Setup setup, boolean counted) {
    this.reader = setup.reader(0);
    this.counted = counted;
    this.ofPartials = setup.shape(0).type().isText();
    this.totals = new DoubleTotals(1, counted, setup.memory());
  }

  @Override
  public void grow(int groups) {
    totals.grow(groups);
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    if (ofPartials) {
      addPartials(batch, groupOfRow);
    } else {
      totals.add(0, countAndRead(batch, groupOfRow), groupOfRow, batch.rowCount());
    }
  }

  @Override
  public void addToOneGroup(Batch batch, int[] zeros) {
    if (ofPartials) {
      addPartials(batch, zeros);
    } else {
      totals.addToOneGroup(countAndRead(batch, zeros), zeros, batch.rowCount());
    }
  }

  private void addPartials(Batch batch, int[] groupOfRow) {
    Vector partials = reader.read(batch);
    StringPool pool = partials.strings();
    for (int row = 0, count = batch.rowCount(); row < count; row++) {
      if (!partials.isNull(row)) {
        int code = (int) partials.values()[row];
        totals.addSerialized(
            groupOfRow[row],
            ByteBuffer.wrap(pool.bytes(code), pool.start(code), pool.length(code)));
      }
    }
  }

  /** Returns the bits of each row's term, which for a NULL are those of 0. */
  private long[] countAndRead(Batch batch, int[] groupOfRow) {
    int count = batch.rowCount();
    Vector argument = reader.read(batch);
    boolean[] nulls = argument.nulls();
    if (counted) {
      totals.count(nulls, groupOfRow, count);
    }
    return nulls == null
        ? argument.values()
        : SumKernels.zeroWhereNull(argument.values(), nulls, count, scratch.reset(count));
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    totals.merge(((DoubleSum) other).totals, otherGroups, ownGroups, count);
  }

  @Override
  public void clear(int groups) {
    totals.clear(groups);
  }

  void writePartials(int[] groups, int count, Vector out) {
    long[] codes = out.reset(count);
    StringPool pool = out.resetStrings();
    for (int i = 0; i < count; i++) {
      byte[] partial = totals.serialize(groups[i]);
      codes[i] = pool.add(partial, 0, partial.length);
    }
  }

  void writeSums(int[] groups, int count, Vector out) {
    write(false, groups, count, out);
  }

  void writeAverages(int[] groups, int count, Vector out) {
    write(true, groups, count, out);
  }

  private void write(boolean average, int[] groups, int count, Vector out) {
    long[] values = out.reset(count);
    Superaccumulator exact = new Superaccumulator(MemoryAccount.unlimited());
    for (int i = 0; i < count; i++) {
      if (counted && totals.countOf(groups[i]) == 0) {
        out.writableNulls(count)[i] = true;
      } else {
        values[i] =
            Double.doubleToRawLongBits(average ? average(groups[i], exact) : sum(groups[i], exact));
      }
    }
  }

  /** An infinity may come in as a term, but it is an error if one arises. */
  private double sum(int group, Superaccumulator exact) {
    double sum = totals.quickSum(group, 0);
    if (Double.isFinite(sum)) {
      return sum;
    }
    ScaledDouble rounded = load(group, exact).round();
    if (Double.isFinite(rounded.significand()) && Double.isInfinite(rounded.toDouble())) {
      throw ExactSums.outOfRange(SqlType.DOUBLE);
    }
    return rounded.toDouble();
  }

  /**
   * Divides the rounded sum together with what the rounding took from it, so that the average of
   * equal values is that value. Both depend on the exact sum alone, however it is held.
   */
  private double average(int group, Superaccumulator exact) {
    double sum = sum(group, exact);
    if (!Double.isFinite(sum)) {
      return sum;
    }
    double error = totals.quickError(group, 0);
    if (!Double.isFinite(error)) {
      load(group, exact).add(-sum, 0);
      error = exact.round().toDouble();
    }
    double rows = totals.countOf(group);
    double quotient = sum / rows;
    return quotient + (Math.fma(-quotient, rows, sum) + error) / rows;
  }

  private Superaccumulator load(int group, Superaccumulator exact) {
    exact.clear();
    totals.addTo(exact, group, 0);
    return exact;
  }
}
