package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TeachingCommandsTest {
  private static final String JOIN =
      "CREATE TABLE t AS SELECT * FROM (VALUES (1), (2), (2), (NULL)) v(x); SELECT a.x FROM t a JOIN t b ON a.x = b.x";

  private record Run(int status, String out, String err) {}

  @TempDir Path folder;

  @Test
  void q5FitsOneScreen() {
    Run run = run("explain", "5", "--sf", "0.01", "--runs", "1");
    assertThat(run.status()).isZero();
    assertThat(run.out().lines())
        .hasSizeLessThanOrEqualTo(40)
        .allMatch(line -> TerminalText.width(line) <= 120);
    assertThat(run.out())
        .startsWith("TPC-H Q5: 5 rows in")
        .contains("Scan lineitem", "rows probed", "\nTime ", "\nEstimates ")
        .doesNotContain("Multiplicity", "After ");
  }

  @Test
  void optionsAddTheFiveAnswersAndThePasses() {
    assertThat(run("explain", "--costs", "--passes", "--set", "join_filters=off", "-c", JOIN).out())
        .contains(
            "Multiplicity",
            "4 rows probed, 3 built (and 1 left out for a NULL key), 5 out",
            "2 rows with a NULL key",
            "After push_filters");
    assertThat(run("explain", "--costs", "--format", "json", "-c", JOIN).out())
        .startsWith("{\"plan\":")
        .contains("\"state_grows_with\":\"build rows\"");
  }

  @Test
  void passesAndAnswersAreFoldedAndLoseNothing() {
    String wide = "漢".repeat(150);
    Run run =
        run(
            "explain",
            "--passes",
            "--costs",
            "--runs",
            "1",
            "-c",
            JOIN + " WHERE CAST(a.x AS VARCHAR) || '\t' <> '" + wide + "'");
    Run q5 = run("explain", "5", "--sf", "0.01", "--runs", "1", "--passes", "--costs");
    assertThat((run.out() + q5.out()).lines()).allMatch(line -> TerminalText.width(line) <= 120);
    assertThat(run.out().substring(run.out().indexOf("After ")).replaceAll("\\s", ""))
        .contains(wide);
    assertThat(q5.out().replaceAll("\\s+", " ")).contains("l_shipinstruct, l_shipmode, l_comment]");
  }

  @Test
  void csvAndMarkdownHaveARowForEachOperator() {
    assertThat(
            run("explain", "--format", "csv", "--set", "join_filters=off", "-c", JOIN)
                .out()
                .lines())
        .hasSize(4)
        .startsWith(
            "id,parent_id,name,detail,estimated_rows,actual_rows,rows_in,rows_built,rows_before_first_output,entries,null_keys,nanos,peak_memory_bytes")
        .anyMatch(line -> line.matches("\\d,,HashJoin,inner on .*,\\d+,5,4,3,7,3,2,\\d+,\\d+"));
    assertThat(run("explain", "--format", "markdown", "--costs", "-c", JOIN).out())
        .startsWith("| id")
        .contains("state_grows_with", "build rows");
    assertThat(run("explain", "--format", "csv", "--passes", "-c", JOIN).err())
        .contains("--passes needs the format table or json");
  }

  @Test
  void aFilterNamesTheTableOfItsSource() {
    assertThat(run("explain", "--set", "join_filters=runtime", "-c", JOIN).out())
        .containsPattern("← x in [ab]\\.x: removed 1 of 4");
  }

  @Test
  void theStatementHasTheAnswersTooAndMeasuresOnlyWithAnalyze() {
    assertThat(run("-c", JOIN.replace("SELECT a.x", "EXPLAIN (COSTS) SELECT a.x")).out())
        .contains("Requires")
        .doesNotContain("Measured");
    assertThat(run("-c", JOIN.replace("SELECT a.x", "EXPLAIN (ANALYZE, COSTS) SELECT a.x")).out())
        .contains("Requires", "Measured");
  }

  @Test
  void explainAndCompareWritePages() throws IOException {
    Path page = folder.resolve("page.html");
    assertThat(run("explain", "-c", JOIN, "--html", page.toString()).err())
        .contains("Wrote " + page);
    assertThat(Files.readString(page)).contains("\"sql\":\"SELECT a.x FROM t a");
    assertThat(run("compare", "--runs", "1", "-c", JOIN, "--html", page.toString()).status())
        .isZero();
    assertThat(Files.readString(page))
        .contains("written, filters off", "greedy, filters off", "dpsub, filters auto");
  }

  @ParameterizedTest
  @ValueSource(strings = {"explain", "compare"})
  void aPageNeverOverwritesAnInput(String command) throws IOException {
    Path queried = Files.writeString(folder.resolve("queried.csv"), "x\n1\n");
    Path copied = Files.writeString(folder.resolve("copied.txt"), "x\n2\n");
    String sql =
        "CREATE TABLE t (x INTEGER); COPY t FROM '%s'; SELECT * FROM t, '%s/*.csv'"
            .formatted(copied, folder);
    Path script = Files.writeString(folder.resolve("q.sql"), sql);
    for (Path page :
        List.of(
            script,
            folder.resolve("../" + folder.getFileName() + "/./q.sql"),
            Files.createSymbolicLink(folder.resolve("symbolic.html"), script),
            Files.createLink(folder.resolve("hard.html"), script),
            queried,
            copied)) {
      Run run = run(command, "--runs", "1", "-f", script.toString(), "--html", page.toString());
      assertThat(run.err()).contains("would overwrite the input");
      assertThat(run.status()).isEqualTo(2);
    }
    assertThat(script).hasContent(sql);
    assertThat(queried).hasContent("x\n1");
    assertThat(copied).hasContent("x\n2");
  }

  @Test
  void wrongUsageIsExplained() {
    Map.of(
            List.of("explain"), "name one query",
            List.of("explain", "5", "-c", "SELECT 1"), "name one query",
            List.of("explain", "23"), "queries 1 to 22",
            List.of("explain", "-c", ";"), "no query",
            List.of("explain", "-c", "SELECT 1", "--runs", "0"), "at least 1",
            List.of("explain", "-c", "SELECT 1", "--html", folder.toString()), "it is a folder",
            List.of(
                    "compare",
                    "-c",
                    "SELECT 1",
                    "--html",
                    folder.resolve("no/page.html").toString()),
                "there is no folder",
            List.of("learn", "99"), "there is no lesson '99'",
            List.of("learn", "and"), "could be",
            List.of("learn", "missing.md"), "no such file")
        .forEach((arguments, message) -> {
          Run run = run(arguments.toArray(String[]::new));
          assertThat(run.err()).contains(message);
          assertThat(run.status()).isEqualTo(2);
        });
    assertThat(run("explain", "-c", "CREATE TABLE t (x INTEGER)").err())
        .contains("expected a query");
  }

  @Test
  void learnListsLessonsAndWaitsForPredictionsAtATerminal() {
    assertThat(run("learn").out()).contains("01-bags-and-sets", "13-user-functions");
    assertThat(run("learn", "bags").out())
        .startsWith("Bags and sets")
        .doesNotContain("You predicted");
    assertThat(type("eight\n", "learn", "1").out())
        .containsSubsequence(
            "Predict: ", "UNION ALL SELECT", "You predicted: eight", "gave 8 rows");
  }

  @Test
  void aLessonsPlanIsCutAtTheScreensEdge() throws IOException {
    Path lesson =
        Files.writeString(
            folder.resolve("wide.md"),
            "# Wide\n```plan q\nSELECT random()\n" + "+ random()\n".repeat(20) + "```\n");
    assertThat(run("learn", lesson.toString()).out().lines())
        .allMatch(line -> TerminalText.width(line) <= 120)
        .anyMatch(line -> line.contains("Project") && line.endsWith("…"));
  }

  @Test
  void aTeachersOwnLessonRunsAndFailsIfItsClaimIsFalse() throws IOException {
    Path lesson =
        Files.writeString(
            folder.resolve("mine.md"),
            "# Mine\r\n```sql q\r\nSELECT 7 / 2 AS half\r\n```\r\n```check\r\n{q.value} = 3.5\r\n```\r\n");
    Run run = run("learn", lesson.toString());
    assertThat(run.out()).contains("half");
    assertThat(run.err()).contains("line 6", "as it reads 3 = 3.5");
    assertThat(run.status()).isEqualTo(1);
  }

  private static Run run(String... arguments) {
    return type("", arguments);
  }

  /** With any keys, the console is a terminal. */
  private static Run type(String keys, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(
            new ByteArrayInputStream(keys.getBytes(StandardCharsets.UTF_8)),
            out,
            new PrintWriter(err, true),
            !keys.isEmpty(),
            0,
            false);
    return new Run(Main.run(console, arguments), out.toString(), err.toString());
  }
}
