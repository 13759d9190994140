package dev.dovetail.exec.format.csv;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Words that hint at what a cell is for. A hint is weighed with the shape of the rows around it, so
 * a word that is missing here costs evidence, and one that is also data does not decide alone.
 */
final class Vocabulary {
  private static final Set<String> NAME_WORDS =
      Set.of(
          """
          address age amount author balance birth category city class code col color colour column \
          comment comments company cost count country currency customer date day department dept \
          description email employee field first firstname full gender id item job key kind label \
          language last lastname location mail month name names note notes number order phone postal \
          postcode price product qty quantity region remarks revenue role salary score sex size sku state \
          status street surname tag tags team time timestamp title town type unit url user username \
          value weight year zip \
          anzahl betrag datum land menge nachname ort preis stadt vorname wert \
          montant nom pays prix prénom ville apellido ciudad fecha nombre país precio\
          """
              .split(" "));
  private static final Pattern WORD_BREAK = Pattern.compile("[\\s_.#-]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern DETAIL =
      anyCase(
          "#.*|[^:]*\\p{L} ?:( .*)?|(report|export(ed)?|generated|created|printed|downloaded|source"
              + "|author|by|period|account|title|date|year|from|to|filters?|version|user)\\b.*");
  private static final Pattern TOTAL =
      anyCase(
          "((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|summa|suma|somme|overall|all"
              + "|(ins)?gesamt\\p{L}*|итого|всего|合计|合計|总计)( ?[:(].*)?");
  private static final Pattern TOTAL_START = anyCase(TOTAL.pattern() + "( .*)?");
  private static final Pattern UNIT =
      anyCase(
          "\\[.*]|\\(.*\\)|(in )?(units?|[k']?\\p{Sc}|[%‰]|°[cf]?|deg ?[cf]?|eur|usd|gbp|chf|jpy"
              + "|pcs|pieces|stk|percent|ppm|rpm|mph|bar|psi|min|sec|hours|days|years|lbs?|oz|ft|in"
              + "|[hdt]|[kmcµunh]?([mgslvawjn]|pa|hz|wh|mol|b)[23²³]?)(/\\p{L}{1,3}[23²³]?)?");
  private static final Pattern MISSING = anyCase("null|\\\\N|#?n/?a|none|-+|\\?");
  private static final Pattern DATE_NAME =
      anyCase(
          "(?!.*\\b(to date|id|key|sk)$)(.* )?(date|datum|fecha|timestamp|datetime)( .*)?|day|.* at");

  private Vocabulary() {}

  private static Pattern anyCase(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  /** Drops white space at both ends, and the no-break spaces of text copied from a web page. */
  static String strip(String cell) {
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
  static List<String> words(String name) {
    return Arrays.stream(WORD_BREAK.split(name))
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** As are {@code Order date} and {@code home_city}, but not {@code Kansas City}. */
  static boolean isColumnName(String cell) {
    List<String> words = words(cell);
    return !words.isEmpty()
        && (cell.matches("\\w+")
            ? NAME_WORDS.contains(words.getLast())
            : NAME_WORDS.containsAll(words));
  }

  /** Whether a cell starts a line of export details, as {@code Exported} and {@code Shop:} do. */
  static boolean isDetail(String cell) {
    return DETAIL.matcher(cell).matches();
  }

  static boolean isTotal(String cell) {
    return TOTAL.matcher(cell).matches();
  }

  /** As do {@code Total sales} and {@code All regions}, but also {@code Total Recall}. */
  static boolean startsAsTotal(String cell) {
    return TOTAL_START.matcher(cell).matches();
  }

  static boolean isUnit(String cell) {
    return UNIT.matcher(cell).matches() && !meansMissing(cell);
  }

  static boolean meansMissing(String cell) {
    return MISSING.matcher(cell).matches();
  }

  static boolean namesDates(String name) {
    return DATE_NAME.matcher(String.join(" ", words(name))).matches();
  }
}
