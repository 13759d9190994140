package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;

/** BIT_AND, BIT_OR and BIT_XOR, which fold a group's integers with one bitwise operator. */
final class BitAggregation implements Accumulator {
  private final ArgumentReader reader;
  private final MemoryAccount memory;
  private final LongBinaryOperator operator;
  private long[] bits = {};
  private boolean[] present = {};

  static void define(AggregateRegistry registry) {
    define(registry, "bit_and", (a, b) -> a & b);
    define(registry, "bit_or", (a, b) -> a | b);
    define(registry, "bit_xor", (a, b) -> a ^ b);
  }

  private static void define(AggregateRegistry registry, String name, LongBinaryOperator operator) {
    registry
        .aggregate(name)
        .takes(AggregateFunction.Parameter.INTEGER)
        .accumulates(setup -> new BitAggregation(setup, operator), BitAggregation::result);
  }

  private BitAggregation(Setup setup, LongBinaryOperator operator) {
    this.reader = setup.reader(0);
    this.memory = setup.memory();
    this.operator = operator;
  }

  @Override
  public void grow(int groups) {
    bits = memory.grow(bits, groups);
    present = memory.grow(present, groups);
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    Vector argument = reader.read(batch);
    for (int row = 0, count = batch.rowCount(); row < count; row++) {
      if (!argument.isNull(row)) {
        fold(groupOfRow[row], argument.values()[row]);
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    BitAggregation from = (BitAggregation) other;
    for (int i = 0; i < count; i++) {
      if (from.present[otherGroups[i]]) {
        fold(ownGroups[i], from.bits[otherGroups[i]]);
      }
    }
  }

  private void fold(int group, long value) {
    bits[group] = present[group] ? operator.applyAsLong(bits[group], value) : value;
    present[group] = true;
  }

  private void result(int[] groups, int count, Vector out) {
    long[] results = out.reset(count);
    for (int i = 0; i < count; i++) {
      results[i] = bits[groups[i]];
      if (!present[groups[i]]) {
        out.writableNulls(count)[i] = true;
      }
    }
  }

  @Override
  public void clear(int groups) {
    Arrays.fill(present, 0, groups, false);
  }
}
