package dev.dovetail.sql.fuzz;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class JoinFuzzTest {
  @Test
  void everyJoinOrderAndFilterAgreesWithDuckDb() throws SQLException {
    new DifferentialFuzzer(Workload.onSmallTables(dice -> new RandomJoins(dice).query(), 4))
        .run(1200);
  }
}
