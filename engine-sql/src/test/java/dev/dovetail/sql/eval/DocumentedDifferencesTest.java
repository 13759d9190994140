package dev.dovetail.sql.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dovetail.sql.script.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the examples in the manual's tables of differences from PostgreSQL. */
class DocumentedDifferencesTest {
  private static final Pattern CELL_BORDER = Pattern.compile("\\s*(?<!\\\\)\\|\\s*");

  @TestFactory
  Stream<DynamicTest> eachExampleGivesTheResultBesideIt() throws IOException {
    String section =
        Files.readString(TestFiles.root().resolve("docs/sql.md"))
            .split("\n## Differences from PostgreSQL\n")[1]
            .split("\n## ")[0];
    List<String[]> rows =
        section
            .lines()
            .filter(line -> line.startsWith("| ") && !line.startsWith("| Difference"))
            .map(CELL_BORDER::split)
            .toList();
    assertThat(rows).isNotEmpty();
    return rows.stream()
        .map(cells ->
            dynamicTest(
                cells[2],
                () -> assertThat(run(cells[2])).isEqualTo(cells[3]).isNotEqualTo(cells[4])));
  }

  /** The first value of the last statement, as the tables write it. */
  private static String run(String example) throws SQLException {
    String sql = example.replace("`", "").replace("\\|", "|");
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:");
        Statement statement = connection.createStatement()) {
      try {
        for (String each :
            (sql.matches("(SELECT|CREATE) .*") ? sql : "SELECT " + sql).split("; ")) {
          statement.execute(each);
        }
        ResultSet result = statement.getResultSet();
        if (result == null) {
          return "no error";
        }
        return result.next() ? "`" + result.getString(1) + "`" : "no row";
      } catch (SQLException e) {
        return "error " + e.getSQLState();
      }
    }
  }
}
