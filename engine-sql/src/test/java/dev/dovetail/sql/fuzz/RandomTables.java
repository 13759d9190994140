package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Small tables with the same columns. Some are empty, and each column has its own share of NULLs.
 */
final class RandomTables {
  private static final int TABLES = 6;

  private record Definition(String name, String type, Domain domain) {}

  private static final List<Definition> COLUMNS =
      List.of(
          new Definition("a", "INTEGER", Domain.INTEGER),
          new Definition("b", "BIGINT", Domain.INTEGER),
          new Definition("g", "BIGINT", Domain.SPARSE),
          new Definition("d", "DECIMAL(6,1)", Domain.DECIMAL),
          new Definition("e", "DECIMAL(24,3)", Domain.DECIMAL),
          new Definition("f", "DOUBLE", Domain.DOUBLE),
          new Definition("s", "VARCHAR", Domain.TEXT),
          new Definition("u", "VARCHAR", Domain.TEXT),
          new Definition("w", "DATE", Domain.DATE),
          new Definition("p", "BOOLEAN", Domain.BOOLEAN));

  private RandomTables() {}

  static String anyTable(Dice dice) {
    return "t" + dice.below(TABLES);
  }

  /** The columns of any of the tables under an alias. The first, {@code id}, is unique. */
  static Scope scope(String alias) {
    return new Scope(
        Stream.concat(
                Stream.of(new Scope.Name(alias + ".id", Domain.INTEGER)),
                COLUMNS.stream()
                    .map(column -> new Scope.Name(alias + "." + column.name(), column.domain())))
            .toList());
  }

  /** The table with a column {@code a} that cannot be computed where it was zero. */
  static String failing(String table) {
    return COLUMNS.stream()
        .map(column -> column.name().equals("a") ? Hazard.quotient("a") + " AS a" : column.name())
        .collect(Collectors.joining(", ", "(SELECT id, ", " FROM " + table + ")"));
  }

  /** The columns after {@code id}, with their types. */
  static String definitions() {
    return COLUMNS.stream()
        .map(column -> column.name() + " " + column.type())
        .collect(Collectors.joining(", "));
  }

  static List<String> statements(Dice dice) {
    List<String> statements = new ArrayList<>();
    for (int table = 0; table < TABLES; table++) {
      statements.add("DROP TABLE IF EXISTS t" + table);
      statements.add(
          "CREATE TABLE t%d (id INTEGER%s, %s)"
              .formatted(
                  table, dice.pick("", " NOT NULL", " PRIMARY KEY", " UNIQUE"), definitions()));
      int rows =
          dice.percent(5) ? 0 : dice.percent(12) ? dice.between(20, 45) : dice.between(1, 12);
      if (rows > 0) {
        statements.add("INSERT INTO t" + table + " VALUES " + values(rows, dice));
      }
    }
    return statements;
  }

  private static String values(int rows, Dice dice) {
    List<Integer> ids = IntStream.range(0, rows).boxed().toList();
    List<List<String>> columns = new ArrayList<>();
    columns.add(
        (dice.percent(50) ? ids : dice.shuffled(ids)).stream().map(String::valueOf).toList());
    for (Definition column : COLUMNS) {
      int nullPercent = dice.pick(List.of(0, 0, 0, 15, 15, 30, 30, 50, 50, 95));
      List<String> values =
          dice.several(
              rows, rows, () -> dice.percent(nullPercent) ? "NULL" : column.domain().literal(dice));
      // Sorted columns are detected at load, and plans rely on that.
      columns.add(dice.percent(15) ? values.stream().sorted().toList() : values);
    }
    return ids.stream()
        .map(row ->
            columns.stream()
                .map(column -> column.get(row))
                .collect(Collectors.joining(", ", "(", ")")))
        .collect(Collectors.joining(", "));
  }
}
