package dev.dovetail.sql.fuzz;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A database behind JDBC, whose results come back as text that is the same for both engines. */
final class JdbcEngine implements AutoCloseable {
  static final int MAX_ROWS = 3000;
  private static final int TIMEOUT_SECONDS = 60;

  /** Keeps the points where rounding tips over away from the round numbers that results have. */
  private static final double ROUNDING_OFFSET = 0.1415926;

  private final Connection connection;

  private JdbcEngine(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
  }

  static JdbcEngine dovetail() throws SQLException {
    return new JdbcEngine("jdbc:dovetail:");
  }

  static JdbcEngine duckDb() throws SQLException {
    JdbcEngine engine = new JdbcEngine("jdbc:duckdb:");
    engine.execute(
        List.of(
            "SET autoinstall_known_extensions = false",
            "SET threads = 1",
            "SET integer_division = true",
            "SET default_null_order = 'nulls_last_on_asc_first_on_desc'"));
    return engine;
  }

  void execute(List<String> statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** The rows, sorted unless they are ordered. More than {@link #MAX_ROWS} means cut short. */
  List<String> query(String sql, boolean ordered) throws SQLException {
    List<String> statements = List.of(sql.split(FuzzQuery.THEN));
    execute(statements.subList(0, statements.size() - 1));
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      try (ResultSet result = statement.executeQuery(statements.getLast())) {
        String[] cells = new String[result.getMetaData().getColumnCount()];
        while (rows.size() <= MAX_ROWS && result.next()) {
          for (int i = 0; i < cells.length; i++) {
            cells[i] = text(result.getObject(i + 1));
          }
          rows.add(String.join("|", cells));
        }
      }
    }
    if (!ordered) {
      Collections.sort(rows);
    }
    return rows;
  }

  /** DuckDB's answer with its optimizer off. */
  List<String> queryUnoptimized(String sql, boolean ordered) throws SQLException {
    execute(List.of("PRAGMA disable_optimizer"));
    try {
      return query(sql, ordered);
    } finally {
      execute(List.of("PRAGMA enable_optimizer"));
    }
  }

  private static String text(Object value) {
    return switch (value) {
      case null -> "NULL";
      case Double number when !(Math.abs(number) < 1e12) -> "%.9e".formatted(number);
      case Double number ->
          BigDecimal.valueOf((long) Math.floor(number * 1e6 + ROUNDING_OFFSET), 6)
              .stripTrailingZeros()
              .toPlainString();
      case BigDecimal number -> number.stripTrailingZeros().toPlainString();
      default -> value.toString();
    };
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
