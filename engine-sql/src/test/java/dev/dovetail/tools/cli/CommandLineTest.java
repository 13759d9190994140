package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private static final String ROWS =
      "SELECT * FROM (VALUES (1.50, 'a,\"b\"|'), (NULL, ''), (-2, '=日本')) t(n, s)";

  private record Run(int status, String out, String err) {}

  @Test
  void aTableShowsTypesNullsAndAlignsWideCharacters() {
    assertThat(run("-c", "SELECT * FROM (VALUES (1, '日本語です'), (NULL, 'x\u001b[2J')) t(n, s)").out())
        .isEqualTo(
            """
            ┌─────────┬────────────┐
            │       n │ s          │
            │ integer │ varchar    │
            ├─────────┼────────────┤
            │       1 │ 日本語です │
            │    NULL │ x\\x1b[2J   │
            └─────────┴────────────┘
            2 rows
            """);
  }

  @Test
  void aLineOfOnlyScriptsActsAsIfItHadBeenParsed() {
    for (String sql : List.of(ROWS, "SELECT 1; SELECT 1 / 0", "", "@x", "'SELECT 1'", "tpch")) {
      for (String option : List.of("-c", "-f")) {
        assertThat(run("-c", "SELECT 2", option, sql))
            .isEqualTo(run("--format=table", "-c", "SELECT 2", option, sql));
      }
    }
  }

  @Test
  void everyCommandOfTheTrainingRunSucceeds(@TempDir Path folder) {
    StringWriter err = new StringWriter();
    Console console =
        new Console(
            java.io.InputStream.nullInputStream(),
            new StringWriter(),
            new PrintWriter(err),
            false,
            0,
            false);
    assertThat(TrainingRun.run(console, folder.resolve("it's here"))).as(err::toString).isZero();
    assertThat(err.toString()).contains("End a statement with").doesNotContain("Error");
  }

  @Test
  void noFormatPrintsADirectionOverrideOnATerminal() {
    for (OutputFormat format : OutputFormat.values()) {
      String sql = "SELECT 'a\u202eb\u2066' AS \"n\u202e\"";
      assertThat(run("", 80, "--format", format.name(), "-c", sql).out())
          .contains("u202eb", "u2066")
          .doesNotContain("\u202e", "\u2066");
    }
  }

  @Test
  void aLessonObeysFileAccess(@TempDir Path folder) throws java.io.IOException {
    Path target = folder.resolve("out.csv");
    Path lesson =
        Files.writeString(
            folder.resolve("lesson.md"),
            "# Title\n\n```setup\nCOPY (SELECT 1) TO '" + target + "'\n```\n");
    assertThat(run("--set", "file_access=false", "learn", lesson.toString()).err())
        .contains("file_access is off");
    assertThat(target).doesNotExist();
    assertThat(run("learn", lesson.toString()).status()).isZero();
    assertThat(target).exists();
  }

  @Test
  void aTableFitsTheTerminal() {
    String out =
        run("", 40, "-c", "SELECT repeat('語', 50) AS a, 1234567890123 AS b, repeat('y', 50) AS c")
            .out();
    assertThat(out.lines().filter(line -> !line.contains("row")))
        .allMatch(line -> TerminalText.width(line) <= 40);
    assertThat(out).contains("語…", "1234567890123", "2 of 3 columns");
  }

  @Test
  void otherFormatsAreExact() {
    assertThat(run("--format", "csv", "-c", ROWS).out())
        .isEqualTo("n,s\n1.50,\"a,\"\"b\"\"|\"\n,\"\"\n-2.00,=日本\n");
    assertThat(run("--format", "csv", "--escape-formulas", "-c", ROWS).out())
        .endsWith("\n-2.00,'=日本\n");
    assertThat(
            run("--format", "json", "-c", "SELECT 1.50 AS n, NULL AS n, DATE '2020-01-02' AS d")
                .out())
        .isEqualTo("[\n  {\"n\":1.50,\"n_2\":null,\"d\":\"2020-01-02\"}\n]\n");
    assertThat(run("--format", "markdown", "-c", ROWS).out())
        .startsWith("| n | s |\n| ---: | --- |\n| 1.50 | a,\"b\"\\| |\n");
  }

  @Test
  void scriptsRunInTheirOrderAndStopAtAFailure(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a b.sql"), "\uFEFFINSERT INTO t VALUES (7);");
    Run run =
        run(
            "--format=csv",
            "-c",
            "CREATE TABLE t (x INT)",
            "-f",
            file.toString(),
            "-c",
            "-- first\nSELECT x FROM t;\nSELECT y FROM t; SELECT 2");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEqualTo("x\n7\n");
    assertThat(run.err()).contains("line 3, column 8", "^").doesNotContain("\tat ");
    assertThat(
            run(
                "SHOW threads; SHOW batch_size",
                0,
                "--set",
                "threads=3",
                "--set=batch_size=5",
                "--format=csv"))
        .isEqualTo(new Run(0, "threads\n3\nbatch_size\n5\n", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--nonsense",
        "tpch 23",
        "tpch --sf -1",
        "--format xml",
        "--set threads=0",
        "--set disabled_rewrites=x",
        "-f missing.sql",
        "-c x tpch"
      })
  void wrongUsageExitsWithTwo(String arguments) {
    Run run = run(arguments.split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).startsWith("Error: ");
  }

  @Test
  void tpchPrintsRowsAndTimesApart() {
    Run run = run("--set", "batch_size=99", "tpch", "--sf", "0.01", "6", "--format", "csv");
    assertThat(run.out()).isEqualTo("revenue\n1193053.2253\n");
    assertThat(run.err()).contains("TPC-H at scale 0.01", "Q6: ");
    assertThat(run("tpch", "--sf=0.01", "--format=csv").out().lines()).hasSize(23);
  }

  @Test
  void tpchWritesParquetAndRunsOnIt(@TempDir Path folder) {
    String files = folder.resolve("it's here").toString();
    assertThat(run("tpch", "--sf=0.01", "--write", files).err()).isEmpty();
    assertThat(run("tpch", "--data", files, "--format=csv", "1", "6", "12", "16").out())
        .contains("1193053.2253")
        .isEqualTo(run("tpch", "--sf=0.01", "--format=csv", "1", "6", "12", "16").out());
  }

  @Test
  void aClosedPipeEndsQuietlyButAFullDiskDoesNot() {
    assertThat(runWithFailingOutput("Broken pipe")).isEqualTo(new Run(0, "", ""));
    assertThat(runWithFailingOutput("No space left on device"))
        .isEqualTo(new Run(1, "", "Error: No space left on device\n"));
  }

  private static Run runWithFailingOutput(String message) {
    Writer out =
        new Writer() {
          @Override
          public void write(char[] text, int from, int length) throws IOException {
            throw new IOException(message);
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new Console(InputStream.nullInputStream(), out, new PrintWriter(err), false, 0, false),
            "-c",
            ROWS);
    return new Run(status, "", err.toString());
  }

  private static Run run(String... arguments) {
    return run("", 0, arguments);
  }

  private static Run run(String input, int columns, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    InputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
    int status =
        Main.run(new Console(in, out, new PrintWriter(err), false, columns, false), arguments);
    return new Run(status, out.toString(), err.toString());
  }
}
