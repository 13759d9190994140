package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.ParsedStatement;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.StatementText;
import java.util.List;

/** A parsed statement. It can run many times, in any session, and is planned anew each time. */
public record Prepared(ParsedStatement parsed, long parseNanos) {
  public static Prepared of(StatementText text) {
    long start = System.nanoTime();
    ParsedStatement parsed = Failures.withEnoughStack(() -> SqlParser.parse(text));
    return new Prepared(parsed, System.nanoTime() - start);
  }

  /** Parses text that holds exactly one statement. */
  public static Prepared of(String sql) {
    List<StatementText> statements = ScriptSplitter.split(sql);
    if (statements.size() != 1) {
      throw new SqlException(
          ErrorCode.SYNTAX, "expected one statement, but found " + statements.size());
    }
    return of(statements.getFirst());
  }

  public int parameterCount() {
    return parsed.parameterCount();
  }
}
