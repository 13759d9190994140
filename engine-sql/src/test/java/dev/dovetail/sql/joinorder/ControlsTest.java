package dev.dovetail.sql.joinorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hints, and the settings that steer the join search. */
class ControlsTest {
  private static final String CHAIN =
      "SELECT * FROM a, b, c, d WHERE a.y = b.x AND b.y = c.x AND c.y = d.x";

  private final Engine engine = Engine.open();
  private final SqlSession session = engine.connect();

  @BeforeEach
  void createTables() {
    session.execute(
        """
        CREATE TABLE digits AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) t(n);
        CREATE TABLE numbers AS SELECT 10 * p.n + q.n AS n FROM digits p, digits q;
        CREATE TABLE a AS SELECT n AS x, n * 7 AS y FROM numbers WHERE n < 4;
        CREATE TABLE b AS SELECT n AS x, n % 2 AS y FROM numbers;
        CREATE TABLE c AS SELECT n % 2 AS x, n AS y FROM numbers WHERE n < 90;
        CREATE TABLE d AS SELECT n * 30 AS x, n AS y FROM numbers WHERE n < 5;
        SET join_filters = 'off'
        """);
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private Planned run(String sql) {
    return Planned.of(session, sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(((a b) c) d)",
        "(d (c (b a)))",
        "((a (c b)) d)",
        "((d c) (a b))",
        "((a d) (b c))"
      })
  void leadingFixesTheTreeAndItsBuildSides(String tree) {
    Planned hinted = run("/*+ Leading(" + tree + ") */ " + CHAIN);
    assertThat(hinted.tree()).isEqualTo(tree);
    assertThat(hinted.rows()).isEqualTo(run(CHAIN).rows()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "greedy", "dphyp", "written"})
  void theSearchOrdersWhatAHintLeavesOpen(String order) {
    session.set("join_order", order);
    assertThat(run(CHAIN + " /*+ leading((C B)) */").tree()).contains("(c b)");
    assertThat(run(CHAIN.replace("*", "/*+ Leading(c b a) */ *")).tree()).contains("((b c) a)");
  }

  @Test
  void aHintBelongsToItsOwnStatement() {
    assertThat(session.execute("/*+ Leading(x y) */ SELECT 1").warnings()).hasSize(1);
    assertThat(
            session
                .execute("/*+ Leading(a b) */ " + CHAIN + "; SELECT '/*+ Nonsense */'")
                .warnings())
        .isEmpty();
  }

  @Test
  void anIllegalOrderIsRefusedWithTheDetectorsReason() {
    assertThatThrownBy(() ->
            run(
                "/*+ Leading(((a b) c)) */ SELECT * FROM a LEFT JOIN (b JOIN c ON b.y = c.x) ON a.y = b.x"))
        .hasMessageContaining("joining {a} with {b} could change the result")
        .hasMessageContaining("associativity(left, inner) does not hold");
    assertThatThrownBy(
            () -> run("/*+ Leading((b c)) */ SELECT * FROM a LEFT JOIN b ON a.y = b.x, c"))
        .hasMessageContaining("The cross join of {a, b} and {c} cannot run before the left join");
  }

  @Test
  void anIllegalListIsRefusedByANoticeSoThatOraclesSqlRuns() {
    String plain = "SELECT * FROM a LEFT JOIN (b JOIN c ON b.y = c.x) ON a.y = b.x";
    String hinted = plain.replace("*", "/*+ LEADING(a b) USE_NL(c) */ *");
    assertThat(run(hinted).rows()).isEqualTo(run(plain).rows()).isNotEmpty();
    assertThat(session.execute(hinted).warnings().toString())
        .contains("Leading(a b) is refused", "associativity(left, inner) does not hold");
  }

  @Test
  void aHintThatCannotBeUsedGetsANoticeAndTheOthersStillApply() {
    String sql =
        "/*+ SeqScan(a) Rows(a 5) Leading((a b c)) Leading(a e) Rows(a a #1) Leading((c b)) */"
            + CHAIN;
    assertThat(session.execute(sql).warnings())
        .satisfiesExactly(
            notice ->
                assertThat(notice)
                    .isEqualTo(
                        "the hint SeqScan(a) was not used: the known hints are Leading and Rows"),
            notice -> assertThat(notice).contains("Rows(a 5)", "expected #"),
            notice -> assertThat(notice).contains("expected \")\" before \"c\""),
            notice -> assertThat(notice).contains("Leading(a e)", "The query joins {a, b, c, d}"),
            notice -> assertThat(notice).contains("Rows(a a #1)"));
    assertThat(run(sql).tree()).contains("(c b)");
  }

  @Test
  void rowsChangesTheEstimateAndSoThePlan() {
    assertThat(run(CHAIN).tree()).doesNotContain("(b c)");
    Planned misled = run("/*+ Rows(b c #1) Rows(a b *99) Rows(c d *99) */" + CHAIN);
    assertThat(misled.tree()).contains("(b c)");
    assertThat(misled.joins().getFirst().estimatedRows()).isCloseTo(1, within(1e-6));
    assertThat(run("/*+ Rows(a *1000) */ SELECT * FROM a JOIN b ON a.y = b.x").tree())
        .isEqualTo("(a b)");
    assertThat(
            Stream.of("#7", "+6", "-1", "*2.5")
                .map(change ->
                    Math.round(
                        run("/*+ Rows(a b " + change + ") */ SELECT * FROM a JOIN b ON a.y = b.x")
                            .joins()
                            .getFirst()
                            .estimatedRows())))
        .containsExactly(7L, 10L, 3L, 10L);
  }

  @Test
  void everySampledOrderRunsAsItsHintAndGivesTheSameRows() {
    assertThat(run(CHAIN).searches().getFirst().sampleOrders(100, 1)).hasSize(5);
    String sql =
        """
        SELECT * FROM a JOIN b ON a.y = b.x LEFT JOIN c ON b.x = c.y
          JOIN (SELECT e.y, count(*) AS n FROM b e, c WHERE e.x = c.y GROUP BY e.y) s ON s.y = b.y
        WHERE NOT EXISTS (SELECT 1 FROM d WHERE d.x = b.x)
        """;
    Planned plain = run(sql);
    JoinSearch search = plain.searches().getLast();
    assertThat(search.sampleOrders(12, 1))
        .hasSize(12)
        .allSatisfy(order -> {
          Planned hinted = run("/*+ " + search.hintFor(order) + " */" + sql);
          assertThat(search.hintFor(hinted.searches().getLast().tree()))
              .isEqualTo(search.hintFor(order));
          assertThat(hinted.rows()).isEqualTo(plain.rows());
        });
    assertThat(session.execute("/*+ Leading(e b) */" + sql).warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"dpsub", "dphyp", "greedy"})
  void leftDeepPlansBuildOnlyOnSingleRelations(String order) {
    session.set("join_order", order);
    Planned bushy = run(CHAIN);
    assertThat(bushy.searches().getFirst().algorithm().title()).isEqualToIgnoringCase(order);
    assertThat(bushy.tree()).contains(") (");
    session.set("left_deep_only", "true");
    assertThat(run(CHAIN).tree()).matches("\\(\\(\\(. .\\) .\\) .\\)");
    assertThat(run(CHAIN).rows()).isEqualTo(bushy.rows());
    assertThat(
            session
                .execute(
                    "SELECT * FROM (a JOIN b ON a.y = b.x) FULL JOIN (c JOIN d ON c.y = d.x) ON b.y = c.x")
                .warnings())
        .singleElement()
        .asString()
        .contains("no legal left-deep order");
  }

  @Test
  void theWeightsMakeTheCost() {
    session.execute("SET cost_build = 100; SET cost_probe = 1; SET cost_output = 0.5");
    assertThat(Math.round(run("SELECT * FROM a JOIN b ON a.y = b.x").searches().getFirst().cost()))
        .isEqualTo(4 * 100 + 100 + 2);
    assertThatThrownBy(() -> session.set("cost_build", "-1"))
        .hasMessageContaining("a number from 0");
  }

  @Test
  void withTrueCardinalitiesEveryEstimateIsRight() {
    session.set("true_cardinalities", "true");
    Planned counted =
        run(
            """
            WITH s AS (SELECT y, max(x) AS x FROM b GROUP BY y)
            SELECT * FROM b, c, s, s AS t
            WHERE b.x * b.x < c.y AND b.y = s.y AND t.x % 7 <= c.x AND b.x > 1 AND s.x > 98
            """);
    assertThat(counted.joins())
        .hasSize(3)
        .allSatisfy(join ->
            assertThat(Math.round(join.estimatedRows())).isEqualTo(join.counters().rowsOut.sum()));
  }
}
