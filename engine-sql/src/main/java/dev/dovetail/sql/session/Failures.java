package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.pipeline.Workers;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Gives every way in which a statement can end badly the one form that callers handle. */
final class Failures {
  private Failures() {}

  static SqlException translate(Throwable failure) {
    return switch (failure) {
      case SqlException error -> error;
      case OutOfMemoryError error ->
          new SqlException(
              ErrorCode.OUT_OF_MEMORY,
              "the Java heap ran out before memory_limit was reached; raise -Xmx or lower memory_limit",
              error);
      case StackOverflowError error ->
          new SqlException(ErrorCode.TOO_COMPLEX, "the statement is nested too deeply", error);
      default ->
          new SqlException(
              ErrorCode.INTERNAL,
              "internal error, which is a bug in Dovetail: " + describe(failure),
              failure);
    };
  }

  private static String describe(Throwable bug) {
    return Arrays.stream(bug.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("dev.dovetail."))
        .findFirst()
        .map(frame -> bug + " in " + frame.getFileName() + ":" + frame.getLineNumber())
        .orElse(bug.toString());
  }

  static boolean isStackOverflow(Throwable failure) {
    return failure instanceof StackOverflowError
        || failure.getCause() instanceof StackOverflowError;
  }

  /** Runs work on a worker, whose stack is far deeper than that of most callers, and waits. */
  static <T> T onDeepStack(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, Workers::inBackground).join();
    } catch (CompletionException e) {
      throw translate(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /**
   * Runs repeatable work here, which is quick, and again on a deep stack if this one is too small.
   */
  static <T> T withEnoughStack(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      if (isStackOverflow(e)) {
        return onDeepStack(work);
      }
      throw translate(e);
    }
  }
}
