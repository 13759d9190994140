package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.exec.format.FileErrors;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A record as strings, for the few at either end of a file that show its layout.
 *
 * @param afterGap whether an empty row is right above it
 */
public record TextRow(long line, List<String> cells, BitSet quoted, boolean afterGap) {
  private static final int ROWS_COMPARED = 20;

  public int width() {
    return cells.size();
  }

  /** Without the spaces around it, and empty past the row's end. */
  public String cell(int index) {
    return index < width() ? CellText.strip(cells.get(index)) : "";
  }

  public IntStream filledColumns() {
    return IntStream.range(0, width()).filter(i -> !cell(i).isEmpty());
  }

  public int filled() {
    return (int) filledColumns().count();
  }

  public String firstFilled() {
    return filledColumns().mapToObj(this::cell).findFirst().orElse("");
  }

  /** The columns in which it has a number, a date or a truth value. */
  public IntStream typedColumns() {
    return filledColumns().filter(i -> ColumnEvidence.looksTyped(cell(i)));
  }

  public boolean hasTypedCell() {
    return typedColumns().findAny().isPresent();
  }

  /** Whether a space follows each of its delimiters. */
  public boolean isPadded() {
    List<String> bare =
        IntStream.range(1, width())
            .filter(i -> !quoted.get(i) && !cells.get(i).isEmpty())
            .mapToObj(cells::get)
            .toList();
    return !bare.isEmpty() && bare.stream().allMatch(cell -> cell.startsWith(" "));
  }

  /** The columns in which it has text, and the rows below have only numbers, dates or such. */
  public IntStream textOverValues(List<TextRow> below) {
    return filledColumns()
        .filter(i ->
            !CellText.meansMissing(cell(i))
                && !ColumnEvidence.looksTyped(cell(i))
                && isTypedColumn(below, i));
  }

  public static boolean isTypedColumn(List<TextRow> rows, int column) {
    List<String> values = valuesOf(rows, column);
    return !values.isEmpty() && values.stream().allMatch(ColumnEvidence::looksTyped);
  }

  /** What the first of these rows hold in a column, apart from blanks and the likes of n/a. */
  public static List<String> valuesOf(List<TextRow> rows, int column) {
    return rows.stream()
        .limit(ROWS_COMPARED)
        .map(row -> row.cell(column))
        .filter(value -> !value.isEmpty() && !CellText.meansMissing(value))
        .toList();
  }

  /** Its filled cells, for a message. */
  public String quote() {
    return FileErrors.quote(String.join(", ", filledColumns().mapToObj(this::cell).toList()));
  }
}
