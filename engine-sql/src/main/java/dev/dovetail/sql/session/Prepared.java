package dev.dovetail.sql.session;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.ParsedStatement;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.List;

/** A parsed statement. It can run many times, in any session, and is planned anew each time. */
public record Prepared(ParsedStatement parsed, long parseNanos) {
  public static Prepared of(StatementText text) {
    return of(text, new Cancellation());
  }

  public static Prepared of(StatementText text, Cancellation cancellation) {
    long start = System.nanoTime();
    try {
      SqlParser parser = new SqlParser(text, cancellation);
      ParsedStatement parsed =
          DeepStack.isNeeded(parser.nesting().depth())
              ? DeepStack.call(parser::parse)
              : parser.parse();
      return new Prepared(parsed, System.nanoTime() - start);
    } catch (RuntimeException | Error e) {
      throw Failures.translate(e);
    }
  }

  /** Parses text that holds exactly one statement. */
  public static Prepared of(String sql) {
    return of(sql, new Cancellation());
  }

  static Prepared of(String sql, Cancellation cancellation) {
    List<StatementText> statements = ScriptSplitter.split(sql, cancellation);
    if (statements.size() != 1) {
      throw new SqlException(
          ErrorCode.SYNTAX, "expected one statement, but found " + statements.size());
    }
    return of(statements.getFirst(), cancellation);
  }

  /** Another statement with the same text and parameters. */
  public Prepared withRoot(StatementNode root) {
    return new Prepared(
        new ParsedStatement(
            parsed.source(), root, parameterCount(), parsed.nesting(), parsed.schemas()),
        parseNanos);
  }

  public int parameterCount() {
    return parsed.parameterCount();
  }
}
