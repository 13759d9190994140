package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tables with the columns of {@link RandomTables}, but large enough for several chunks, text
 * without a dictionary, and the operators' parallel paths. The columns id, g and s are unique.
 */
final class LargeTables {
  static final int TABLES = 4;
  private static final int[] MOST_ROWS = {150_000, 80_000, 5000, 60};

  private LargeTables() {}

  static List<String> statements(Dice dice) {
    List<String> statements = new ArrayList<>();
    statements.add("DROP TABLE IF EXISTS digit");
    statements.add("CREATE TABLE digit (n BIGINT)");
    statements.add(
        "INSERT INTO digit VALUES "
            + IntStream.range(0, 60)
                .mapToObj(n -> "(" + n + ")")
                .collect(Collectors.joining(", ")));
    for (int table = 0; table < TABLES; table++) {
      int rows = dice.between(MOST_ROWS[table] / 2, MOST_ROWS[table]);
      statements.add("DROP TABLE IF EXISTS t" + table);
      statements.add(
          "CREATE TABLE t%d AS SELECT %s FROM (SELECT x.n * 3600 + y.n * 60 + z.n AS i FROM digit x, digit y, digit z) numbers WHERE i < %d ORDER BY %s"
              .formatted(table, columns(dice), rows, dice.pick("i", "i", "i * 7919 % 100003")));
    }
    return statements;
  }

  private static String columns(Dice dice) {
    return String.join(
        ", ",
        "CAST(i AS INTEGER) AS id",
        "CAST(" + number(dice) + " AS INTEGER) AS a",
        number(dice) + " AS b",
        "i * 5000000000 AS g",
        "CAST(" + number(dice) + " * 0.5 AS DECIMAL(9,1)) AS d",
        "CAST(" + number(dice) + dice.pick("", " * 10000000000000") + " AS DECIMAL(24,3)) AS e",
        number(dice) + " * 0.25e0 AS f",
        "'a number ' || CAST(i AS VARCHAR) AS s",
        "'a number ' || CAST(" + number(dice) + " AS VARCHAR) AS u",
        "DATE '2024-02-01' + CAST(" + number(dice) + " % 2000 AS INTEGER) AS w",
        number(dice) + " % 2 = 0 AS p");
  }

  /** Ascending runs or scattered values, few or many, perhaps with NULLs. */
  private static String number(Dice dice) {
    String value =
        dice.percent(30)
            ? "(i / " + dice.pick("1", "4", "1000", "70000") + ")"
            : "(i * %d %% 1000003 %% %s - %d)"
                .formatted(
                    dice.between(1000, 900_000),
                    dice.pick("3", "50", "300", "5000", "100000"),
                    dice.below(2));
    return dice.percent(65)
        ? value
        : "(CASE WHEN %s THEN %s END)"
            .formatted(dice.pick("i % 7 > 0", "i % 3 = 0", "i > 66000 OR i < 30"), value);
  }
}
