package dev.dovetail.sql.tpch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.sql.datasets.TpchQueries;
import dev.dovetail.sql.script.TestFiles;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class TpchScaleOneTest {
  @Test
  void joinFiltersLeaveQ5FewRowsToJoin() {
    TestFiles.shared("tpch-answers-sf1");
    String q5 = TpchQueries.text(5).replace("ASIA", "EUROPE").replace("1994-01-01", "1995-01-01");
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      session.execute("CALL dbgen(sf = 1)").close();
      try (RunningQuery query = session.plan(q5, false, new Cancellation())) {
        assertThat(query.drain()).isEqualTo(5);
        assertThat(query.profile().totals().rowsProbed()).isLessThanOrEqualTo(200_000);
        assertThat(query.profile().totals().rowsBuilt()).isLessThanOrEqualTo(100_000);
        // Europe has a fifth of the nations.
        assertThat(query.profile().operators())
            .extracting(OperatorProfile::detail, operator -> operator.counters().rowsOut.sum())
            .contains(tuple("customer", 30_197L), tuple("supplier", 1_987L));
      }
      assertThat(engine.memory().used()).isLessThanOrEqualTo(700_000_000);
    }
  }

  @TestFactory
  Stream<DynamicTest> officialAnswers() {
    Path answers = TestFiles.shared("tpch-answers-sf1");
    return TpchAnswers.tests(
        1,
        query -> Files.readString(answers.resolve("q" + query + ".out")),
        List.of("SET threads = 1", "SET threads = 4", "SET threads = 4; SET batch_size = 37"));
  }
}
