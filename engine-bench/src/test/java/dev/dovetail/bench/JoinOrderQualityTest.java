package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.sql.datasets.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinOrderQualityTest {
  @Test
  void tpchJoinsAreEstimatedWellAndDpSubMakesNoMoreRowsThanGreedy() throws SQLException {
    BenchOptions options = new BenchOptions();
    options.scale = 0.01;
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      // By default a search may trade rows of output for fewer lookups. These weights count rows
      // alone.
      testbed.session().execute("SET cost_build = 0; SET cost_probe = 0");
      EstimateAccuracy dpSub =
          EstimateAccuracy.measure(testbed.session(), Workloads.tpch(), "dpsub");
      EstimateAccuracy greedy =
          EstimateAccuracy.measure(testbed.session(), Workloads.tpch(), "greedy");
      assertThat(dpSub.joins()).hasSizeGreaterThan(50);
      assertThat(dpSub.percentile(50)).isLessThanOrEqualTo(1.5);
      assertThat(dpSub.percentile(90)).isLessThanOrEqualTo(10);
      assertThat(dpSub.actualRows()).isLessThanOrEqualTo(greedy.actualRows());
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
