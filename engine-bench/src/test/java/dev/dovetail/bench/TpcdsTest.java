package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.dovetail.sql.datasets.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The 99 queries give DuckDB's rows on the same data, and so do their plans when printed as SQL.
 * {@code -Dtpcds.scale} changes the scale.
 */
class TpcdsTest {
  @TestFactory
  Stream<DynamicTest> resultsEqualDuckDbs() throws IOException, SQLException {
    assumeTrue(Files.isDirectory(Workloads.tpcdsFolder()), "the TPC-DS queries are absent");
    BenchOptions options = new BenchOptions();
    options.scale = Double.parseDouble(System.getProperty("tpcds.scale", "0.1"));
    Testbed testbed = new Testbed(options);
    testbed.generate(Dataset.TPCDS);
    List<Contender> engines = testbed.bothEngines(null);
    Stream<DynamicTest> queries =
        Workloads.tpcds().stream()
            .map(task ->
                dynamicTest(
                    task.name(),
                    () -> {
                      List<Object[]> ours = engines.getFirst().fetch(task.sql());
                      String reference = task.check().isEmpty() ? task.sql() : task.check();
                      assertThat(Results.difference(ours, engines.getLast().fetch(reference)))
                          .isNull();
                      PrintedSqlTest.assertPrintedPlanGives(ours, task, engines);
                    }));
    return Stream.concat(
        queries,
        Stream.of(
            dynamicTest(
                "memory",
                () -> {
                  testbed.close();
                  assertThat(testbed.session().engine().memory().used()).isZero();
                })));
  }
}
