package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.sql.datasets.Dataset;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * TPC-H's plans, printed as SQL, give the queries' rows on both engines. See {@link TpcdsTest} too.
 */
class PrintedSqlTest {
  @Test
  void tpchNeedsNoSettingsOnDuckDb() throws IOException, SQLException {
    BenchOptions options = new BenchOptions();
    options.scale = Double.parseDouble(System.getProperty("tpch.scale", "0.01"));
    try (Testbed testbed = new Testbed(options)) {
      testbed.generate(Dataset.TPCH);
      List<Contender> engines = testbed.bothEngines(null);
      engines.getLast().execute("RESET integer_division; RESET default_null_order");
      for (Task task : Workloads.tpch()) {
        assertPrintedPlanGives(engines.getFirst().fetch(task.sql()), task, engines);
      }
    }
  }

  /** The first engine is ours. */
  static void assertPrintedPlanGives(List<Object[]> expected, Task task, List<Contender> engines)
      throws SQLException {
    String printed =
        (String) engines.getFirst().fetch("EXPLAIN (FORMAT SQL) " + task.sql()).getFirst()[0];
    for (Contender engine : engines) {
      assertThat(Results.difference(expected, engine.fetch(printed)))
          .as("%s on %s:%n%s", task.name(), engine.name(), printed)
          .isNull();
    }
  }
}
