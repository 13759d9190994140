package dev.dovetail.exec.operator.project;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.PairedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.time.LocalDate;
import java.util.List;

/**
 * Gives a row for each value of each input row's series, in order. It holds no state, and the
 * input's columns leave as row numbers. A series of constants is a {@link SeriesTable} where it can
 * be.
 */
public final class SeriesOperator implements Operator {
  private final Series series;
  private final int[] arguments;
  private final int batchSize;

  public SeriesOperator(Series series, Layout input, OperatorContext context) {
    this.series = series;
    this.arguments = input.indexesOf(series.arguments());
    this.batchSize = context.batchSize();
  }

  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    return new Expander(out);
  }

  private final class Expander implements BatchConsumer {
    private final BatchConsumer out;
    private final Selection inputRows = new Selection();
    private final SelectedBatch repeated = new SelectedBatch();
    private final PairedBatch paired = new PairedBatch();
    private final Vector generated = new Vector();

    Expander(BatchConsumer out) {
      this.out = out;
    }

    @Override
    public boolean accept(Batch batch) {
      Vector starts = batch.column(arguments[0]);
      Vector stops = batch.column(arguments[1]);
      Vector steps = batch.column(arguments[2]);
      int[] rows = inputRows.writable(batchSize);
      long[] values = generated.reset(batchSize);
      int count = 0;
      for (int row = 0; row < batch.rowCount(); row++) {
        if (starts.isNull(row) || stops.isNull(row) || steps.isNull(row)) {
          continue;
        }
        long stop = stops.values()[row];
        long step = steps.values()[row];
        int months = monthsOf(steps, row);
        long value = starts.values()[row];
        while (value == stop ? series.inclusive() : (value < stop) == (step > 0)) {
          rows[count] = row;
          values[count++] = value;
          if (count == batchSize) {
            if (!emit(batch, count)) {
              return false;
            }
            count = 0;
          }
          long next = months == 0 ? value + step : afterMonths(value, months, step);
          if ((next > value) != (step > 0)) {
            // The sum has wrapped around, so the true value lies beyond any stop.
            break;
          }
          value = next;
        }
      }
      return count == 0 || emit(batch, count);
    }

    private boolean emit(Batch batch, int count) {
      return out.accept(
          paired.of(
              repeated.select(batch, inputRows.setCount(count)),
              new Rows(List.of(generated), count)));
    }
  }

  /** The months in a step. It refuses a step with which the series might never end. */
  private int monthsOf(Vector steps, int row) {
    long step = steps.values()[row];
    int months =
        series.step().type().equals(SqlType.INTERVAL) ? (int) (steps.highAt(row) >> 32) : 0;
    if (Integer.signum(months) * Long.signum(withoutMonths(step, months)) < 0) {
      throw invalidStep("mix months with days or hours of the other sign");
    }
    if (step == 0) {
      throw invalidStep("be zero");
    }
    return months;
  }

  private SqlException invalidStep(String fault) {
    return new SqlException(
        ErrorCode.INVALID_ARGUMENT, "the step of " + series.function() + " must not " + fault);
  }

  /** An interval's slot counts a month as 30 days. */
  private static long withoutMonths(long step, int months) {
    return step - months * 30L * Interval.MICROS_PER_DAY;
  }

  /**
   * As in PostgreSQL, each step starts from the value before: January 31, February 28, March 28.
   */
  private static long afterMonths(long time, int months, long step) {
    long day = Math.floorDiv(time, Interval.MICROS_PER_DAY);
    long days = LocalDate.ofEpochDay(day).plusMonths(months).toEpochDay() - day;
    return time + days * Interval.MICROS_PER_DAY + withoutMonths(step, months);
  }
}
