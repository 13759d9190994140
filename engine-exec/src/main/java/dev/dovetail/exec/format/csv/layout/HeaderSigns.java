package dev.dovetail.exec.format.csv.layout;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.csv.parse.CellText;
import dev.dovetail.exec.format.csv.parse.TextRow;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The signs that a row holds names rather than data, each seen against the rows below it. */
record HeaderSigns(TextRow row, List<TextRow> below) {
  /** What all values of a column may have, and its name seldom has. */
  private static final List<Predicate<String>> TRAITS_OF_VALUES =
      List.of(
          text -> text.chars().anyMatch(Character::isDigit),
          text -> text.contains("@"),
          text -> Character.isUpperCase(text.charAt(0)),
          text -> text.length() < 4 || text.chars().anyMatch(Character::isLowerCase));

  static HeaderSigns of(List<TextRow> rows, int index) {
    return new HeaderSigns(rows.get(index), rows.subList(index + 1, rows.size()));
  }

  int textOverValues() {
    return (int) row.textOverValues(below).count();
  }

  /** The cells that are usual names of columns, where the values below are not. */
  int usualNames() {
    return (int) row.filledColumns().filter(this::isUsualName).count();
  }

  private boolean isUsualName(int column) {
    List<String> values = TextRow.valuesOf(below, column);
    return Vocabulary.isColumnName(row.cell(column))
        && 2 * values.stream().filter(Vocabulary::isColumnName).count() <= values.size();
  }

  boolean hasMostlyUsualNames() {
    return 2 * usualNames() > row.filled();
  }

  /** Whether it names most of a table's columns. */
  boolean names(TableSchema table) {
    long known =
        FileColumn.usableNames(row.cells()).stream()
            .filter(name -> table.ordinalOf(name) >= 0)
            .count();
    return 2 * known > table.fields().size() && row.filled() >= known;
  }

  /** Whether a row of text stands out from those below, in half of its cells or above numbers. */
  boolean standsOut(TableSchema table) {
    boolean recurs =
        row.filledColumns().anyMatch(i -> TextRow.valuesOf(below, i).contains(row.cell(i)));
    long odd =
        row.filledColumns()
            .filter(i -> isUsualName(i) || resemblesColumn(row.cell(i), table) || lacksTrait(i))
            .count();
    return !recurs && (2 * odd >= row.width() || (below.size() > 1 && textOverValues() > 0));
  }

  private static boolean resemblesColumn(String cell, TableSchema table) {
    String letters = String.join("", CellText.words(cell));
    return letters.length() > 1
        && table.fields().stream()
            .anyMatch(field -> String.join("", CellText.words(field.name())).equals(letters));
  }

  private boolean lacksTrait(int column) {
    List<String> values = TextRow.valuesOf(below, column);
    return values.size() > 1
        && TRAITS_OF_VALUES.stream()
            .anyMatch(trait -> !trait.test(row.cell(column)) && values.stream().allMatch(trait));
  }

  /** Whether its numbers or dates name periods, as in {@code name,2025,2026}. */
  boolean namesPeriods() {
    int[] typed = row.typedColumns().toArray();
    if (typed.length == 0) {
      return false;
    }
    boolean namedBeside = usualNames() > 0 || textOverValues() > 0;
    if (IntStream.of(typed).allMatch(this::isDateOverNumbers)) {
      return typed.length > 1 || namedBeside;
    }
    if (IntStream.of(typed).allMatch(i -> isYear(row.cell(i)))) {
      boolean yearsBelow =
          IntStream.of(typed)
              .mapToObj(i -> TextRow.valuesOf(below, i))
              .allMatch(values -> values.stream().allMatch(HeaderSigns::isYear));
      return yearsBelow ? namedBeside && isSeries(typed) : namedBeside || isSeries(typed);
    }
    return usualNames() > 0
        && IntStream.of(typed).allMatch(i -> row.cell(i).matches("\\d\\d?"))
        && Integer.parseInt(row.cell(typed[0])) <= 1
        && isSeries(typed);
  }

  /** Whether its only numbers could be years, and no number below has as many digits. */
  boolean mayNameYears() {
    return row.hasTypedCell()
        && row.typedColumns()
            .allMatch(i -> {
              List<String> values = TextRow.valuesOf(below, i);
              return isYear(row.cell(i))
                  && !values.isEmpty()
                  && values.stream().noneMatch(value -> value.matches("-?\\d{4}"));
            });
  }

  /**
   * Whether its numbers or truth values are names, as in {@code id,10,20}, in R's {@code "1","2"}
   * over bare numbers, and in pandas' {@code ,0,1}.
   */
  boolean numbersColumns() {
    int[] typed = row.typedColumns().toArray();
    boolean fromZero =
        IntStream.range(1, row.width()).allMatch(i -> row.cell(i).equals(String.valueOf(i - 1)));
    boolean besideIndex =
        row.cell(0).isEmpty() && fromZero && below.stream().noneMatch(r -> r.cell(0).isEmpty());
    return !below.isEmpty()
        && (besideIndex
            || row.textOverValues(below).anyMatch(this::isUsualName)
            || (isCountOverFractions(typed) && typed.length > 2 && row.cell(0).equals("0"))
            || (isCount(typed) && textOverValues() > 0)
            || IntStream.of(typed).allMatch(this::isUnlikeNumbersBelow));
  }

  /** Whether it has one sign of that, which a row of data may have too. */
  boolean mayNumberColumns() {
    return below.size() > 1
        && (textOverValues() > 0
            || isCountOverFractions(row.typedColumns().toArray())
            || (isUsualName(0) && row.typedColumns().count() > 1));
  }

  private boolean isCount(int[] columns) {
    return IntStream.of(columns).allMatch(i -> row.cell(i).matches("\\d{1,9}"))
        && isSeries(columns);
  }

  private boolean isCountOverFractions(int[] columns) {
    return isCount(columns) && IntStream.of(columns).allMatch(i -> allBelow(i, "-?\\d+[.,]\\d.*"));
  }

  private boolean isUnlikeNumbersBelow(int column) {
    boolean quotedAlone =
        row.quoted().cardinality() == row.width()
            && row.cell(column).matches("[-.\\d]+")
            && below.stream().noneMatch(other -> other.quoted().get(column));
    return (quotedAlone || row.cell(column).matches("(?i)true|false"))
        && allBelow(column, "-?\\d.*");
  }

  private boolean allBelow(int column, String regex) {
    List<String> values = TextRow.valuesOf(below, column);
    return !values.isEmpty() && values.stream().allMatch(value -> value.matches(regex));
  }

  /** Whether it has nothing above the columns of numbers, as a row whose values are NULL has. */
  boolean lacksOnlyValues() {
    int[] typedBelow =
        IntStream.range(0, row.width()).filter(i -> TextRow.isTypedColumn(below, i)).toArray();
    return !row.cell(0).isEmpty()
        && usualNames() == 0
        && typedBelow.length > 0
        && IntStream.of(typedBelow).allMatch(i -> row.cell(i).isEmpty());
  }

  private boolean isDateOverNumbers(int column) {
    return DateParser.matchAnySpelling(row.cell(column)) != null
        && TextRow.isTypedColumn(below, column)
        && TextRow.valuesOf(below, column).stream()
            .allMatch(v -> DateParser.matchAnySpelling(v) == null);
  }

  private static boolean isYear(String cell) {
    return cell.matches("(19|20)\\d\\d");
  }

  /** Two numbers that differ by one, or more at even steps. */
  private boolean isSeries(int[] columns) {
    int[] steps =
        IntStream.range(1, columns.length)
            .map(i ->
                Integer.parseInt(row.cell(columns[i])) - Integer.parseInt(row.cell(columns[i - 1])))
            .distinct()
            .toArray();
    return steps.length == 1 && steps[0] != 0 && (columns.length > 2 || Math.abs(steps[0]) == 1);
  }

  /** Whether it has units above numbers, and nothing else but blanks and dashes. */
  boolean holdsUnits() {
    return !row.hasTypedCell()
        && row.textOverValues(below).anyMatch(i -> Vocabulary.isUnit(row.cell(i)))
        && row.filledColumns()
            .allMatch(i ->
                Vocabulary.isUnit(row.cell(i))
                    || CellText.meansMissing(row.cell(i))
                    || TextRow.isTypedColumn(below, i));
  }
}
