package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.exec.format.csv.parse.CellText;
import java.util.List;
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
  private static final Pattern DETAIL =
      CellText.anyCase(
          "#.*|[^:]*\\p{L} ?:( .*)?|(report|export(ed)?|generated|created|printed|downloaded|source"
              + "|author|by|period|account|title|date|year|from|to|filters?|version|user)\\b.*");
  private static final Pattern TOTAL_START = CellText.anyCase(CellText.TOTAL.pattern() + "( .*)?");
  private static final Pattern UNIT =
      CellText.anyCase(
          "\\[.*]|\\(.*\\)|(in )?(units?|[k']?\\p{Sc}|[%‰]|°[cf]?|deg ?[cf]?|eur|usd|gbp|chf|jpy"
              + "|pcs|pieces|stk|percent|ppm|rpm|mph|bar|psi|min|sec|hours|days|years|lbs?|oz|ft|in"
              + "|[hdt]|[kmcµunh]?([mgslvawjn]|pa|hz|wh|mol|b)[23²³]?)(/\\p{L}{1,3}[23²³]?)?");

  private Vocabulary() {}

  /** As are {@code Order date} and {@code home_city}, but not {@code Kansas City}. */
  static boolean isColumnName(String cell) {
    List<String> words = CellText.words(cell);
    return !words.isEmpty()
        && (cell.matches("\\w+")
            ? NAME_WORDS.contains(words.getLast())
            : NAME_WORDS.containsAll(words));
  }

  /** Whether a cell starts a line of export details, as {@code Exported} and {@code Shop:} do. */
  static boolean isDetail(String cell) {
    return DETAIL.matcher(cell).matches();
  }

  /** As do {@code Total sales} and {@code All regions}, but also {@code Total Recall}. */
  static boolean startsAsTotal(String cell) {
    return TOTAL_START.matcher(cell).matches();
  }

  static boolean isUnit(String cell) {
    return UNIT.matcher(cell).matches() && !CellText.meansMissing(cell);
  }
}
