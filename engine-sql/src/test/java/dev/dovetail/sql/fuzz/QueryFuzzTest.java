package dev.dovetail.sql.fuzz;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class QueryFuzzTest {
  @Test
  void aggregatesWindowsSetOperationsAndSubqueriesAgreeWithDuckDb() throws SQLException {
    new DifferentialFuzzer(Workload.onSmallTables(dice -> new RandomQueries(dice).query(), 2))
        .run(400);
  }
}
