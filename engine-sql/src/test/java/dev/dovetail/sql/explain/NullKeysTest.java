package dev.dovetail.sql.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.report.ProfiledRun;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The table big has 2,000 NULLs in k, in text and in late, and small has 1 in k and in text. */
class NullKeysTest {
  private static final String JOIN = "SELECT big.id, small.id FROM big JOIN small ON ";

  private static Engine engine;
  private static SqlSession session;

  @BeforeAll
  static void createTables() {
    engine = Engine.open();
    session = engine.connect();
    session.execute(
        """
        CREATE TABLE d AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) t(x);
        CREATE TABLE h AS SELECT a.x + 10 * b.x AS x FROM d a, d b;
        CREATE TABLE n AS SELECT a.x + 100 * b.x + 10000 * c.x AS id FROM h a, h b, h c WHERE c.x < 20 ORDER BY id;
        CREATE TABLE big AS SELECT id, nullif(id % 100, 7) AS k, CAST(nullif(id % 100, 7) AS VARCHAR) AS text,
          CASE WHEN id % 100 <> 7 THEN id END AS late FROM n;
        CREATE TABLE small AS SELECT x AS id, nullif(x, 0) AS k, CAST(nullif(x, 0) AS VARCHAR) AS text,
          CAST(x AS BIGINT) AS wide FROM d
        """);
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void eachNullKeyIsCountedOnceWhereverItIsDropped() {
    for (String filters : List.of("off", "runtime", "double_scan", "auto")) {
      for (String condition :
          List.of(
              "big.k = small.k",
              "big.text = small.text",
              "big.late = small.k",
              "big.k = small.k AND big.text = small.text")) {
        assertThat(counted(run(filters, JOIN + condition)))
            .as("%s with filters %s", condition, filters)
            .isEqualTo(2001);
      }
    }
  }

  @Test
  void aJoinTellsOfTheNullKeysThatItsFilterDropped() {
    assertThat(answer("runtime", JOIN + "big.k = small.wide"))
        .isEqualTo(
            "Join filters dropped 2,000 rows with a NULL key in the scan of big, so none arrived.");
    assertThat(answer("runtime", JOIN + "big.k = small.k"))
        .isEqualTo(
            "1 row with a NULL key (0 on the probe side, 1 on the build side), left without a match."
                + " Join filters dropped 2,000 more in the scan of big.");
    assertThat(
            answer(
                "runtime",
                "SELECT small.id FROM (SELECT k FROM big a UNION ALL SELECT late FROM big b) u JOIN small ON u.k = small.id"))
        .contains("4,000 rows with a NULL key in the scans of a and b");
    assertThat(answer("runtime", JOIN + "big.id = small.id")).isEqualTo("No NULL key arrived.");
  }

  @Test
  void joinsInWhichNullMatchesCountItToo() {
    String counts = "2,001 rows with a NULL key (2,000 on the probe side, 1 on the build side)";
    assertThat(answer("auto", JOIN + "big.k IS NOT DISTINCT FROM small.k"))
        .isEqualTo(counts + ", matched like any other.");
    for (String sql :
        List.of(
            "SELECT id FROM big WHERE k NOT IN (SELECT k FROM small)",
            "SELECT id FROM big WHERE (k, id) NOT IN (SELECT k, id FROM small)",
            "SELECT k IN (SELECT k FROM small) FROM big")) {
      assertThat(answer("auto", sql)).as(sql).isEqualTo(counts + ", for which = is UNKNOWN.");
    }
  }

  @Test
  void aCountThatAnotherFilterMayHaveLoweredSaysSo() {
    String sql = JOIN + "big.k = small.id AND big.late = small.wide";
    assertThat(answer("runtime", sql)).startsWith("Join filters dropped at least ");
    assertThat(answer("off", sql)).startsWith("2,000 rows with a NULL key");
  }

  @Test
  void buildRowsLeftOutForANullKeyStillCountAsInput() {
    assertThat(measured(JOIN + "big.k = small.k"))
        .contains(
            "200,000 rows probed, 9 built (and 1 left out for a NULL key), 16,000 out.",
            " of 200,010 rows consumed");
    assertThat(measured("SELECT * FROM big FULL JOIN small ON big.k = small.k"))
        .contains("200,000 rows probed, 10 built, ", " of 200,010 rows consumed");
  }

  private static String measured(String sql) {
    session.set("join_filters", "off");
    QueryProfile profile = ProfiledRun.repeat(session, sql, 1).profile();
    return String.join("\n", new CostAnswers(profile, true).lines(200));
  }

  @Test
  void aPlainRunCountsNone() {
    session.set("join_filters", "runtime");
    try (RunningQuery query = session.plan(JOIN + "big.k = small.k", false, new Cancellation())) {
      query.drain();
      assertThat(counted(query.profile().operators())).isZero();
    }
  }

  private static long counted(List<OperatorProfile> operators) {
    return operators.stream()
        .mapToLong(each ->
            each.counters().nullKeys.sum()
                + each.filters().stream().mapToLong(filter -> filter.nullKeys().sum()).sum())
        .sum();
  }

  private static String answer(String filters, String sql) {
    return NullKeys.describe(
        run(filters, sql).stream().filter(each -> each.kind().isJoin()).findFirst().orElseThrow());
  }

  private static List<OperatorProfile> run(String filters, String sql) {
    session.set("join_filters", filters);
    return ProfiledRun.repeat(session, sql, 1).profile().operators();
  }
}
