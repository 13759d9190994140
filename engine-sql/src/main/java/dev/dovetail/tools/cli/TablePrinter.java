package dev.dovetail.tools.cli;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.RowCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table with types in its header and the row count below. The first rows settle the widths, and
 * the rest stream. On a terminal, wide text is cut and the last columns are left out until the
 * table fits; numbers are never cut, and nothing at all is cut in a file or a pipe.
 */
final class TablePrinter implements RowPrinter {
  private static final int ROWS_MEASURED = 10_000;
  private static final int CHARACTERS_MEASURED = 8 << 20;
  private static final int NARROWEST_TEXT = 10;
  private static final int BORDER = 3;

  private final List<String> names;
  private final List<SqlType> types;
  private final Console console;
  private final List<List<String>> pending = new ArrayList<>();
  private final long maxRows;
  private long rowsShown;
  private long pendingCharacters;
  private int @Nullable [] widths;

  TablePrinter(List<String> names, List<SqlType> types, Console console, long maxRows) {
    this.maxRows = maxRows;
    this.names = names.stream().map(TerminalText::escape).toList();
    this.types = types;
    this.console = console;
  }

  @Override
  public void print(RowCursor row) {
    if (rowsShown == maxRows) {
      return;
    }
    rowsShown++;
    pending.add(
        IntStream.range(0, names.size()).mapToObj(column -> cell(row.getString(column))).toList());
    pendingCharacters += pending.getLast().stream().mapToLong(String::length).sum();
    if (pending.size() == ROWS_MEASURED || pendingCharacters > CHARACTERS_MEASURED) {
      printPending();
    }
  }

  @Override
  public void finish(long rowCount) {
    int[] shown = printPending();
    printRule(shown, "└", "┴", "┘");
    // Formatting first loads the locale's data, which a small result should not wait for.
    console.println(
        (rowCount < 1000 ? Long.toString(rowCount) : String.format(Locale.ROOT, "%,d", rowCount))
            + (rowCount == 1 ? " row" : " rows")
            + (rowsShown == rowCount
                ? ""
                : "; the first " + rowsShown + " are shown (see .maxrows)")
            + (shown.length == names.size()
                ? ""
                : "; " + shown.length + " of " + names.size() + " columns fit (CSV shows all)"));
  }

  /** The word NULL as text is quoted, to tell it from a NULL. */
  private static String cell(@Nullable String value) {
    return value == null ? "NULL" : value.equals("NULL") ? "'NULL'" : TerminalText.escape(value);
  }

  private int[] printPending() {
    int[] shown = widths;
    if (shown == null) {
      List<String> typeNames =
          types.stream().map(type -> type.toString().toLowerCase(Locale.ROOT)).toList();
      shown = chooseWidths(typeNames);
      widths = shown;
      printRule(shown, "┌", "┬", "┐");
      printRow(shown, names, true);
      printRow(shown, typeNames, true);
      printRule(shown, "├", "┼", "┤");
    }
    for (List<String> row : pending) {
      printRow(shown, row, false);
    }
    pending.clear();
    pendingCharacters = 0;
    return shown;
  }

  private int[] chooseWidths(List<String> typeNames) {
    int[] wanted = new int[names.size()];
    int[] least = new int[names.size()];
    for (int column = 0; column < wanted.length; column++) {
      int values = 0;
      for (List<String> row : pending) {
        values = Math.max(values, TerminalText.width(row.get(column)));
      }
      wanted[column] =
          Math.max(
              values,
              Math.max(TerminalText.width(names.get(column)), typeNames.get(column).length()));
      least[column] =
          Math.max(
              Math.min(wanted[column], NARROWEST_TEXT), types.get(column).isText() ? 0 : values);
    }
    return console.columns() == 0 ? wanted : fit(wanted, least, console.columns() - 1);
  }

  /** Takes as many columns as fit at their least, then shares out the room that is left. */
  private static int[] fit(int[] wanted, int[] least, int room) {
    int count = 0;
    while (count < least.length && (count == 0 || least[count] + BORDER <= room)) {
      room -= least[count++] + BORDER;
    }
    int[] fitted = Arrays.copyOf(least, count);
    for (boolean grew = true; grew; ) {
      grew = false;
      for (int column = 0; column < count && room > 0; column++) {
        if (fitted[column] < wanted[column]) {
          fitted[column]++;
          room--;
          grew = true;
        }
      }
    }
    return fitted;
  }

  private void printRow(int[] shown, List<String> cells, boolean header) {
    StringBuilder line = new StringBuilder("│");
    for (int column = 0; column < shown.length; column++) {
      SqlType type = types.get(column);
      boolean mayCut = console.columns() > 0 && (header || type.isText());
      String text =
          mayCut ? TerminalText.truncate(cells.get(column), shown[column]) : cells.get(column);
      line.append(' ').append(TerminalText.pad(text, shown[column], type.isNumeric())).append(" │");
    }
    console.println(line);
  }

  private void printRule(int[] shown, String left, String middle, String right) {
    console.println(
        Arrays.stream(shown)
            .mapToObj(width -> "─".repeat(width + 2))
            .collect(Collectors.joining(middle, left, right)));
  }
}
