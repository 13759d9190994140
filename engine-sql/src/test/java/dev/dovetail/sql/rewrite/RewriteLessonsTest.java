package dev.dovetail.sql.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.optimizer.Optimizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the lesson of each pass in {@code resources/rewrites}. A lesson is a list of examples: a
 * comment, a query, the plan before and after the first run of the pass that changes it, and the
 * rows. The rows must also be DuckDB's. With {@code -Dlessons.record=true} the files are brought up
 * to date.
 */
class RewriteLessonsTest {
  private static final Path LESSONS =
      Path.of(System.getProperty("dovetail.root"), "engine-sql/src/test/resources/rewrites");

  private static Connection dovetail;
  private static Connection duckdb;

  @BeforeAll
  static void createTables() throws IOException, SQLException {
    dovetail = DriverManager.getConnection("jdbc:dovetail:");
    duckdb = Queries.openDuckDb();
    for (String statement : Files.readAllLines(LESSONS.resolve("schema.sql"))) {
      Queries.run(dovetail, statement);
      Queries.run(duckdb, statement);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    dovetail.close();
    duckdb.close();
  }

  static Stream<String> passes() {
    return Stream.concat(Optimizer.optionalPasses().stream(), Stream.of("decorrelate"));
  }

  @ParameterizedTest
  @MethodSource("passes")
  void lessonIsTrue(String pass) throws IOException, SQLException {
    Path file = LESSONS.resolve(pass + ".lesson");
    List<String> examples = new ArrayList<>();
    for (String example : Files.readString(file).split("\n\n")) {
      String question = example.split("\n----")[0].strip();
      String query =
          question.lines().filter(line -> !line.startsWith("#")).collect(Collectors.joining("\n"));
      List<String> rows = Queries.sortedRows(dovetail, query);
      assertThat(rows).as(query).isEqualTo(Queries.sortedRows(duckdb, query));
      examples.add(
          question
              + "\n"
              + plans(pass, query)
              + "---- rows\n"
              + rows.stream().map(row -> row + "\n").collect(Collectors.joining()));
    }
    String actual = String.join("\n", examples);
    if (Boolean.getBoolean("lessons.record")) {
      Files.writeString(file, actual);
    }
    assertThat(actual).isEqualTo(Files.readString(file)).contains("---- after");
  }

  private static String plans(String pass, String query) throws SQLException {
    String explanation =
        String.join("\n", Queries.rows(dovetail, "EXPLAIN (PASSES) " + query)) + "\n";
    String plan = "";
    String unchanged = "";
    for (String step :
        explanation.substring(explanation.indexOf("\nAfter ") + 1).split("(?m)^After ")) {
      String printed =
          step.lines()
              .skip(1)
              .takeWhile(line -> line.startsWith("  "))
              .map(line -> line.substring(2) + "\n")
              .collect(Collectors.joining());
      if (step.startsWith(pass + " ")) {
        if (!printed.isEmpty() && !printed.equals(plan)) {
          return "---- before\n" + plan + "---- after\n" + printed;
        }
        unchanged = "---- unchanged\n" + plan;
      }
      plan = printed.isEmpty() ? plan : printed;
    }
    return unchanged;
  }
}
