package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.ExactSums;
import dev.dovetail.exec.vector.Vector;

/**
 * COUNT, and SUM and AVG of exact numbers: rows are added as they enter the frame and subtracted as
 * they leave.
 */
final class SlidingSum {
  private final Vector argument;
  private final SqlType resultType;
  private long low;
  private long carry;
  private int terms;

  private SlidingSum(Vector argument, SqlType resultType) {
    this.argument = argument;
    this.resultType = resultType;
  }

  static Vector count(Partitions partitions, Frames frames, Vector argument) {
    Vector out = partitions.newVector();
    long[] counts = out.values();
    for (int row = 0; row < partitions.size(); row++) {
      counts[row] = frames.end(row) - frames.start(row);
    }
    if (argument.nulls() != null) {
      int[] nullsBefore = partitions.memory().newInts(partitions.size() + 1L);
      for (int row = 0; row < partitions.size(); row++) {
        nullsBefore[row + 1] = nullsBefore[row] + (argument.isNull(row) ? 1 : 0);
      }
      for (int row = 0; row < partitions.size(); row++) {
        counts[row] -= nullsBefore[frames.end(row)] - nullsBefore[frames.start(row)];
      }
    }
    return out;
  }

  static Vector sum(
      Partitions partitions,
      Frames frames,
      Vector argument,
      SqlType type,
      AggregateFunction function) {
    SlidingSum sum = new SlidingSum(argument, AggregateFunction.SUM.resultType(type));
    Vector out = partitions.newVector();
    long[] values = out.values();

    int start = 0;
    int end = 0;
    for (int row = 0; row < partitions.size(); row++) {
      if (frames.start(row) >= end || frames.stepsBack(row)) {
        sum.clear();
        start = frames.start(row);
        end = start;
      }
      for (; start < frames.start(row); start++) {
        sum.subtract(start);
      }
      for (; end < frames.end(row); end++) {
        sum.add(end);
      }
      if (sum.terms == 0) {
        out.writableNulls(partitions.size())[row] = true;
      } else if (function == AggregateFunction.AVG) {
        values[row] =
            Double.doubleToRawLongBits(
                ExactSums.average(sum.low, sum.carry, type.scale(), sum.terms));
      } else {
        values[row] = sum.low;
        ExactSums.widen(out, row, partitions.size(), sum.carry, sum.resultType);
      }
    }
    return out;
  }

  private void clear() {
    low = 0;
    carry = 0;
    terms = 0;
  }

  private void add(int row) {
    if (!argument.isNull(row)) {
      long value = argument.values()[row];
      addCarry(
          ExactSums.carryOf(argument, row)
              + (ExactSums.overflows(low, value) ? Long.signum(value) : 0));
      low += value;
      terms++;
    }
  }

  /** Undoes an addition, which overflowed exactly if adding the value back would. */
  private void subtract(int row) {
    if (!argument.isNull(row)) {
      long value = argument.values()[row];
      low -= value;
      addCarry(
          -ExactSums.carryOf(argument, row)
              - (ExactSums.overflows(low, value) ? Long.signum(value) : 0));
      terms--;
    }
  }

  private void addCarry(long amount) {
    if (ExactSums.overflows(carry, amount)) {
      throw ExactSums.outOfRange(resultType);
    }
    carry += amount;
  }
}
