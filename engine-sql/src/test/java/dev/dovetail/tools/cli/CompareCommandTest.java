package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompareCommandTest {
  private static final String SCRIPT =
      """
      CREATE TABLE a (k INTEGER); INSERT INTO a VALUES (1), (2), (2), (NULL);
      CREATE TABLE b (k INTEGER); INSERT INTO b VALUES (2), (3);
      SELECT * FROM a LEFT JOIN b ON a.k = b.k\
      """;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void oneQueryGetsItsVerdictsAndTrees() {
    assertThat(run("compare", "5", "--sf", "0.01", "--runs", "1")).isZero();
    assertThat(out.toString())
        .contains(
            "faster, with filters off",
            "faster, with filters auto",
            "written, with estimated rows:",
            "dpsub",
            "─ region")
        .doesNotContain("checksum");
    assertThat(out.toString().lines()).allMatch(line -> line.length() <= 120);
  }

  @Test
  void severalQueriesGetTotals() {
    assertThat(run("compare", "12", "14", "--tpch", "0.01", "--budget", "0.05", "--full")).isZero();
    assertThat(out.toString().lines())
        .anyMatch(line -> line.matches("Q14( +[\\d.]+ +[\\d.]+ +same plan){2}"));
    assertThat(out.toString())
        .contains(
            "12 rows", "Totals against greedy:", "dpsub, filters auto: 2 same plan;", "mean 1.00×")
        .doesNotContain("with estimated rows");
  }

  @Test
  void csvHasARowForEachOrderWithFiltersOffAndOn() {
    assertThat(run("compare", "--format", "csv", "--runs", "2", "--budget", "0.05", "-c", SCRIPT))
        .isZero();
    List<String> lines = out.toString().lines().toList();
    assertThat(lines.getFirst())
        .isEqualTo(
            "query,filters,order,plan_ms,plans,est_cost,join_rows,run_ms,spread_ms,timed_runs,result_rows,checksum,status,join_trees,verdict,ratio,ratio_low,ratio_high");
    assertThat(lines.subList(1, lines.size()))
        .hasSize(6)
        .allMatch(line ->
            line.matches(
                "query,(off|auto),\\w+,[\\d.]+,1,\\d+,4,[\\d.]+,[\\d.]+,2,4,\\w{16},finished,a left b,same plan,1,1,1"));
  }

  @Test
  void aWorkloadNamesItsOwnQueriesAndTables() {
    assertThat(run("compare", "1", "--workload", "skew", "--sf", "0.01", "--runs", "1")).isZero();
    assertThat(out.toString()).contains("─ tiny");
    assertThat(run("explain", "2", "--skew", "0.01", "--runs", "1")).isZero();
    assertThat(out.toString()).contains("Skew Q2", "Scan licence");
    assertThat(run("compare", "--workload", "skew", "--show", "7")).isZero();
    assertThat(out.toString()).contains("-- Q7. Triangles").doesNotContain("-- Q8");
    assertThat(err.toString()).doesNotContain("TPC-H", "scale 1:");
  }

  @Test
  void withoutTheDetectorASemiJoinStaysWhereItIsWritten() {
    assertThat(run("compare 1 --skew 0.01 --detector --budget 0.05 --format csv".split(" ")))
        .isZero();
    List<String[]> rows = out.toString().lines().map(line -> line.split(",")).toList();
    assertThat(rows).hasSize(9);
    assertThat(rows.get(3)).startsWith("Q1", "off", "dpsub");
    assertThat(rows.get(4)).startsWith("Q1", "off", "no-detector");
    assertThat(Long.parseLong(rows.get(4)[6])).isGreaterThan(100 * Long.parseLong(rows.get(3)[6]));
  }

  @Test
  void aWorkloadIsWrittenAsParquet(@TempDir Path temporary) {
    Path folder = temporary.resolve("new");
    assertThat(run("compare", "--skew", "0.01", "--write", folder.toString())).isZero();
    assertThat(folder.toFile().list()).hasSize(21);
    String count = "SELECT count(*) AS n FROM '" + folder.resolve("play.parquet") + "'";
    assertThat(run("--format", "csv", "-c", count)).isZero();
    assertThat(out.toString()).isEqualTo("n\n20000\n");
  }

  @Test
  void differentResultsAreAFailure() {
    assertThat(run("compare", "--runs", "1", "-c", "SELECT random()")).isEqualTo(Main.FAILED);
    assertThat(err.toString()).contains("different rows");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "23",
        "--runs 0",
        "--budget 0",
        "--time-limit 0",
        "--time-limit NaN",
        "5 -c x",
        "-c ;",
        "23 --workload skew",
        "--workload job",
        "--show -c x",
        "5 --write x"
      })
  void wrongUsage(String arguments) {
    assertThat(run(("compare " + arguments).split(" "))).isEqualTo(Main.USAGE);
    assertThat(out.toString()).isEmpty();
  }

  private int run(String... arguments) {
    return Main.run(
        new Console(InputStream.nullInputStream(), out, new PrintWriter(err), false, 0, false),
        arguments);
  }
}
