package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.csv.parse.ColumnEvidence;
import dev.dovetail.exec.format.csv.parse.Syntax;
import dev.dovetail.exec.format.csv.parse.TextRow;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks the delimiter that makes the best table of a file's first lines. Evenness alone does not
 * decide: every line of {@code Tea;1,50} has one comma and one semicolon, but only the semicolon
 * leaves the number whole.
 */
final class DelimiterChoice {

  private static final Comparator<Split> BY_MERIT =
      Comparator.comparingInt(Split::longestRun)
          .thenComparingInt(DelimiterChoice::typedCharacters)
          .thenComparing(split -> !isProse(split))
          .thenComparingInt(Split::width);

  private final Path file;
  private final @Nullable TableSchema target;
  private final Function<Character, Split> splitter;
  private final Predicate<Split> hasTitle;

  DelimiterChoice(
      Path file,
      @Nullable TableSchema target,
      Function<Character, Split> splitter,
      Predicate<Split> hasTitle) {
    this.file = file;
    this.target = target;
    this.splitter = splitter;
    this.hasTitle = hasTitle;
  }

  /** {@code present} are the candidates that the text has. */
  Split choose(List<Character> present) {
    char usual = Syntax.usualDelimiter(FileFormat.extension(file));
    Split best = splitter.apply(usual);
    if (usual != ',' && best.width() > 1) {
      return best;
    }
    for (char candidate : present) {
      if (candidate != usual) {
        Split other = splitter.apply(candidate);
        best = isBetter(other, best) ? other : best;
      }
    }
    // Where commas mark decimals, a spreadsheet parts columns by semicolons, of which one has none.
    return best.syntax().delimiter() == ',' && isOneColumnOfNumbers(best)
        ? splitter.apply(';')
        : best;
  }

  private boolean isBetter(Split other, Split best) {
    if (other.width() < 2 || fitsTarget(other) != fitsTarget(best)) {
      return other.width() >= 2 && fitsTarget(other);
    }
    if (best.width() < 2) {
      // One column of text may well hold semicolons, but then its name does not.
      return other.rows().getFirst().width() > 1 || hasTitle.test(other);
    }
    int merit = BY_MERIT.compare(other, best);
    if (merit == 0) {
      String one = Character.toString(best.syntax().delimiter());
      String another = Character.toString(other.syntax().delimiter());
      throw FileErrors.bad(
          file,
          "splits as well at %s as at %s; add the option DELIMITER with one of them"
              .formatted(FileErrors.quote(one), FileErrors.quote(another)));
    }
    return merit > 0;
  }

  private boolean fitsTarget(Split split) {
    return target != null
        && (split.width() == target.fields().size()
            || (split.width() == target.fields().size() + 1
                && split.rows().getLast().cells().getLast().isBlank()));
  }

  private static int typedCharacters(Split split) {
    return split.rows().stream()
        .mapToInt(row -> row.typedColumns().map(i -> row.cell(i).length()).sum())
        .sum();
  }

  /** As in {@code Smith, John}. */
  private static boolean isProse(Split split) {
    return split.rows().getLast().isPadded();
  }

  /** Whether each line is one number, below one name or for a table of one column. */
  private boolean isOneColumnOfNumbers(Split byCommas) {
    List<TextRow> rows = byCommas.rows();
    if (target == null && rows.stream().noneMatch(row -> row.width() == 1)) {
      return false;
    }
    List<TextRow> numbers =
        rows.stream().dropWhile(row -> !ColumnEvidence.looksTyped(whole(row))).toList();
    int above = rows.size() - numbers.size();
    boolean oneColumn =
        target != null
            ? target.fields().size() == 1
            : above > 0 && rows.get(above - 1).width() == 1;
    return oneColumn
        && numbers.stream().anyMatch(row -> row.width() > 1)
        && numbers.stream()
            .allMatch(row -> row.width() == 1 || ColumnEvidence.looksTyped(whole(row)));
  }

  private static String whole(TextRow row) {
    return row.width() > 1 && (!row.quoted().isEmpty() || row.cells().getLast().isEmpty())
        ? ""
        : String.join(",", row.cells());
  }
}
