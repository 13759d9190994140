package dev.dovetail.sql.parse;

/**
 * A token of the script, at the characters {@code [start, end)}.
 *
 * @param text as written, but without quotes and escapes; for an error, the message
 * @param key what to match against: a word in upper case, a symbol, or empty for any other kind
 */
record Lexeme(Kind kind, String text, String key, int start, int end) {
  /** The classes of token. A word is a keyword or an unquoted name. */
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    UNTERMINATED,
    /** A string that is closed, but has a wrong escape. */
    MALFORMED,
    END
  }

  /** A keyword or a symbol that the text implies at an offset. */
  static Lexeme implied(String key, int at) {
    return new Lexeme(
        Character.isLetter(key.charAt(0)) ? Kind.WORD : Kind.SYMBOL, key, key, at, at);
  }

  boolean is(String wanted) {
    return key.equals(wanted);
  }

  boolean isWordOrName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
