package dev.dovetail.sql.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.core.optimizer.Optimizer;
import dev.dovetail.exec.format.json.Json;
import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Session;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExplainTest {
  private static final String JOIN = "SELECT a.x FROM a JOIN b ON a.x = b.y";

  private final Database database = Database.open();
  private final Session session = database.connect();

  @BeforeEach
  void createTables() {
    session.execute(
        """
        CREATE TABLE a AS SELECT * FROM (VALUES (1), (2), (2), (3), (4)) t(x);
        CREATE TABLE b AS SELECT * FROM (VALUES (2), (4)) t(y)\
        """);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void plainExplainRunsNothing() {
    assertThat(explain("EXPLAIN SELECT 1 / (x - 1) FROM a"))
        .contains("Scan a")
        .doesNotContain("actual");
  }

  @Test
  void analyzePutsActualRowsBesideEstimatesAndShowsFilters() {
    assertThat(
            explain(
                "SET join_filters = 'runtime'; SET join_order = 'greedy'; EXPLAIN ANALYZE " + JOIN))
        .containsPattern("\\d+ +3 .* HashJoin inner")
        .containsPattern("filter .*x from .*y: .* -> 3 rows")
        .contains("Join order: greedy over 2 relations");
  }

  @Test
  void theJsonFormHasThePlanAndTheTotals() throws IOException {
    JsonNode json =
        new ObjectMapper()
            .readTree(explain("SET join_filters = 'off'; EXPLAIN (ANALYZE, FORMAT JSON) " + JOIN));
    assertThat(json.at("/plan/actual_rows").asLong()).isEqualTo(3);
    assertThat(
            Stream.of("rows_probed", "rows_built", "rows_filter_checked", "largest_join_output")
                .map(name -> json.get("totals").get(name).asLong()))
        .containsExactly(5L, 2L, 0L, 3L);
  }

  @Test
  void optionsListRefusalsAndPasses() {
    assertThat(
            explain(
                "EXPLAIN (REFUSED, PASSES) SELECT * FROM a LEFT JOIN (b JOIN a c ON b.y = c.x) ON a.x = b.y"))
        .contains(
            "Refused reorderings:",
            "cannot run before",
            "After binding:",
            "After " + Optimizer.optionalPasses().getFirst());
  }

  @Test
  void jsonEscapesWhatItMust() throws IOException {
    String text = "\"\\\n\u001b\u009bé";
    assertThat(new ObjectMapper().readTree(Json.of(List.of(text, Double.NaN))).get(0).asText())
        .isEqualTo(text);
  }

  private String explain(String script) {
    return session.execute(script).toList().stream()
        .map(row -> (String) row.getFirst())
        .collect(Collectors.joining("\n"));
  }
}
