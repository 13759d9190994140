package dev.dovetail.exec.eval;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.memory.MemoryAccount;

/**
 * What an expression gets from the statement that it runs for. A batch is normally too small to
 * count or to interrupt. Text is the exception: one value may hold megabytes, or take a regular
 * expression many milliseconds.
 *
 * @param scratch pays for the text of a batch, once that is large
 */
public record EvalContext(Cancellation cancellation, MemoryAccount scratch) {
  /** For work that is known to be small, such as casting one parameter. */
  public static EvalContext unlimited() {
    return new EvalContext(new Cancellation(), MemoryAccount.unlimited());
  }
}
