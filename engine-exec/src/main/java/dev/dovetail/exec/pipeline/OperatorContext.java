package dev.dovetail.exec.pipeline;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Layout;

/**
 * What one operator gets from its query: settings, threads, its memory account and its counters.
 *
 * @param scratch pays for the text of single batches, and is emptied when a pipeline ends
 */
public record OperatorContext(
    Settings settings,
    Workers workers,
    MemoryAccount memory,
    MemoryAccount scratch,
    Counters counters) {

  /** For work whose scratch space is held as long as its other memory. */
  public OperatorContext(
      Settings settings, Workers workers, MemoryAccount memory, Counters counters) {
    this(settings, workers, memory, memory, counters);
  }

  /** A context outside any query, with no memory limit. */
  public static OperatorContext standalone(Settings settings) {
    return new OperatorContext(
        settings,
        new Workers(settings.threads(), new Cancellation()),
        MemoryAccount.unlimited(),
        new Counters());
  }

  public EvalContext forExpressions() {
    return new EvalContext(workers.cancellation(), scratch);
  }

  public ExprCompiler compiler(Layout input) {
    return new ExprCompiler(input, settings, forExpressions());
  }

  public int batchSize() {
    return settings.batchSize();
  }

  /** Rows per morsel of materialized data. */
  public int morselSize() {
    return morselSize(settings);
  }

  public static int morselSize(Settings settings) {
    return 8 * settings.batchSize();
  }

  /** For loops that may run long without passing a batch on. */
  public void checkCancelled() {
    workers.cancellation().check();
  }
}
