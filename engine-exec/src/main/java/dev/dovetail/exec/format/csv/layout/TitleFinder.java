package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.format.csv.parse.TextRow;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a header below a title or export details. Dropping a row by mistake would be silent, so the
 * more the lines above look like part of the table, the more signs the header must show: an empty
 * row above it, usual names, text above numbers.
 *
 * <pre>
 *   Staff list          Sales,2026,       Ann,5
 *   foo,bar,baz         name,q1,q2        Bob,absent
 *   x,y,z               Ann,1,2           Cy,7
 *   needs no sign       has two           has one, and is no header
 * </pre>
 */
final class TitleFinder {
  /** A header's index among the rows. If not {@code certain}, the user must be asked. */
  record Found(int index, boolean certain) {}

  /** How much a line above a header looks like part of the table. */
  private enum Likeness {
    NONE,
    SOME,
    FULL
  }

  private final List<TextRow> rows;
  private final int width;
  private final @Nullable TableSchema target;

  /** The columns that hold anything: a spreadsheet may save empty ones. */
  private final long usedColumns;

  TitleFinder(Split split, @Nullable TableSchema target) {
    this.rows = split.rows();
    this.width = split.width();
    this.target = target;
    this.usedColumns =
        rows.stream()
            .filter(row -> row.width() == width)
            .flatMapToInt(TextRow::filledColumns)
            .distinct()
            .count();
  }

  /** Null if the table starts in the first row. */
  @Nullable Found find() {
    if (rows.size() < 2 || startsWithHeader()) {
      return null;
    }
    Found doubtful = null;
    for (int i = 1; i < Math.min(rows.size(), Split.MAX_TITLE_ROWS + 1); i++) {
      Found found = couldBeHeader(HeaderSigns.of(rows, i)) ? weigh(i) : null;
      if (found != null && found.certain()) {
        return found;
      }
      doubtful = doubtful == null ? found : doubtful;
    }
    return doubtful;
  }

  private boolean startsWithHeader() {
    HeaderSigns first = HeaderSigns.of(rows, 0);
    boolean rightAboveValues = first.row().textOverValues(rows.subList(1, 2)).findAny().isPresent();
    return namesTarget(first)
        || (couldBeHeader(first)
            && (first.hasMostlyUsualNames() || (rightAboveValues && !first.row().hasTypedCell())));
  }

  private boolean couldBeHeader(HeaderSigns signs) {
    TextRow row = signs.row();
    return namesTarget(signs)
        || (hasTableWidth(row)
            && row.filled() >= Math.max(Math.min(2, usedColumns), usedColumns - 1)
            && (!row.hasTypedCell() || signs.namesPeriods())
            && (!Vocabulary.isDetail(row.cell(0))
                || signs.hasMostlyUsualNames()
                || row.filled() > 2)
            && !isUnitsRow(signs));
  }

  /**
   * Units stand below a header. So {@code m;s} right below an undivided line is the header itself.
   */
  private boolean isUnitsRow(HeaderSigns signs) {
    int index = rows.size() - 1 - signs.below().size();
    return signs.holdsUnits() && (index == 0 || rows.get(index - 1).width() > 1 || width == 1);
  }

  private boolean namesTarget(HeaderSigns signs) {
    return target != null && signs.names(target);
  }

  /** Either the header or the rows may end in a spare delimiter. */
  private boolean hasTableWidth(TextRow row) {
    return row.width() == width
        || (row.width() == width - 1 && usedColumns < width)
        || (row.width() == width + 1 && row.cell(width).isEmpty());
  }

  private @Nullable Found weigh(int index) {
    HeaderSigns header = HeaderSigns.of(rows, index);
    HeaderSigns first = HeaderSigns.of(rows, 0);
    List<TextRow> above = rows.subList(0, index);
    boolean named =
        namesTarget(header)
            || (header.hasMostlyUsualNames() && header.usualNames() > first.usualNames());
    // In a file with an empty row after every line, a gap says nothing.
    boolean gap =
        header.row().afterGap()
            && (header.below().isEmpty() || !header.below().getFirst().afterGap());
    int overValues = header.namesPeriods() ? 2 : header.textOverValues();
    int signs = (named ? 1 : 0) + (gap ? 1 : 0) + (overValues > 0 ? 1 : 0);
    Likeness likeness =
        above.stream()
            .map(row -> likeness(row, header))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    boolean certain =
        switch (likeness) {
          case NONE -> signs > 0 || above.stream().allMatch(row -> isHeading(row, header.row()));
          case SOME -> signs > 1 || named || overValues > 1;
          case FULL -> index == 1 && (signs > 1 || namesTarget(header));
        };
    boolean doubtful =
        switch (likeness) {
          case NONE -> hasTableWidth(first.row()) && first.usualNames() == 0;
          case SOME -> signs > 0 && (first.row().hasTypedCell() || first.row().filled() < width);
          case FULL -> signs > 1 || namesTarget(header);
        };
    // Below a header such as setting,value the first row may well be user,name.
    boolean mayBeFirstRow =
        index == 1 && !gap && isFullOfNames(first.row()) && !(namesTarget(header) && width > 1);
    return certain || doubtful ? new Found(index, certain && !mayBeFirstRow) : null;
  }

  private boolean isFullOfNames(TextRow row) {
    return row.width() == width
        && row.filled() == width
        && !row.hasTypedCell()
        && !row.isPadded()
        && !row.cell(0).matches("#.*|.*:.*")
        && !(width == 1 && hasPhrase(row));
  }

  private Likeness likeness(TextRow row, HeaderSigns header) {
    if (!hasTableWidth(row)) {
      return Likeness.NONE;
    }
    // A table's corner is often left empty, above the labels of its rows.
    if (row.cell(0).isEmpty() && row.filled() == width - 1) {
      return Likeness.FULL;
    }
    int names = header.row().filled();
    boolean detail = Vocabulary.isDetail(row.firstFilled());
    int[] fitting =
        row.typedColumns().filter(i -> TextRow.isTypedColumn(header.below(), i)).toArray();
    if ((2 * row.filled() <= names && fitting.length == 0) || (detail && row.hasTypedCell())) {
      return Likeness.NONE;
    }
    boolean sparse = row.filled() < names && IntStream.of(fitting).allMatch(i -> i > 0);
    boolean prose =
        row.isPadded() && !header.row().isPadded() && (row.hasTypedCell() || hasPhrase(row));
    return sparse || detail || prose ? Likeness.SOME : Likeness.FULL;
  }

  /** Whether a line is a title by its own look. {@code name} above {@code Smith, John} is not. */
  private boolean isHeading(TextRow row, TextRow header) {
    boolean phrase = hasPhrase(row) && !Vocabulary.isColumnName(row.firstFilled());
    if (row.width() == 1) {
      return width > 2 || (phrase && !header.isPadded());
    }
    return hasTableWidth(row)
        ? width > 2 && (phrase || Vocabulary.isDetail(row.firstFilled()))
        : Vocabulary.isDetail(row.firstFilled()) || (row.isPadded() && !header.isPadded());
  }

  private static boolean hasPhrase(TextRow row) {
    return row.filledColumns().anyMatch(i -> row.cell(i).contains(" "));
  }
}
