package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/** The {@link Moments} of each group, which serve both variances and both deviations. */
final class Variance implements Accumulator {
  private final ArgumentReader reader;
  private final MemoryAccount memory;
  private double[] moments = {};

  Variance(ArgumentReader reader, MemoryAccount memory) {
    this.reader = reader;
    this.memory = memory;
  }

  @Override
  public void grow(int groups) {
    moments = memory.grow(moments, (long) groups * Moments.WIDTH);
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    Vector argument = reader.read(batch);
    for (int i = 0, count = batch.rowCount(); i < count; i++) {
      if (!argument.isNull(i)) {
        Moments.add(moments, groupOfRow[i] * Moments.WIDTH, argument.doubleAt(i));
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    double[] from = ((Variance) other).moments;
    for (int i = 0; i < count; i++) {
      Moments.merge(moments, ownGroups[i] * Moments.WIDTH, from, otherGroups[i] * Moments.WIDTH);
    }
  }

  @Override
  public void result(AggregateFunction function, int[] groups, int count, Vector out) {
    out.reset(count);
    for (int i = 0; i < count; i++) {
      Moments.write(function, moments, groups[i] * Moments.WIDTH, out, i, count);
    }
  }

  @Override
  public void clear(int groups) {
    Arrays.fill(moments, 0, groups * Moments.WIDTH, 0);
  }
}
