package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinOrderQualityTest {
  @Test
  void tpchJoinsAreEstimatedWellAndDpSubDoesLessWorkThanGreedy() throws SQLException {
    BenchOptions options = new BenchOptions();
    options.scale = 0.01;
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      SqlSession session = testbed.session();
      EstimateAccuracy dpSub = EstimateAccuracy.measure(session, Workloads.tpch(), "dpsub");
      EstimateAccuracy greedy = EstimateAccuracy.measure(session, Workloads.tpch(), "greedy");
      assertThat(dpSub.joins()).hasSizeGreaterThan(50);
      assertThat(dpSub.percentile(50)).isLessThanOrEqualTo(1.5);
      assertThat(dpSub.percentile(90)).isLessThanOrEqualTo(10);
      // The default weights may accept a few more rows of output for fewer rows built and probed.
      assertThat(dpSub.actualCost()).isLessThanOrEqualTo(greedy.actualCost());
      assertThat((double) dpSub.actualRows()).isLessThanOrEqualTo(1.05 * greedy.actualRows());

      session.execute("SET cost_build = 0; SET cost_probe = 0");
      assertThat(EstimateAccuracy.measure(session, Workloads.tpch(), "dpsub").actualRows())
          .isLessThanOrEqualTo(
              EstimateAccuracy.measure(session, Workloads.tpch(), "greedy").actualRows());
    }
  }

  @Test
  void everyQueryOfTheJoinOrderBenchmarkGetsAnExactPlan() throws IOException, SQLException {
    assumeTrue(Files.isDirectory(JobPlanning.folder()), "needs the shared folder");
    List<Task> queries = JobPlanning.queries();
    assertThat(queries).hasSize(113);
    try (Testbed testbed = new Testbed(new BenchOptions())) {
      JobPlanning.createTables(testbed.session(), queries);
      for (Task query : queries) {
        JoinSearch search = JobPlanning.search(testbed.session(), query);
        String tables =
            query.sql().substring(query.sql().indexOf("\nFROM"), query.sql().indexOf("\nWHERE"));
        assertThat(search.relationNames()).as(query.name()).hasSize(tables.split(",", -1).length);
        assertThat(search.algorithm().isExact()).as(query.name()).isTrue();
      }
    }
  }
}
