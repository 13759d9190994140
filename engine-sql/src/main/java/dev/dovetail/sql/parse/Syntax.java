package dev.dovetail.sql.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What an editor needs to know about SQL text, which may be unfinished or wrong. */
public final class Syntax {
  /** The classes of text. A string, name or comment that is never closed runs to the end. */
  public enum Kind {
    KEYWORD,
    NAME,
    QUOTED_NAME,
    STRING,
    NUMBER,
    COMMENT,
    SYMBOL
  }

  /** The characters {@code [start, end)}, and their text without quotes. */
  public record Span(Kind kind, String text, int start, int end, boolean closed) {}

  /** Words that have a meaning in some places, and are names in all others. */
  private static final Set<String> UNRESERVED =
      Keywords.words(
          """
          ADD ALTER BEGIN CHECK COLUMN COMMIT CONFLICT CONSTRAINT FOREIGN REFERENCES RETURNING ROLLBACK UNIQUE
          ANALYZE ANTI BIGINT BOOLEAN BY CALL CAST COPY CREATE CUBE CURRENT DATE DECIMAL DELETE DESCRIBE
          DATABASE EXPORT IMPORT
          DOUBLE DROP ESCAPE EXISTS EXPLAIN EXTRACT FILTER FIRST FOLLOWING GROUPING IF INSERT INTEGER
          INTERVAL KEY LAST NULLS OVER PARTITION PRECEDING PRIMARY RANGE REAL RESET ROLLUP ROW ROWS SEMI SET
          SETS SHOW SMALLINT TABLE TABLES TIMESTAMP TO UNBOUNDED UPDATE VALUES VARCHAR VIEW WINDOW
          GROUPS PIVOT QUALIFY RECURSIVE SUMMARIZE TABLESAMPLE UNPIVOT VALUE
          """);

  private Syntax() {}

  /** In upper case and alphabetical order. */
  public static List<String> keywords() {
    return Stream.concat(Keywords.RESERVED.stream(), UNRESERVED.stream()).sorted().toList();
  }

  /** All of the text but its white space, in order. */
  public static List<Span> spans(String sql) {
    List<Span> spans = new ArrayList<>();
    Lexer lexer = new Lexer(StatementText.of(sql));
    for (int end = 0; ; ) {
      Lexeme token = lexer.next();
      // The lexer skips only white space and comments.
      String skipped = sql.substring(end, token.start());
      if (!skipped.isBlank()) {
        spans.add(new Span(Kind.COMMENT, skipped, end, token.start(), true));
      }
      if (token.kind() == Lexeme.Kind.END) {
        return spans;
      }
      boolean closed = token.kind() != Lexeme.Kind.UNTERMINATED;
      String text = closed ? token.text() : sql.substring(token.start() + 1);
      spans.add(
          new Span(
              kindOf(token, sql.charAt(token.start())), text, token.start(), token.end(), closed));
      end = token.end();
    }
  }

  /** A name as SQL text: in quotes only if it needs them. */
  public static String quote(String name) {
    Lexeme token = new Lexer(StatementText.of(name)).next();
    boolean plain =
        token.kind() == Lexeme.Kind.WORD
            && token.text().equals(name)
            && !Keywords.RESERVED.contains(token.key())
            && !Keywords.UNSUPPORTED.contains(token.key())
            && !token.is("CONSTRAINT");
    return plain ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static Kind kindOf(Lexeme token, char first) {
    return switch (token.kind()) {
      case WORD ->
          Keywords.RESERVED.contains(token.key()) || UNRESERVED.contains(token.key())
              ? Kind.KEYWORD
              : Kind.NAME;
      case QUOTED_NAME -> Kind.QUOTED_NAME;
      case STRING, MALFORMED -> Kind.STRING;
      case NUMBER -> Kind.NUMBER;
      case PARAMETER, SYMBOL, END -> Kind.SYMBOL;
      case UNTERMINATED ->
          first == '\'' || Character.isLetter(first)
              ? Kind.STRING
              : first == '/' ? Kind.COMMENT : Kind.QUOTED_NAME;
    };
  }
}
