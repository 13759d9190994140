package dev.dovetail.release;

import dev.dovetail.core.optimizer.Optimizer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Lists the functions, types and settings that SQL can name. */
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
    }
    return lines;
  }

  /** The SET statements that a release accepts. */
  static List<String> settingStatements() {
    Set<String> values = new TreeSet<>(SETTING_VALUES);
    Optimizer.optionalPasses().forEach(pass -> values.add("disabled_rewrites = '" + pass + "'"));
    return values.stream().map(value -> "SET " + value).toList();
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
