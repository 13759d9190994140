package dev.dovetail.sql.parse;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the statements of a script. Semicolons in strings, names and comments do not count. */
public final class ScriptSplitter {
  private ScriptSplitter() {}

  /** The statements in order, leaving out empty ones. Malformed text is left for the parser. */
  public static List<StatementText> split(String script) {
    return split(script, new Cancellation());
  }

  public static List<StatementText> split(String script, Cancellation cancellation) {
    List<StatementText> statements = new ArrayList<>();
    StatementText last = scan(script, cancellation, statements::add);
    if (last != null) {
      statements.add(last);
    }
    return statements;
  }

  /** Whether a shell can stop reading: the text ends in a semicolon, or holds no token at all. */
  public static boolean isComplete(String script) {
    return scan(script, new Cancellation(), _ -> {}) == null;
  }

  /** Hands over the statements that are ended, and returns the one that is not, if any. */
  private static @Nullable StatementText scan(
      String script, Cancellation cancellation, Consumer<StatementText> ended) {
    Lexer lexer = new Lexer(StatementText.of(script));
    ClientLines clientLines = new ClientLines(script);
    List<Lexeme> tokens = new ArrayList<>();
    for (Lexeme token = lexer.next(); token.kind() != Lexeme.Kind.END; token = lexer.next()) {
      cancellation.check();
      boolean separator = token.is(";") || clientLines.isGo(token, tokens);
      if (separator || clientLines.startsStatement(token, tokens)) {
        if (!tokens.isEmpty()) {
          ended.accept(statement(script, tokens, lexer.hintComments()));
        }
        tokens.clear();
        lexer.hintComments().clear();
      }
      int skippedUntil = tokens.isEmpty() ? clientLines.skippedUntil(token) : -1;
      if (skippedUntil >= 0) {
        lexer.skipTo(skippedUntil);
      } else if (!separator) {
        tokens.add(token);
      }
    }
    return tokens.isEmpty() ? null : statement(script, tokens, lexer.hintComments());
  }

  /** A hint is part of its statement, even before the first token or after the last. */
  private static StatementText statement(
      String script, List<Lexeme> tokens, List<StatementText> hints) {
    int start = tokens.getFirst().start();
    int end = tokens.getLast().end();
    if (!hints.isEmpty()) {
      start = Math.min(start, hints.getFirst().start() - Lexer.HINT_OPENING.length());
      end = Math.max(end, hints.getLast().end() + "*/".length());
    }
    return new StatementText(script, start, end);
  }
}
