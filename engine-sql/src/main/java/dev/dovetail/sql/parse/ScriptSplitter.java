package dev.dovetail.sql.parse;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.List;

/** Finds the statements of a script. Semicolons in strings, names and comments do not count. */
public final class ScriptSplitter {
  private ScriptSplitter() {}

  /** The statements in order, leaving out empty ones. Malformed text is left for the parser. */
  public static List<StatementText> split(String script) {
    return split(script, new Cancellation());
  }

  public static List<StatementText> split(String script, Cancellation cancellation) {
    List<StatementText> statements = new ArrayList<>();
    Lexer lexer = new Lexer(StatementText.of(script));
    int start = -1;
    int end = -1;
    int earlierHints = 0;
    while (true) {
      cancellation.check();
      Lexeme token = lexer.next();
      boolean last = token.kind() == Lexeme.Kind.END;
      if (!last && !token.is(";")) {
        start = start < 0 ? token.start() : start;
        end = token.end();
        continue;
      }
      List<StatementText> hints = lexer.hintComments();
      if (start >= 0 && hints.size() > earlierHints) {
        // A hint is part of its statement, even before the first token or after the last.
        start = Math.min(start, hints.get(earlierHints).start() - Lexer.HINT_OPENING.length());
        end = Math.max(end, hints.getLast().end() + "*/".length());
      }
      if (start >= 0) {
        statements.add(new StatementText(script, start, end));
      }
      start = -1;
      earlierHints = hints.size();
      if (last) {
        return statements;
      }
    }
  }

  /** Whether a shell can stop reading: the text ends in a semicolon, or holds no token at all. */
  public static boolean isComplete(String script) {
    Lexer lexer = new Lexer(StatementText.of(script));
    boolean complete = true;
    for (Lexeme token = lexer.next(); token.kind() != Lexeme.Kind.END; token = lexer.next()) {
      complete = token.is(";");
    }
    return complete;
  }
}
