package dev.dovetail.sql.fuzz;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeTableFuzzTest {
  @Test
  void queriesOverManyChunksAgreeWithDuckDb() throws SQLException {
    new DifferentialFuzzer(
            new Workload(
                LargeTables::statements,
                dice -> new RandomReports(dice).query(),
                2,
                List.of(100, 1000, 5000)))
        .run(40);
  }
}
