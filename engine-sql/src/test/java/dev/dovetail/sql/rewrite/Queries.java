package dev.dovetail.sql.rewrite;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs SQL on either engine. */
final class Queries {
  private Queries() {}

  static Connection openDuckDb() throws SQLException {
    Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
    run(duckdb, "SET integer_division = true");
    run(duckdb, "SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
    // DuckDB moves a division ahead of its guards.
    run(duckdb, "SET error_on_division_by_zero = false");
    run(duckdb, "SET threads = 1");
    return duckdb;
  }

  static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static List<String> rows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(Objects.toString(result.getString(i), "NULL"));
        }
        rows.add(String.join(" ", values));
      }
      return rows;
    }
  }

  static List<String> sortedRows(Connection connection, String query) throws SQLException {
    return rows(connection, query).stream().sorted().toList();
  }
}
