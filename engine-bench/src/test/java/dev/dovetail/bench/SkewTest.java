package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.datasets.Workload;
import dev.dovetail.sql.session.RowCursor;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The skew workload on a small scale. {@code -Dskew.scale} changes it. */
class SkewTest {
  private static Testbed testbed;

  @BeforeAll
  static void generate() {
    BenchOptions options = new BenchOptions();
    options.scale = Double.parseDouble(System.getProperty("skew.scale", "0.03"));
    testbed = new Testbed(options);
    testbed.generate(Dataset.SKEW);
  }

  @AfterAll
  static void close() throws SQLException {
    testbed.close();
  }

  @TestFactory
  Stream<DynamicTest> resultsEqualDuckDbs() throws IOException, SQLException {
    Contender duckDb = testbed.duckDb(null);
    List<Contender> ours =
        List.of(
            testbed.dovetail("auto", Map.of()),
            testbed.dovetail("greedy", Map.of("join_order", "greedy", "join_filters", "off")));
    List<Task> tasks = Workloads.of(Workload.SKEW);
    assertThat(tasks).hasSize(22);
    return tasks.stream()
        .map(task ->
            dynamicTest(
                task.name(),
                () -> {
                  assertThat(task.sql()).startsWith("-- " + task.name() + ". ");
                  var expected = duckDb.fetch(task.sql());
                  assertThat(expected).isNotEmpty();
                  for (Contender contender : ours) {
                    assertThat(Results.difference(contender.fetch(task.sql()), expected))
                        .as(contender.name())
                        .isNull();
                  }
                }));
  }

  @Test
  void keysAreSkewedAndColumnsCorrelated() {
    assertThat(share("followee_id < (SELECT count(*) FROM person) / 100", "follows"))
        .isGreaterThan(0.08);
    String speaksPortuguese = "language = 'Portuguese'";
    assertThat(share(speaksPortuguese, "person")).isLessThan(0.15);
    assertThat(
            share(
                speaksPortuguese,
                "person JOIN city ON city.id = city_id JOIN country ON country.id = country_id WHERE country.name = 'Brazil'"))
        .isGreaterThan(0.8);
  }

  private static double share(String condition, String from) {
    RowCursor row =
        new RowCursor(
            testbed
                .session()
                .execute(
                    "SELECT avg(CASE WHEN %s THEN 1e0 ELSE 0e0 END) FROM %s"
                        .formatted(condition, from)));
    row.next();
    double share = (Double) row.getBoxed(0);
    assertThat(row.next()).isFalse();
    return share;
  }
}
