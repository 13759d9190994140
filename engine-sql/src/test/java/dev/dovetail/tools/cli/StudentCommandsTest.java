package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.tools.course.Exercise;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code exercise}, and {@code compare --student}. */
class StudentCommandsTest {
  private static final String OUTER_JOIN =
      """
      CREATE TABLE a AS SELECT n FROM range(5) t(n); CREATE TABLE b AS SELECT n FROM range(50) t(n);
      CREATE TABLE c AS SELECT n * 2 AS n FROM range(20) t(n);
      SELECT * FROM a LEFT JOIN (b JOIN c ON b.n = c.n) ON a.n = b.n\
      """;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"1, the plans cost", "2, there is a cheaper plan for", "3, the joins output"})
  void theStarterFailsAndASolutionPasses(int number, String shortcoming) throws IOException {
    Exercise exercise = Exercise.values()[number - 1];
    assertThat(run("exercise", "" + number, write(exercise.starter()))).as(err::toString).isOne();
    assertThat(out.toString()).contains("Not yet: ", shortcoming).doesNotContain("WRONG", "Passed");
    assertThat(run("exercise", "" + number, write(solved(exercise)))).as(out::toString).isZero();
    assertThat(out.toString()).endsWith("Passed.\n");
  }

  @Test
  void compareChecksAStudentsPlanAndTimesItBesideOurs() throws IOException {
    assertThat(
            run(
                "compare",
                "--runs",
                "1",
                "--student",
                write(solved(Exercise.DPSUB)),
                "-c",
                OUTER_JOIN))
        .as(err::toString)
        .isZero();
    assertThat(out.toString())
        .containsPattern("query +yes +yes +1.00")
        .containsPattern("greedy +student +faster, with filters off");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          return p.join(p.join(t.get(0), t.get(1)), t.get(2)); | associativity(left, inner) does not hold
          return p.join(t.get(1), t.get(2));                   | leaves out [a]
          return p.join(t.get(0), t.get(0));                   | (a) and (a) have a table in common at line 4
          return null;                                         | order returned null
          while (true) p.mayJoin(t.get(0), t.get(1));          | ran past the time limit
          return 1;                                            | Mine.java:4: error: incompatible types
          """)
  void aMistakeIsNamed(String body, String message) throws IOException {
    String source =
        """
        import dev.dovetail.sql.api.joins.*;
        class Mine implements JoinEnumerator { public JoinPlan order(JoinProblem p) {
          var t = p.tables();
          %s
        } }
        """
            .formatted(body);
    assertThat(run("compare", "--time-limit", "0.5", "--student", write(source), "-c", OUTER_JOIN))
        .isOne();
    assertThat(out + "" + err).contains(message).doesNotContain("bug in Dovetail");
  }

  private static String solved(Exercise exercise) {
    String starter = exercise.starter();
    return switch (exercise) {
      case GREEDY ->
          starter
              .replace(
                  "chosenA == null",
                  "(chosenA == null || problem.join(a, b).cost() - a.cost() - b.cost() < least)")
              .replace(
                  "chosenA = a;",
                  "chosenA = a; least = problem.join(a, b).cost() - a.cost() - b.cost();")
              .replace("JoinPlan chosenB = null;", "JoinPlan chosenB = null; double least = 0;");
      case DPSUB ->
          starter.replace(
              "best[set] == null",
              "(best[set] == null || problem.join(a, b).cost() < best[set].cost())");
      case COST_MODEL -> starter.replace("return build.rows();", "return rows + 2 * build.rows();");
    };
  }

  private String write(String source) throws IOException {
    return Files.writeString(folder.resolve("Mine.java"), source).toString();
  }

  private int run(String... arguments) {
    return Main.run(
        new Console(InputStream.nullInputStream(), out, new PrintWriter(err), false, 0, false),
        arguments);
  }
}
