package dev.dovetail.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The words of clauses that came after the first release are still names wherever they were. */
class UnreservedWordsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "recursive",
        "qualify",
        "pivot",
        "unpivot",
        "summarize",
        "tablesample",
        "sample",
        "exclude",
        "replace",
        "rename",
        "ties",
        "range",
        "generate_series",
        "repeatable",
        "bernoulli",
        "percent",
        "columns",
        "include",
        "unnest",
        "search",
        "cycle",
        "table",
        "ordinality",
        "start",
        "name",
        "value"
      })
  void aWordNamesTablesColumnsAndAliases(String word) {
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.execute(
          "CREATE TABLE $ ($ INTEGER); INSERT INTO $ ($) VALUES (7)".replace("$", word));
      """
      SELECT $ FROM $
      SELECT ($) + ($ - 7) FROM $ WHERE ($ IS NOT NULL) AND ($ IN ($)) GROUP BY $ ORDER BY $ LIMIT 1
      SELECT 7 $
      SELECT x $ FROM (SELECT 7 x, 1 $, 2 y) $
      SELECT $.$ FROM $ $
      SELECT x FROM $ AS $ (x)
      SELECT 1 * $ FROM $ a JOIN $ b USING ($)
      SELECT a.$ FROM ($ a JOIN $ ON a.$ = $.$)
      SELECT $ FROM ($ x)
      SELECT max($) OVER $ FROM $ WINDOW $ AS (PARTITION BY $ ORDER BY $)
      SELECT CAST($ AS INTEGER) FROM $ UNION SELECT max($) FROM $
      WITH $ AS (SELECT 7 AS $) SELECT * FROM $
      WITH $ ($) AS (SELECT 7) SELECT (SELECT $ FROM $)
      """
          .replace("$", word)
          .lines()
          .forEach(sql ->
              assertThat(session.plan(sql, false, new Cancellation()))
                  .as(sql)
                  .satisfies(query -> {
                    assertThat(query.next().column(0).values()[0]).isEqualTo(7);
                    query.close();
                  }));
    }
  }
}
