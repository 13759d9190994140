package dev.dovetail.sql.parse;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The backslash escapes of an {@code E'...'} string, as PostgreSQL reads them. */
final class Escapes {
  /** A run of octal and hexadecimal escapes is one match, since together they spell UTF-8. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "''|(?<bytes>(?:\\\\[0-7]{1,3}|\\\\x\\p{XDigit}{1,2})++)"
              + "|\\\\(?<point>u\\p{XDigit}{4}|U\\p{XDigit}{8})|\\\\(?<other>.)",
          Pattern.DOTALL);

  private Escapes() {}

  /** The text between the quotes, decoded; null if an escape spells no character. */
  static @Nullable String decode(String body) {
    String text;
    try {
      text = ESCAPE.matcher(body).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
    } catch (IllegalArgumentException e) {
      return null;
    }
    return text.indexOf('\0') < 0 && StandardCharsets.UTF_8.newEncoder().canEncode(text)
        ? text
        : null;
  }

  private static String meaning(MatchResult escape) {
    if (escape.group("bytes") != null) {
      return utf8(escape.group("bytes"));
    }
    if (escape.group("point") != null) {
      return Character.toString(Integer.parseInt(escape.group("point").substring(1), 16));
    }
    return switch (escape.group("other")) {
      case null -> "'";
      case "b" -> "\b";
      case "f" -> "\f";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "u", "U" -> throw new IllegalArgumentException("too few digits");
      case String itself -> itself;
    };
  }

  private static String utf8(String escapes) {
    ByteBuffer bytes = ByteBuffer.allocate(escapes.length());
    for (String digits : escapes.substring(1).split("\\\\", -1)) {
      bytes.put(
          (byte)
              (digits.startsWith("x")
                  ? Integer.parseInt(digits.substring(1), 16)
                  : Integer.parseInt(digits, 8)));
    }
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
