package dev.dovetail.tools.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The estimator is blamed for its own errors, and for no others. */
class FindingsTest {
  private static Engine engine;
  private static SqlSession session;

  @BeforeAll
  static void createTables() {
    engine = Engine.open();
    session = engine.connect();
    session.execute(
        """
        SET threads = 1; SET join_filters = 'runtime';
        CREATE TABLE d AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) t(x);
        CREATE TABLE h AS SELECT a.x + 10 * b.x AS x FROM d a, d b;
        CREATE TABLE people AS SELECT a.x AS city, a.x / 10 AS country, b.x + 100 * c.x AS age FROM h a, h b, d c;
        CREATE TABLE cities AS SELECT x AS id, x / 10 AS country FROM h
        """);
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void rowsThatAJoinFilterRemovedAreNoErrorOfTheEstimate() {
    String sql = "SELECT age FROM people p JOIN cities c ON city = id WHERE c.country = 4";
    assertThat(finding(sql, "Estimates")).startsWith("All that the run can check");
    assertThat(finding(sql, "Filters"))
        .startsWith("Join filters removed 90,000 rows, all in the scan of p.");
    assertThat(
            new TextReport(ProfiledRun.repeat(session, sql, 1))
                .plan(false).stream().filter(line -> line.contains("*")))
        .singleElement()
        .asString()
        .contains("100,000", "10,000*", "Scan people");
  }

  @Test
  void aJoinIsStillJudgedWhenItsOwnFilterRemovedRowsBeneathIt() {
    assertThat(
            finding(
                "SELECT age FROM people p JOIN cities c ON city = id WHERE c.country = 4 AND p.country = 5",
                "Estimates"))
        .startsWith("The worst is for the join on")
        .contains("and 0 found", "too high");
  }

  @Test
  void filtersSayWhatTheyRemovedAndJoinsNameAmbiguousColumns() {
    String sql =
        "SELECT age FROM people JOIN cities ON city = id AND people.country <= cities.country WHERE id < 10";
    assertThat(String.join("\n", new TextReport(ProfiledRun.repeat(session, sql, 1)).plan(false)))
        .contains("on city = id AND people.country <= cities.country");
    assertThat(
            new TextReport(ProfiledRun.repeat(session, sql.replace("id < 10", "id % 10 = 0"), 1))
                .plan(false))
        .anyMatch(line -> line.matches(".*← city in cities.id: removed [\\d,]+ of [\\d,]+, .*"));
  }

  @Test
  void rowsThatALimitNeverAskedForAreNoErrorEither() {
    assertThat(finding("SELECT age + 1 FROM people LIMIT 3", "Estimates"))
        .startsWith("All that the run can check");
  }

  @Test
  void theSlowestOperatorAndTheLargestStateAreNamed() {
    ProfiledRun run = ProfiledRun.repeat(session, "SELECT age FROM people ORDER BY age, city", 1);
    OperatorProfile scan = run.profile().operators().getFirst();
    scan.counters().nanos.add(3_600_000_000_000L);
    assertThat(Findings.of(run).get(0).text()).startsWith(">99% went to the scan of people.");
    assertThat(Findings.of(run).get(1).text())
        .startsWith("The largest state is that of the sort:")
        .endsWith("for 100,000 rows.");
  }

  private static String finding(String sql, String topic) {
    return Findings.of(ProfiledRun.repeat(session, sql, 1)).stream()
        .filter(each -> each.topic().equals(topic))
        .findFirst()
        .orElseThrow()
        .text();
  }
}
