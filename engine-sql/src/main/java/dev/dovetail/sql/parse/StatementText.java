package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;

/** One statement, without its semicolon: the characters {@code [start, end)} of a script. */
public record StatementText(String script, int start, int end) {
  /** The whole of the given text as one statement. */
  public static StatementText of(String sql) {
    return new StatementText(sql, 0, sql.length());
  }

  public String text() {
    return script.substring(start, end);
  }

  /** The line and column of an offset into the script. */
  public SqlException.Position positionOf(int offset) {
    int lineStart = script.lastIndexOf('\n', offset - 1) + 1;
    int lineEnd = script.indexOf('\n', offset);
    int line = 1 + (int) script.chars().limit(lineStart).filter(c -> c == '\n').count();
    String lineText = script.substring(lineStart, lineEnd < 0 ? script.length() : lineEnd);
    return new SqlException.Position(line, offset - lineStart + 1, lineText.stripTrailing());
  }

  /** An error that points at an offset into the script. */
  public SqlException error(ErrorCode code, String message, int offset) {
    return new SqlException(code, message).at(positionOf(offset));
  }

  @Override
  public String toString() {
    return text();
  }
}
