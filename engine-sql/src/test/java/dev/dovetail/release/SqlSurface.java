package dev.dovetail.release;

import dev.dovetail.core.optimizer.Optimizer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Lists the functions, types, settings and generated tables that SQL can name. */
final class SqlSurface {
  private static final List<String> SETTING_VALUES =
      List.of(
          "join_order = 'auto'",
          "join_order = 'dpsub'",
          "join_order = 'greedy'",
          "join_order = 'written'",
          "join_filters = 'auto'",
          "join_filters = 'off'",
          "join_filters = 'runtime'",
          "join_filters = 'double_scan'",
          "conflict_detector = false",
          "bloom_false_positive_rate = 0.0001",
          "bloom_false_positive_rate = 0.5",
          "threads = 3",
          "memory_limit = '50%'",
          "memory_limit = '2GB'",
          "memory_limit = '512MiB'",
          "batch_size = 1",
          "fast_paths = false");

  private SqlSurface() {}

  static Set<String> list() throws SQLException {
    Set<String> lines = new TreeSet<>();
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:");
        Statement statement = connection.createStatement()) {
      add("function", connection.getMetaData().getFunctions(null, null, "%"), 3, lines);
      add("type", connection.getMetaData().getTypeInfo(), 1, lines);
      add("setting", statement.executeQuery("SHOW ALL"), 1, lines);
      for (String procedure : List.of("dbgen", "dsdgen")) {
        statement.execute("CALL " + procedure + "(sf = 0)");
        Set<String> tables = new TreeSet<>();
        add("SELECT * FROM", statement.executeQuery("SHOW TABLES"), 1, tables);
        for (String query : tables) {
          lines.add(procedure + ": " + columnsOf(statement, query));
          statement.execute(query.replace("SELECT * FROM", "DROP TABLE"));
        }
      }
      lines.add(columnsOf(statement, "SHOW TABLES"));
      lines.add(columnsOf(statement, "DESCRIBE SELECT 1"));
    }
    return lines;
  }

  /** The SET statements that a release accepts. */
  static List<String> settingStatements() {
    Set<String> values = new TreeSet<>(SETTING_VALUES);
    Optimizer.optionalPasses().forEach(pass -> values.add("disabled_rewrites = '" + pass + "'"));
    return values.stream().map(value -> "SET " + value).toList();
  }

  private static String columnsOf(Statement statement, String query) throws SQLException {
    ResultSetMetaData columns = statement.executeQuery(query).getMetaData();
    List<String> described = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      described.add(columns.getColumnName(i) + " " + columns.getColumnTypeName(i));
    }
    return query + " gives " + described;
  }

  private static void add(String kind, ResultSet rows, int column, Set<String> lines)
      throws SQLException {
    try (rows) {
      while (rows.next()) {
        lines.add(kind + " " + rows.getString(column));
      }
    }
  }
}
