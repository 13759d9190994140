package dev.dovetail.sql.parse;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises the lines of a script that are meant for another system's client program: psql's
 * backslash commands in a dump, and the GO with which SQL Server's scripts end statements.
 */
final class ClientLines {
  private static final Pattern PSQL_COMMAND =
      Pattern.compile("\\\\(restrict|unrestrict|connect|c) [^\\r\\n]*");
  private static final Pattern GO = Pattern.compile("(?im)^[ \\t]*GO[ \\t]*$");
  private static final Pattern DROPS_DATABASE = Pattern.compile("(?i)\\bDROP\\s+DATABASE\\b");
  private static final Set<String> VERBS = Keywords.words("CREATE ALTER INSERT DROP USE");

  private final String script;

  /** Whether a GO has been met that cannot be a name, so that none of the later ones is. */
  private boolean usesGo;

  ClientLines(String script) {
    this.script = script;
  }

  /**
   * Where the text to skip ends, if such text starts with this first token of a statement; else -1.
   */
  int skippedUntil(Lexeme first) {
    if (first.is("\\")) {
      Matcher command = PSQL_COMMAND.matcher(script).region(first.start(), script.length());
      return command.lookingAt() ? command.end() : -1;
    }
    if (!first.is("IF")) {
      return -1;
    }
    // This is how SQL Server's scripts have long said DROP DATABASE IF EXISTS.
    Matcher go = GO.matcher(script);
    return go.find(first.start())
            && DROPS_DATABASE.matcher(script).region(first.start(), go.start()).find()
        ? go.start()
        : -1;
  }

  /** Whether the token is a GO that ends the statement so far, and is not a name in it. */
  boolean isGo(Lexeme token, List<Lexeme> statement) {
    if (!token.is("GO")
        || !startsLine(token)
        || !GO.matcher(script)
            .useAnchoringBounds(false)
            .region(lineStart(token), script.length())
            .lookingAt()) {
      return false;
    }
    boolean hasAliases =
        statement.stream().anyMatch(word -> word.is("SELECT") || word.is("UPDATE"));
    Lexeme next = after(token);
    usesGo |=
        statement.isEmpty()
            || VERBS.contains(next.key())
            || (!hasAliases
                && (statement.getLast().is(")")
                    || statement.getFirst().is("SET")
                    || statement.getFirst().is("USE")));
    return usesGo;
  }

  /** Whether the token starts a statement although no semicolon has ended the one before. */
  boolean startsStatement(Lexeme token, List<Lexeme> statement) {
    return usesGo
        && !statement.isEmpty()
        && !statement.getFirst().is("WITH")
        && (token.is("INSERT")
            || token.is("CREATE")
            || (token.is("SET") && after(token).is("IDENTITY_INSERT"))
            || (token.is("ALTER") && after(token).is("TABLE")))
        && startsLine(token);
  }

  private Lexeme after(Lexeme token) {
    return new Lexer(new StatementText(script, token.end(), script.length())).next();
  }

  private boolean startsLine(Lexeme token) {
    int start = lineStart(token);
    return start == 0 || script.charAt(start - 1) == '\n';
  }

  /** The start of the spaces before the token. */
  private int lineStart(Lexeme token) {
    int start = token.start();
    while (start > 0 && (script.charAt(start - 1) == ' ' || script.charAt(start - 1) == '\t')) {
      start--;
    }
    return start;
  }
}
