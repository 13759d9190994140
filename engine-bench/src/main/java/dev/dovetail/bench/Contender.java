package dev.dovetail.bench;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** An engine, or one setting of it, that runs tasks. */
record Contender(String name, Connection connection) {
  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Every value of every row; for a statement without rows, its update count. */
  List<Object[]> fetch(String sql) throws SQLException {
    List<Object[]> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        rows.add(new Object[] {statement.getUpdateCount()});
        return rows;
      }
      ResultSet result = statement.getResultSet();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        Object[] row = new Object[width];
        for (int column = 0; column < width; column++) {
          row[column] = result.getObject(column + 1);
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
