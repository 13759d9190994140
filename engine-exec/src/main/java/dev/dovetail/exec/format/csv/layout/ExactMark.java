package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.exec.format.csv.parse.ColumnEvidence;
import dev.dovetail.exec.format.csv.parse.Syntax;
import dev.dovetail.exec.format.csv.parse.TextRow;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a CSV file says that it needs no guessing. CSV cannot tell a row of NULLs from an empty row,
 * or the text {@code "12"} from a number that its writer chose to quote. Where that matters, COPY
 * TO quotes one name of the header without need, as in {@code "id",name}. Other readers see no
 * difference, and other writers quote either all names or only those that need it.
 */
public final class ExactMark {
  /** Some writers quote whatever has a space or an accent, so a name without is the surer mark. */
  private static final Pattern PLAIN_NAME = Pattern.compile("(?=.*[A-Za-z])[!-~]+");

  private ExactMark() {}

  /** Whether text must be quoted to keep its ends, or from being split at a usual delimiter. */
  public static boolean needsQuotes(String text, Syntax syntax) {
    if (text.isEmpty()) {
      return false;
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean usualDelimiter = c == ',' || c == '\t' || c == ';' || c == '|';
      if (usualDelimiter
          || c == syntax.delimiter()
          || c == syntax.quote()
          || c == '\n'
          || c == '\r') {
        return true;
      }
    }
    return text.charAt(0) <= ' ' || text.charAt(0) == '\uFEFF' || text.endsWith(" ");
  }

  /** The name that carries the mark, or -1 if all need their quotes, which then is the mark. */
  public static int position(List<String> names, Syntax syntax) {
    int[] free = freeNames(names, syntax).toArray();
    return IntStream.of(free)
        .filter(i -> PLAIN_NAME.matcher(names.get(i)).matches())
        .findFirst()
        .orElse(free.length == 0 ? -1 : free[0]);
  }

  private static IntStream freeNames(List<String> names, Syntax syntax) {
    return IntStream.range(0, names.size()).filter(i -> !needsQuotes(names.get(i), syntax));
  }

  /** Whether the first row has the mark, and the others are as COPY TO would write them. */
  static boolean isOn(Split split, String nullText) {
    if (split.rows().isEmpty() || split.endsInCr()) {
      return false;
    }
    Syntax syntax = split.syntax();
    TextRow header = split.rows().getFirst();
    List<TextRow> below = split.rows().subList(1, split.rows().size());
    int mark = position(header.cells(), syntax);
    return IntStream.range(0, header.width())
            .allMatch(i ->
                header.quoted().get(i) == (i == mark || needsQuotes(header.cells().get(i), syntax)))
        && header.filled() == header.width()
        && below.stream()
            .allMatch(
                row -> row.width() == header.width() && quotesSparingly(row, syntax, nullText));
  }

  private static boolean quotesSparingly(TextRow row, Syntax syntax, String nullText) {
    return row.quoted().stream()
        .mapToObj(row.cells()::get)
        .allMatch(text ->
            needsQuotes(text, syntax) || text.equals(nullText) || !ColumnEvidence.provesText(text));
  }

  /**
   * Whether what looks like the mark may be a row's own quotes, as in {@code "1",5} over {@code
   * "2",6}.
   */
  static boolean mayBeOnData(List<TextRow> rows) {
    TextRow first = rows.getFirst();
    return rows.size() == 1
        ? first.hasTypedCell()
        : first.typedColumns().anyMatch(first.quoted()::get)
            && rows.stream().allMatch(row -> row.quoted().equals(first.quoted()));
  }
}
