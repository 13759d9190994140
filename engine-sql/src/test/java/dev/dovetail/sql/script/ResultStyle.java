package dev.dovetail.sql.script;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a script writes down a result. */
public enum ResultStyle {
  /**
   * A row per line, with tabs between values. NULL is {@code NULL} and empty text {@code (empty)}.
   * Values match by their text, except that floating-point numbers may differ in the last digits.
   */
  ROWS {
    @Override
    String difference(SqlScript.Step step, Outcome outcome) {
      List<String> actual = new ArrayList<>();
      for (RowCursor row = new RowCursor(outcome); row.next(); ) {
        actual.add(
            IntStream.range(0, outcome.types().size())
                .mapToObj(column -> text(row.getString(column)))
                .collect(Collectors.joining("\t")));
      }
      List<String> expected = new ArrayList<>(step.expected());
      if (step.sort().endsWith("sort") && !step.sort().equals("nosort")) {
        Collections.sort(actual);
        Collections.sort(expected);
      }
      boolean same =
          actual.size() == expected.size()
              && IntStream.range(0, actual.size())
                  .allMatch(i -> matches(expected.get(i), actual.get(i), outcome.types()));
      return same ? null : describe(expected, actual);
    }
  },

  /** SQLite's: a value per line, converted as its type letter says; long results as an MD5 sum. */
  VALUES {
    @Override
    String difference(SqlScript.Step step, Outcome outcome) {
      List<String[]> rows = new ArrayList<>();
      for (RowCursor row = new RowCursor(outcome); row.next(); ) {
        rows.add(
            IntStream.range(0, outcome.types().size())
                .mapToObj(column -> convert(row, column, step.types().charAt(column)))
                .toArray(String[]::new));
      }
      if (step.sort().equals("rowsort")) {
        rows.sort(Arrays::compare);
      }
      List<String> actual = rows.stream().flatMap(Arrays::stream).collect(Collectors.toList());
      if (step.sort().equals("valuesort")) {
        Collections.sort(actual);
      }
      if (step.expected().size() == 1
          && step.expected().getFirst().contains(" values hashing to ")) {
        actual = List.of(actual.size() + " values hashing to " + md5(actual));
      }
      return actual.equals(step.expected()) ? null : describe(step.expected(), actual);
    }
  };

  /** How the rows differ from those expected, or null if they do not. */
  abstract String difference(SqlScript.Step step, Outcome outcome);

  private static String text(String value) {
    return value == null ? "NULL" : value.isEmpty() ? "(empty)" : value;
  }

  private static boolean matches(String expectedRow, String actualRow, List<SqlType> types) {
    String[] expected = expectedRow.split("\t", -1);
    String[] actual = actualRow.split("\t", -1);
    return expectedRow.equals(actualRow)
        || (expected.length == types.size()
            && actual.length == types.size()
            && IntStream.range(0, expected.length)
                .allMatch(i ->
                    expected[i].equals(actual[i])
                        || (types.get(i).isFloating() && isClose(expected[i], actual[i]))));
  }

  private static boolean isClose(String expected, String actual) {
    try {
      double wanted = Double.parseDouble(expected);
      return Double.isFinite(wanted)
          && Math.abs(wanted - Double.parseDouble(actual)) <= 1e-9 * Math.abs(wanted);
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private static String convert(RowCursor row, int column, char letter) {
    if (row.isNull(column)) {
      return "NULL";
    }
    return switch (letter) {
      case 'I' -> String.valueOf(row.getLong(column));
      case 'R' -> String.format(Locale.ROOT, "%.3f", row.getDouble(column));
      default -> text(row.getString(column));
    };
  }

  private static String md5(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  private static String describe(List<String> expected, List<String> actual) {
    return "expected %d: %s\n but got %d: %s"
        .formatted(
            expected.size(),
            expected.stream().limit(20).toList(),
            actual.size(),
            actual.stream().limit(20).toList());
  }
}
