package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.ParsedStatement;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.StatementText;
import java.util.List;
import java.util.function.Supplier;

/**
 * A parsed statement. It can run many times, in any session, and is planned anew each time.
 *
 * @param deep whether it may nest too deeply for its caller's stack
 */
public record Prepared(ParsedStatement parsed, long parseNanos, boolean deep) {
  public static Prepared of(StatementText text) {
    long start = System.nanoTime();
    boolean deep = DeepStack.mayNeed(text.text());
    Supplier<ParsedStatement> parse = () -> SqlParser.parse(text);
    ParsedStatement parsed = deep ? DeepStack.call(parse) : DeepStack.ifNeeded(parse);
    return new Prepared(parsed, System.nanoTime() - start, deep);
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
