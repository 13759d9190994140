package dev.dovetail.exec.operator.recursion;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * The latest round of a recursion. As a source it gives that round's rows, while as a sink it takes
 * those of the next. {@link #finish} makes the next round the latest, and frees the one before.
 */
public final class WorkingTable implements Source, Sink {
  private record Round(RowCollector collector, MemoryAccount memory) {}

  private final List<SqlType> types;
  private Operator admission;
  private final OperatorContext context;
  private final Counters unreported = new Counters();
  private Round latest;
  private Round next;

  /** Each round passes through {@code admission}, which for UNION drops the rows seen before. */
  public WorkingTable(List<SqlType> types, Operator admission, OperatorContext context) {
    this.admission = admission;
    this.types = types;
    this.context = context;
    latest = newRound();
    latest.collector().finish();
    next = newRound();
  }

  private Round newRound() {
    MemoryAccount memory = context.memory().temporary();
    return new Round(
        new RowCollector(
            types, new OperatorContext(context.settings(), context.workers(), memory, unreported)),
        memory);
  }

  /** Replaces the admission after the first round, which the new one is shown. */
  public void admitBy(Operator replacement) {
    admission = replacement;
    replacement.open(new Driver(), _ -> true).accept(rows());
  }

  public int rowCount() {
    return latest.collector().blocks().rowCount();
  }

  /** The latest round as one batch. */
  Rows rows() {
    return latest.collector().rows();
  }

  @Override
  public int morselCount() {
    return Math.ceilDiv(rowCount(), context.morselSize());
  }

  @Override
  public IntConsumer open(Driver driver, BatchConsumer out) {
    return morsel -> latest.collector().result().open(driver, out).accept(morsel);
  }

  @Override
  public BatchConsumer open(Driver driver) {
    return admission.open(driver, writerFor(driver));
  }

  /** A driver may outlive many rounds, and needs a new writer in each. */
  private BatchConsumer writerFor(Driver driver) {
    return new BatchConsumer() {
      private RowCollector opened = next.collector();
      private BatchConsumer writer = opened.open(driver);

      @Override
      public boolean accept(Batch batch) {
        if (!opened.equals(next.collector())) {
          opened = next.collector();
          writer = opened.open(driver);
        }
        return writer.accept(batch);
      }
    };
  }

  @Override
  public void finish() {
    next.collector().finish();
    latest.memory().close();
    latest = next;
    next = newRound();
  }
}
