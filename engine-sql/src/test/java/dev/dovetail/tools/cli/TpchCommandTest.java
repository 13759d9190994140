package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TpchCommandTest {
  private record Run(int status, String out, String err) {}

  @Test
  void concurrentStreamsGiveThePublishedAnswers() {
    Run run = run("tpch --sf 0.01 --validate --streams 3 --format csv".split(" "));
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("3 streams took", "queries an hour", "Validated");
    List<String> lines = run.out().lines().toList();
    assertThat(lines).hasSize(1 + 3 * 22).startsWith("query,rows,ms,stream");
    assertThat(namesIn(lines, 2))
        .containsExactlyInAnyOrderElementsOf(namesIn(lines, 1))
        .isNotEqualTo(namesIn(lines, 1));
  }

  @Test
  void changedDataFailsValidation(@TempDir Path folder) {
    String write =
        "UPDATE nation SET n_name = 'PERSIA' WHERE n_name IN ('INDIA', 'SAUDI ARABIA');"
            + List.of("region nation supplier customer part partsupp orders lineitem".split(" "))
                .stream()
                .map(table -> "COPY %s TO '%s/%1$s.parquet';".formatted(table, folder))
                .reduce("", String::concat);
    assertThat(run("--tpch", "0.01", "-c", write).status()).isZero();
    Run run = run("tpch", "--data", folder.toString(), "--validate", "--json", "5", "6", "21");
    assertThat(run.status()).isEqualTo(Main.FAILED);
    assertThat(run.err())
        .contains("Q5 is not the published answer: a value", "Q21", "0 rows in place of 1")
        .doesNotContain("Q6", "Validated");
    assertThat(run.out()).contains("\"scale\":0.01", "\"wrong_answers\":[\"Q5\",\"Q21\"]");
  }

  @Test
  void showPrintsTheScriptThatASeedRuns() {
    Run shown = run("tpch --show --seed 7 --sf 0.01 6 11".split(" "));
    assertThat(shown.err()).isEmpty();
    assertThat(shown.out()).startsWith("-- Q6\nSELECT").contains("ps_availqty) * 0.01\n");
    assertThat(run("--tpch", "0.01", "--format", "csv", "-c", "\n" + shown.out()).out())
        .isEqualTo(run("tpch --seed 7 --sf 0.01 6 11 --format csv".split(" ")).out())
        .isNotEqualTo(run("tpch --sf 0.01 6 11 --format csv".split(" ")).out());
    assertThat(run("tpch --show --seed 6 --streams 2 6".split(" ")).out())
        .endsWith(run("tpch --show --seed 7 6".split(" ")).out().substring("-- Q6".length()));
  }

  @Test
  void theDocumentHasEverySample(@TempDir Path folder) throws IOException {
    Run run = run("tpch --sf 0.01 --json --runs 3 --seed 5 --set threads=3 1 6".split(" "));
    assertThat(run.out().lines()).hasSize(1);
    assertThat(run.out())
        .containsPattern("\"query\":\"Q6\",\"stream\":1,\"rows\":1,\"ms\":\\[([\\d.]+,){2}[\\d.]+]")
        .contains("\"machine\":{\"processor\":", "\"version\":\"");
    Path file = Files.writeString(folder.resolve("run.json"), run.out());
    assertThat(
            run("--format", "csv", "-c", "SELECT scale, threads, seed FROM '" + file + "'").out())
        .isEqualTo("scale,threads,seed\n0.01,3,5\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--validate --sf 0.1",
        "--validate --seed 1",
        "--streams 0",
        "--seed x",
        "--show 23",
        "--show --json",
        "--show --seed 1 --sf 0",
        "--write x --validate",
        "--json --format csv",
        "--workload skew"
      })
  void wrongUsage(String arguments) {
    Run run = run(("tpch " + arguments).split(" "));
    assertThat(run.status()).isEqualTo(Main.USAGE);
    assertThat(run.out()).isEmpty();
  }

  private static List<String> namesIn(List<String> lines, int stream) {
    return lines.stream()
        .filter(line -> line.endsWith("," + stream))
        .map(line -> line.split(",")[0])
        .toList();
  }

  private static Run run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(InputStream.nullInputStream(), out, new PrintWriter(err), false, 0, false);
    return new Run(Main.run(console, arguments), out.toString(), err.toString());
  }
}
