package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/**
 * MIN or MAX of values that fit in a long, or of doubles. Each value is mapped to a long whose
 * maximum is wanted: inverting the bits reverses the order, which turns MIN into MAX.
 */
final class LongExtreme implements Accumulator {
  private final ArgumentReader reader;
  private final boolean nullable;
  private final boolean floating;
  private final long flip;
  private final MemoryAccount memory;
  private long[] best = {};

  /** Kept only for a nullable argument; otherwise every group has a value. */
  private boolean[] seen = {};

  private final Vector scratch = new Vector();

  LongExtreme(Setup setup, boolean maximum) {
    this.reader = setup.reader(0);
    this.nullable = setup.shape(0).nullable();
    this.floating = setup.shape(0).type().isFloating();
    this.flip = maximum ? 0 : -1;
    this.memory = setup.memory();
  }

  @Override
  public void grow(int groups) {
    int old = best.length;
    best = memory.grow(best, groups);
    Arrays.fill(best, old, best.length, Long.MIN_VALUE);
    seen = nullable ? memory.grow(seen, groups) : seen;
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    add(reader.read(batch), batch.rowCount(), groupOfRow);
  }

  private void add(Vector argument, int count, int[] groupOfRow) {
    long[] values = ordered(argument, count);
    if (!nullable) {
      raise(best, groupOfRow, values, flip, count);
      return;
    }
    boolean[] nulls = argument.nulls();
    for (int i = 0; i < count; i++) {
      if (nulls == null || !nulls[i]) {
        int group = groupOfRow[i];
        best[group] = Math.max(best[group], values[i] ^ flip);
        seen[group] = true;
      }
    }
  }

  @Override
  public void addToOneGroup(Batch batch, int[] zeros) {
    Vector argument = reader.read(batch);
    int count = batch.rowCount();
    if (argument.nulls() != null || count == 0) {
      add(argument, count, zeros);
      return;
    }
    best[0] = maximum(best[0], ordered(argument, count), flip, count);
    if (nullable) {
      seen[0] = true;
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    LongExtreme from = (LongExtreme) other;
    for (int i = 0; i < count; i++) {
      best[ownGroups[i]] = Math.max(best[ownGroups[i]], from.best[otherGroups[i]]);
    }
    for (int i = 0; nullable && i < count; i++) {
      seen[ownGroups[i]] |= from.seen[otherGroups[i]];
    }
  }

  void result(int[] groups, int count, Vector out) {
    long[] values = out.reset(count);
    for (int i = 0; i < count; i++) {
      long value = best[groups[i]] ^ flip;
      values[i] = floating ? mirrorNegative(value) : value;
    }
    for (int i = 0; nullable && i < count; i++) {
      if (!seen[groups[i]]) {
        out.writableNulls(count)[i] = true;
      }
    }
  }

  @Override
  public void clear(int groups) {
    Arrays.fill(best, 0, groups, Long.MIN_VALUE);
    Arrays.fill(seen, 0, nullable ? groups : 0, false);
  }

  private long[] ordered(Vector argument, int count) {
    if (!floating) {
      return argument.values();
    }
    long[] keys = scratch.reset(count);
    for (int i = 0; i < count; i++) {
      keys[i] = mirrorNegative(Double.doubleToLongBits(argument.doubleAt(i)));
    }
    return keys;
  }

  /** Makes the bits of doubles order as longs, and back. It keeps the sign of a zero. */
  static long mirrorNegative(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  private static void raise(long[] best, int[] groups, long[] values, long flip, int count) {
    for (int i = 0; i < count; i++) {
      best[groups[i]] = Math.max(best[groups[i]], values[i] ^ flip);
    }
  }

  private static long maximum(long start, long[] values, long flip, int count) {
    long max = start;
    for (int i = 0; i < count; i++) {
      max = Math.max(max, values[i] ^ flip);
    }
    return max;
  }
}
