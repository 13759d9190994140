package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.Lexeme.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Cuts SQL text into tokens, dropping white space and comments. It never throws. */
final class Lexer {
  static final String HINT_OPENING = "/*+";

  private static final List<String> LONG_SYMBOLS =
      List.of(
          "<=", ">=", "<>", "!=", "==", "||", "::", ":=", "=>", "//", "<<", ">>", "!~", "->", "->>",
          "~*", "!~*", "~~", "~~*", "!~~", "!~~*", "**");

  private static final Pattern BRACKETED_NAME =
      Pattern.compile("\\[(?!\\s*['\"]|[-\\d\\s,.]*])[^\\[\\]\\n]{1,255}]");

  private final String script;
  private final int end;
  private final List<StatementText> hintComments = new ArrayList<>();
  private int at;

  Lexer(StatementText source) {
    script = source.script();
    end = source.end();
    at = source.start();
  }

  /** The next token; at the end of the text, always one of kind END. */
  Lexeme next() {
    while (at < end) {
      int start = at;
      char first = script.charAt(at);
      if (isSpace(first)) {
        at++;
      } else if (first == '-' && charAt(at + 1) == '-') {
        while (at < end && charAt(at) != '\n' && charAt(at) != '\r') {
          at++;
        }
      } else if (first == '/' && charAt(at + 1) == '*') {
        if (!skipBlockComment()) {
          return new Lexeme(Kind.UNTERMINATED, "this comment is never closed", "", start, end);
        }
        if (charAt(start + 2) == '+') {
          hintComments.add(new StatementText(script, start + HINT_OPENING.length(), at - 2));
        }
      } else {
        return token(first);
      }
    }
    return new Lexeme(Kind.END, "", "", end, end);
  }

  /** The insides of the hint comments that have been passed so far. */
  List<StatementText> hintComments() {
    return hintComments;
  }

  private Lexeme token(char first) {
    int start = at;
    if (first == '\'') {
      return quoted(Kind.STRING, first, "this string is never closed");
    }
    if ((first == 'N' || first == 'n') && charAt(at + 1) == '\'') {
      at++;
      Lexeme national = token('\'');
      return new Lexeme(national.kind(), national.text(), "", start, national.end());
    }
    if ((first == 'E' || first == 'e') && charAt(at + 1) == '\'') {
      return escapedString();
    }
    if (first == '[' && opensName(at)) {
      return quoted(Kind.QUOTED_NAME, ']', "this name in brackets is never closed");
    }
    if (first == '"' || first == '`') {
      return quoted(Kind.QUOTED_NAME, first, "this quoted name is never closed");
    }
    if (isDigit(first) || (first == '.' && isDigit(charAt(at + 1)))) {
      return number();
    }
    if (isWordStart(first)) {
      while (isWordPart(charAt(at))) {
        at++;
      }
      String word = script.substring(start, at);
      return new Lexeme(Kind.WORD, word, word.toUpperCase(Locale.ROOT), start, at);
    }
    if (first == '?') {
      return new Lexeme(Kind.PARAMETER, "?", "", start, ++at);
    }
    String symbol = String.valueOf(first);
    for (String candidate : LONG_SYMBOLS) {
      if (at + candidate.length() <= end && script.startsWith(candidate, at)) {
        symbol = candidate;
      }
    }
    at += symbol.length();
    String key =
        switch (symbol) {
          case "!=" -> "<>";
          case "==" -> "=";
          default -> symbol;
        };
    return new Lexeme(Kind.SYMBOL, symbol, key, start, at);
  }

  private Lexeme quoted(Kind kind, char quote, String ifUnterminated) {
    int start = at++;
    StringBuilder text = new StringBuilder();
    while (at < end) {
      char next = script.charAt(at++);
      if (next == quote) {
        if (charAt(at) != quote) {
          return new Lexeme(kind, text.toString(), "", start, at);
        }
        at++;
      }
      text.append(next);
    }
    return new Lexeme(Kind.UNTERMINATED, ifUnterminated, "", start, end);
  }

  /** {@code E'a\tb'}, in which a backslash starts an escape. */
  private Lexeme escapedString() {
    int start = at;
    at += 2;
    while (at < end && (charAt(at) != '\'' || charAt(at + 1) == '\'')) {
      at += charAt(at) == '\'' || charAt(at) == '\\' ? 2 : 1;
    }
    if (at >= end) {
      at = end;
      return new Lexeme(Kind.UNTERMINATED, "this string is never closed", "", start, end);
    }
    String text = Escapes.decode(script.substring(start + 2, at++));
    return text == null
        ? new Lexeme(Kind.MALFORMED, "this string's escapes do not spell valid text", "", start, at)
        : new Lexeme(Kind.STRING, text, "", start, at);
  }

  /**
   * Whether this bracket quotes a name, as in SQL Server's {@code [Order Details]}. Those of {@code
   * text[]}, {@code ARRAY[a]}, {@code [1, 2]} and {@code ['a']} do not.
   */
  private boolean opensName(int bracket) {
    char before = bracket == 0 ? ' ' : script.charAt(bracket - 1);
    return !isWordPart(before)
        && before != ')'
        && before != ']'
        && BRACKETED_NAME.matcher(script).region(bracket, end).lookingAt();
  }

  void skipTo(int offset) {
    at = offset;
  }

  private Lexeme number() {
    int start = at;
    skipDigits();
    if (charAt(at) == '.') {
      at++;
      skipDigits();
    }
    if (charAt(at) == 'e' || charAt(at) == 'E') {
      int digits = charAt(at + 1) == '+' || charAt(at + 1) == '-' ? at + 2 : at + 1;
      if (isDigit(charAt(digits))) {
        at = digits;
        skipDigits();
      }
    }
    return new Lexeme(Kind.NUMBER, script.substring(start, at), "", start, at);
  }

  /** Block comments nest, as in PostgreSQL. Returns whether this one was closed. */
  private boolean skipBlockComment() {
    int depth = 0;
    while (at < end) {
      if (charAt(at) == '/' && charAt(at + 1) == '*') {
        depth++;
        at += 2;
      } else if (charAt(at) == '*' && charAt(at + 1) == '/') {
        at += 2;
        if (--depth == 0) {
          return true;
        }
      } else {
        at++;
      }
    }
    return false;
  }

  private void skipDigits() {
    while (isDigit(charAt(at))) {
      at++;
    }
  }

  private char charAt(int offset) {
    return offset < end ? script.charAt(offset) : '\0';
  }

  private static boolean isSpace(char c) {
    return c == ' ' || Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordStart(char c) {
    return Character.isLetter(c) || c == '_' || Character.isSurrogate(c);
  }

  private static boolean isWordPart(char c) {
    return isWordStart(c)
        || isDigit(c)
        || c == '$'
        || Character.getType(c) == Character.NON_SPACING_MARK;
  }
}
