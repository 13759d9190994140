package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "tpch --shuffle",
        "operators",
        "text",
        "copy",
        "filters -q 5",
        "settings threads 2 1 -q 1"
      })
  void suitesRunAndTheirResultsAgree(String suite, @TempDir Path folder) {
    List<String> arguments = new ArrayList<>(List.of(suite.split(" ")));
    arguments.addAll(
        List.of("--sf=0.01", "--warmup=0", "--rounds=0", "--chart=" + folder.resolve("chart.svg")));
    assertThat(Bench.run(arguments.toArray(String[]::new))).isZero();
    assertThat(folder.resolve("chart.svg"))
        .content()
        .contains("geometric mean")
        .doesNotContain("NaN");
  }

  @ParameterizedTest
  @ValueSource(strings = {"threads", "concurrent", "append"})
  void suitesWithoutAChartRun(String suite) {
    assertThat(Bench.run(suite, "-q", "6", "--sf=0.01", "--warmup=0", "--rounds=1")).isZero();
  }

  /** Scripts that log their arguments stand in for the launcher and for DuckDB. */
  @Test
  void coldStartsWholeProcessesInTurn(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    for (String name : List.of("ours", "peer")) {
      String script = "#!/bin/sh\necho %s \"$@\" >>'%s'\n".formatted(name, log);
      java.nio.file.Files.writeString(folder.resolve(name), script).toFile().setExecutable(true);
    }
    String[] arguments = {
      "cold",
      "-q",
      "select",
      "--rounds=1",
      "--launcher=" + folder.resolve("ours"),
      "--duckdb=" + folder.resolve("peer")
    };
    assertThat(Bench.run(arguments)).isZero();
    assertThat(log)
        .hasContent("peer -c SELECT 1\nours -c SELECT 1\nours -c SELECT 1\npeer -c SELECT 1");
  }

  @Test
  void aRaceReportsResultsThatDiffer() throws SQLException {
    try (Testbed testbed = new Testbed(new BenchOptions())) {
      List<Contender> contenders =
          List.of(
              testbed.dovetail("a", Map.of("threads", "1")),
              testbed.dovetail("b", Map.of("threads", "2")));
      List<Race.Standing> standings =
          Race.run(
              List.of(new Task("differs", "SHOW threads"), new Task("same", "SELECT 1")),
              contenders,
              0,
              1);
      assertThat(standings)
          .extracting(Race.Standing::problem)
          .containsExactly("a and b differ: [1] against [2]", null);
    }
  }

  @Test
  void onlyFloatingPointNumbersGetATolerance() {
    assertThat(Results.difference(row(0.1 + 0.2), row(new BigDecimal("0.3")))).isNull();
    assertThat(Results.difference(row(0.3001), row(0.3))).isNotNull();
    assertThat(Results.difference(row(10_000_000_000_001L), row(BigInteger.TEN.pow(13))))
        .isNotNull();
    assertThat(Results.difference(row(null), row("null"))).isNotNull();
  }

  private static List<Object[]> row(Object value) {
    return List.<Object[]>of(new Object[] {value});
  }
}
