package dev.dovetail.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A user's program, which {@link ColdStart} starts: it loads TPC-H and runs a script by JDBC. */
final class EmbeddingProgram {
  private EmbeddingProgram() {}

  /** Takes the scale factor, and a file of queries that each end in a semicolon and a new line. */
  public static void main(String[] arguments) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:");
        Statement statement = connection.createStatement()) {
      statement.execute("CALL dbgen(sf = " + arguments[0] + ")");
      for (String query : Files.readString(Path.of(arguments[1])).split(";\n")) {
        try (ResultSet rows = statement.executeQuery(query)) {
          int columns = rows.getMetaData().getColumnCount();
          while (rows.next()) {
            for (int column = 1; column <= columns; column++) {
              rows.getObject(column);
            }
          }
        }
      }
    }
  }
}
