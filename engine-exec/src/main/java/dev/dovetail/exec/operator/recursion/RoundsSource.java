package dev.dovetail.exec.operator.recursion;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.RowsBuilder;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The output of a recursion, round after round. A round runs only when the rows before it have been
 * read, so a LIMIT above ends a recursion that has no end of its own, and no more than two rounds
 * are held at once.
 *
 * <p>Small rounds are gathered into one batch, or the operators above would work a row at a time.
 * Their number doubles with each batch, so at most twice the rounds that were asked for are run.
 */
public final class RoundsSource implements Source {
  private final WorkingTable working;
  private final Runnable step;
  private final OperatorContext context;
  private final RowsBuilder gathered;
  private int mostGathered = 1;

  /**
   * The morsels are the gathered rows, and then the working table if it was too large to join them.
   */
  private Source small;

  private int largeMorsels;

  /** The error of a round that ran ahead. It is no error if the reader stops before that round. */
  private @Nullable SqlException failure;

  /**
   * @param working holds the first round
   * @param step replaces the working table's rows by those of the next round
   */
  public RoundsSource(
      WorkingTable working, List<SqlType> types, Runnable step, OperatorContext context) {
    this.working = working;
    this.step = step;
    this.context = context;
    gathered = new RowsBuilder(types, context.memory());
    small = new RowsSource(gathered.view(), context);
    largeMorsels = working.morselCount();
  }

  @Override
  public int morselCount() {
    return small.morselCount() + largeMorsels;
  }

  @Override
  public IntConsumer open(Driver driver, BatchConsumer out) {
    IntConsumer large = working.open(driver, out);
    return morsel -> {
      if (morsel < small.morselCount()) {
        small.open(driver, out).accept(morsel);
      } else {
        large.accept(morsel - small.morselCount());
      }
    };
  }

  @Override
  public boolean refill() {
    if (failure != null) {
      throw failure;
    }
    gathered.clear();
    largeMorsels = 0;
    try {
      runRounds();
    } catch (SqlException e) {
      failure = e;
    }
    mostGathered = Math.min(2 * mostGathered, context.batchSize());
    small = new RowsSource(gathered.view(), context);
    return failure != null || morselCount() > 0;
  }

  private void runRounds() {
    while (working.rowCount() > 0 && gathered.rowCount() < mostGathered) {
      context.checkCancelled();
      step.run();
      if (working.rowCount() >= context.batchSize()) {
        largeMorsels = working.morselCount();
        return;
      }
      if (working.rowCount() > 0) {
        gathered.append(working.rows());
      }
    }
  }
}
