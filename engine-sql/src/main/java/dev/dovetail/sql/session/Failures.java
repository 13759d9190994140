package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.Arrays;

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
}
