package dev.dovetail.exec.accumulate;

import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.IntervalArithmetic;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums and averages of intervals, whose months, days and microseconds are added apart. */
final class IntervalSum implements Accumulator {
  private static final int MONTHS = 0;
  private static final int DAYS = 1;
  private static final int MICROS = 2;
  private static final int COUNT = 3;
  private static final int STRIDE = 4;

  private final ArgumentReader reader;
  private final MemoryAccount memory;
  private long[] cells = {};

  IntervalSum(Setup setup) {
    this.reader = setup.reader(0);
    this.memory = setup.memory();
  }

  @Override
  public void grow(int groups) {
    cells = memory.grow(cells, (long) STRIDE * groups);
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    Vector argument = reader.read(batch);
    for (int row = 0, count = batch.rowCount(); row < count; row++) {
      if (Boxing.get(argument, row, SqlType.INTERVAL) instanceof Interval term) {
        int at = STRIDE * groupOfRow[row];
        addTo(at + MONTHS, term.months());
        addTo(at + DAYS, term.days());
        addTo(at + MICROS, term.micros());
        cells[at + COUNT]++;
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    long[] from = ((IntervalSum) other).cells;
    for (int i = 0; i < count; i++) {
      for (int field = 0; field < STRIDE; field++) {
        addTo(STRIDE * ownGroups[i] + field, from[STRIDE * otherGroups[i] + field]);
      }
    }
  }

  private void addTo(int cell, long amount) {
    if (ExactSums.overflows(cells[cell], amount)) {
      throw ExactArithmetic.outOfRange(SqlType.INTERVAL);
    }
    cells[cell] += amount;
  }

  @Override
  public void clear(int groups) {
    Arrays.fill(cells, 0, STRIDE * groups, 0);
  }

  void write(boolean averages, int[] groups, int count, Vector out) {
    List<@Nullable Interval> results = new ArrayList<>();
    try {
      for (int i = 0; i < count; i++) {
        int at = STRIDE * groups[i];
        long terms = cells[at + COUNT];
        Interval sum =
            new Interval(
                Math.toIntExact(cells[at + MONTHS]),
                Math.toIntExact(cells[at + DAYS]),
                cells[at + MICROS]);
        results.add(
            terms == 0 ? null : averages ? IntervalArithmetic.scaled(sum, 1, (double) terms) : sum);
      }
    } catch (ArithmeticException e) {
      throw ExactArithmetic.outOfRange(SqlType.INTERVAL);
    }
    Boxing.fill(out, results, SqlType.INTERVAL);
  }
}
