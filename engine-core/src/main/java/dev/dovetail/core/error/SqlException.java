package dev.dovetail.core.error;

import org.jspecify.annotations.Nullable;

/** A failed statement. The message is written for the user; a bug is an assertion instead. */
public final class SqlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final transient @Nullable Position position;

  /** A place in SQL text. Line and column count from 1; {@code lineText} is that whole line. */
  public record Position(int line, int column, String lineText) {}

  public SqlException(ErrorCode code, String message) {
    this(code, message, null, null);
  }

  public SqlException(ErrorCode code, String message, @Nullable Throwable cause) {
    this(code, message, null, cause);
  }

  private SqlException(
      ErrorCode code, String message, @Nullable Position position, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.position = position;
  }

  public ErrorCode code() {
    return code;
  }

  public @Nullable Position position() {
    return position;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** This error at the given place, unless it already names one, which is then the closer. */
  public SqlException at(Position place) {
    return position != null ? this : new SqlException(code, getMessage(), place, getCause());
  }

  /** The message, then the offending line with a caret under the place, if it is known. */
  public String describe() {
    if (position == null) {
      return getMessage();
    }
    String line = position.lineText().replaceAll("\\p{Cntrl}", " ");
    int caret = Math.clamp(position.column() - 1, 0, line.length());
    int from = Math.max(0, caret - 70);
    int to = Math.min(line.length(), caret + 40);
    String lead = from > 0 ? "..." : "";
    return "%s\n  at line %d, column %d\n  %s\n  %s^"
        .formatted(
            getMessage(),
            position.line(),
            position.column(),
            lead + line.substring(from, to) + (to < line.length() ? "..." : ""),
            " ".repeat(lead.length() + caret - from));
  }
}
