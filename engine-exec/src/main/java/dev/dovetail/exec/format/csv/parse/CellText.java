package dev.dovetail.exec.format.csv.parse;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What the text of one cell or name says, for types and for the hints of error messages. */
public final class CellText {
  private static final Pattern WORD_BREAK = Pattern.compile("[\\s_.#-]+|(?<=\\p{Ll})(?=\\p{Lu})");

  public static final Pattern TOTAL =
      anyCase(
          "((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|summa|suma|somme|overall|all"
              + "|(ins)?gesamt\\p{L}*|итого|всего|合计|合計|总计)( ?[:(].*)?");

  private static final Pattern MISSING = anyCase("null|\\\\N|#?n/?a|none|-+|\\?");

  private static final Pattern DATE_NAME =
      anyCase(
          "(?!.*\\b(to date|id|key|sk)$)(.* )?(date|datum|fecha|timestamp|datetime)( .*)?|day|.* at");

  private CellText() {}

  public static Pattern anyCase(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  /** Drops white space at both ends, and the no-break spaces of text copied from a web page. */
  public static String strip(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isSpace(cell.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  /** The words of {@code First name}, {@code first_name} or {@code firstName}, in lower case. */
  public static List<String> words(String name) {
    return Arrays.stream(WORD_BREAK.split(name))
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  public static boolean isTotal(String cell) {
    return TOTAL.matcher(cell).matches();
  }

  public static boolean meansMissing(String cell) {
    return MISSING.matcher(cell).matches();
  }

  public static boolean namesDates(String name) {
    return DATE_NAME.matcher(String.join(" ", words(name))).matches();
  }
}
