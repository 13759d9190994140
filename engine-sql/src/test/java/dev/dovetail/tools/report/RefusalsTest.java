package dev.dovetail.tools.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A refused split says in plain words how the result would change. */
class RefusalsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a LEFT JOIN (b JOIN c ON b.y = c.y) ON a.x = b.x; Rows of {a} that the left join must keep
          a LEFT JOIN b ON a.x = b.x JOIN c ON coalesce(b.y, 1) = c.y; Rows of {a} that the inner join should remove could come back
          a LEFT ANTI JOIN (b JOIN c ON b.y = c.y) ON a.x = b.x; The anti join would look for partners among rows that have not been through the inner join
          a JOIN b ON a.x = b.x FULL JOIN c ON b.y = c.y; Rows that the full join must keep
          a LEFT JOIN b ON a.x = b.x LEFT JOIN c ON coalesce(b.y, 1) = c.y; Other rows could be padded
          """)
  void eachKindOfConflict(String from, String consequence) {
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.execute(
          """
          CREATE TABLE a AS SELECT * FROM (VALUES (1, 1), (2, NULL)) t(x, y);
          CREATE TABLE b AS SELECT * FROM a; CREATE TABLE c AS SELECT * FROM a\
          """);
      ProfiledRun run = ProfiledRun.repeat(session, "SELECT * FROM " + from, 1);
      assertThat(run.query().joinSearches().getFirst().table())
          .flatMap(subset -> subset.refused())
          .isNotEmpty()
          .allMatch(split -> split.reason().consequence().startsWith(consequence));
    }
  }
}
