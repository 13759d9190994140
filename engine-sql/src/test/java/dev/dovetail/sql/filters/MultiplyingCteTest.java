package dev.dovetail.sql.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.profile.OperatorKind;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A join that multiplies its rows is cheaper to repeat, under each reader's filters, than to store.
 */
class MultiplyingCteTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.k = b.k | false | 20",
        "a.id = b.id | true | 2",
        "a.k = b.k AND random() < 2 | true | 20"
      })
  void isInlinedUnlessItIsSmallOrVolatile(String condition, boolean stored, long rows) {
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      session
          .execute(
              "CREATE TABLE t AS SELECT * FROM (VALUES "
                  + IntStream.range(0, 100)
                      .mapToObj(id -> "(" + id + ", " + id / 10 + ")")
                      .collect(Collectors.joining(", "))
                  + ") AS v(id, k)")
          .close();
      String sql =
          "WITH pairs AS (SELECT a.id FROM t a JOIN t b ON "
              + condition
              + ") SELECT id FROM pairs WHERE id = 3 UNION ALL SELECT id FROM pairs WHERE id = 42";
      try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
        assertThat(query.drain()).isEqualTo(rows);
        assertThat(
                query.profile().operators().stream()
                    .anyMatch(operator -> operator.kind() == OperatorKind.SHARE))
            .isEqualTo(stored);
      }
    }
  }
}
