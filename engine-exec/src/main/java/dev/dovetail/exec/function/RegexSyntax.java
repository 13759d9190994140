package dev.dovetail.exec.function;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells a pattern for {@code java.util.regex}, so that it means what it does in PostgreSQL with
 * a UTF-8 character type. Java's own classes are either ASCII alone or, with its Unicode flag,
 * wider than PostgreSQL's: {@code \d} would match Arabic digits, which no cast to a number accepts.
 */
final class RegexSyntax {
  /** Always matches, but asks for the text's length, so that {@link GuardedRegex} counts a step. */
  private static final String COUNTED_STEP = "(?=)";

  private static final String ALPHANUMERIC = "\\p{IsAlphabetic}\\p{Nd}";

  /** Spaces that forbid a line break are no spaces here. */
  private static final String SPACE = "[\\p{IsWhite_Space}&&[^\\u0085\\u00A0\\u2007\\u202F]]";

  private static final String PRINTABLE = "[^\\p{Cc}\\p{Cn}\\p{Zl}\\p{Zp}]";
  private static final String WORD = "[" + ALPHANUMERIC + "_]";

  /** Java looks back by whole code points only if the pattern holds one beyond 16 bits. */
  private static final String WORD_BEHIND = "[" + WORD + Character.toString(0x10400) + "]";

  private static final String WORD_START = "(?<!" + WORD_BEHIND + ")(?=" + WORD + ")";
  private static final String WORD_END = "(?<=" + WORD_BEHIND + ")(?!" + WORD + ")";
  private static final String BOUNDARY = WORD_START + "|" + WORD_END;

  /** An escape, a bracket expression, a group of flags, or the end of a group or the text. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\b\\{g}|\\\\.|\\[\\^?+]?+(?:\\[:[\\w<>]+:]|\\\\.|[^]])*+]|\\(\\?[a-zA-Z-]*\\)|[)$]",
          Pattern.DOTALL);

  private static final Pattern WITHIN_BRACKETS =
      Pattern.compile("\\[:(\\w+):]|\\\\Q.*?\\\\E|\\\\.", Pattern.DOTALL);

  private RegexSyntax() {}

  static String toJava(String pattern, boolean multiline) {
    return TOKEN
        .matcher(pattern)
        .replaceAll(token -> Matcher.quoteReplacement(translate(token.group(), multiline)));
  }

  private static String translate(String token, boolean multiline) {
    return switch (token) {
      case ")" -> COUNTED_STEP + token;
      // Java's $ also matches before a last line break.
      case "$" -> multiline ? token : "\\z";
      case "\\m", "[[:<:]]" -> "(?:" + WORD_START + ")";
      case "\\M", "[[:>:]]" -> "(?:" + WORD_END + ")";
      case "\\y", "\\b" -> "(?:" + BOUNDARY + ")";
      case "\\Y", "\\B" -> "(?!" + BOUNDARY + ")";
      default -> token.startsWith("[") ? brackets(token) : escape(token);
    };
  }

  private static String brackets(String token) {
    return "["
        + WITHIN_BRACKETS
            .matcher(token.substring(1))
            .replaceAll(part ->
                Matcher.quoteReplacement(
                    part.group(1) != null ? posixClass(part.group(1)) : escape(part.group())));
  }

  private static String escape(String token) {
    return switch (token) {
      case "\\w" -> WORD;
      case "\\W" -> "[^" + WORD + "]";
      case "\\s" -> SPACE;
      case "\\S" -> "[^" + SPACE + "]";
      default -> token;
    };
  }

  private static String posixClass(String name) {
    return switch (name) {
      case "word" -> WORD;
      case "alnum" -> "[" + ALPHANUMERIC + "]";
      case "alpha" -> "[" + ALPHANUMERIC + "&&[^0-9]]";
      case "upper" -> "[\\p{IsUppercase}\\p{Lt}]";
      case "lower" -> "\\p{IsLowercase}";
      case "space" -> SPACE;
      case "print" -> PRINTABLE;
      case "graph" -> "[" + PRINTABLE + "&&[^" + SPACE + "]]";
      case "punct" -> "[" + PRINTABLE + "&&[^" + SPACE + ALPHANUMERIC + "]]";
      case "cntrl" -> "\\p{Cc}";
      case "ascii" -> "\\p{ASCII}";
      case "xdigit" -> "\\p{XDigit}";
      default -> "\\p{" + Character.toUpperCase(name.charAt(0)) + name.substring(1) + "}";
    };
  }
}
