package dev.dovetail.tools.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.exec.format.json.Json;
import dev.dovetail.exec.storage.Progress;
import dev.dovetail.sql.datasets.TpchQueries;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.compare.Contender;
import dev.dovetail.tools.compare.OrderComparison;
import dev.dovetail.tools.compare.OrderRace;
import dev.dovetail.tools.compare.SessionContender;
import dev.dovetail.tools.compare.VerdictReport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One page with a query for each thing to check; page-checks.js then uses it as a reader would. */
class HtmlReportTest {
  private static final String MARKUP = "</script><img src=x><!-- {{data}} $1 &amp;";

  /** Greedy starts with b and c, and DPsub with the two ends. */
  private static final String CHAIN_TABLES =
      """
      CREATE TABLE a AS SELECT i % 100 AS ab FROM range(1200) t(i);
      CREATE TABLE b AS SELECT i AS ab, i % 20 AS bc FROM range(100) t(i);
      CREATE TABLE c AS SELECT i % 20 AS bc, i AS cd FROM range(100) t(i);
      CREATE TABLE d AS SELECT i % 100 AS cd FROM range(1200) t(i)\
      """;

  private static final String CHAIN =
      "SELECT a.ab, d.cd FROM a, b, c, d WHERE a.ab = b.ab AND b.bc = c.bc AND c.cd = d.cd";

  private static String page;
  private static String comparisonPage;
  private static List<String> terminal;

  @BeforeAll
  static void writePage() {
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.execute("CALL dbgen(sf = 0.01); SET threads = 2");
      HtmlReport report = new HtmlReport("2 threads");
      add(report, session, "Q5", TpchQueries.text(5));
      session.execute("CREATE TABLE \"<b>t</b>\" AS SELECT n_name AS \"<i>c\" FROM nation");
      add(
          report,
          session,
          "<u>markup",
          "SELECT * FROM \"<b>t</b>\" JOIN nation ON \"<i>c\" = n_name WHERE \"<i>c\" <> '"
              + MARKUP
              + "'");
      add(
          report,
          session,
          "twelve",
          "SELECT r0.r_name FROM region r0"
              + IntStream.range(1, 12)
                  .mapToObj(
                      i -> " JOIN region r%d ON r0.r_regionkey = r%<d.r_regionkey".formatted(i))
                  .collect(Collectors.joining()));
      add(
          report,
          session,
          "costly",
          "SELECT count(*) FROM nation n0"
              + IntStream.range(1, 12)
                  .mapToObj(i ->
                      " %s JOIN nation n%d ON n%<d.n_regionkey = n%d.n_nationkey"
                          .formatted(i % 5 == 4 ? "LEFT" : "INNER", i, (i - 1) / 3))
                  .collect(Collectors.joining()));
      add(
          report,
          session,
          "refused",
          "SELECT r_name, s_name FROM region LEFT JOIN (nation JOIN supplier ON n_nationkey = s_nationkey) ON r_regionkey = n_regionkey");
      add(
          report,
          session,
          "union",
          String.join(" UNION ALL ", Collections.nCopies(7, "SELECT r_name FROM region")));
      add(report, session, "constant", "SELECT 1");
      session.execute(
          """
          CREATE TABLE customer_transactions_2023_archive AS SELECT n_nationkey AS id, n_regionkey AS amount FROM nation;
          CREATE TABLE customer_transactions_2024_archive AS SELECT * FROM customer_transactions_2023_archive WHERE id < 9\
          """);
      add(
          report,
          session,
          "names",
          """
          SELECT count(*) FROM customer_transactions_2023_archive JOIN customer_transactions_2024_archive
          ON customer_transactions_2023_archive.id = customer_transactions_2024_archive.id
          AND customer_transactions_2023_archive.amount <= customer_transactions_2024_archive.amount\
          """);
      add(
          report,
          session,
          "filters",
          "SELECT count(*) FROM lineitem, part, supplier WHERE l_partkey = p_partkey AND l_suppkey = s_suppkey AND p_size < 20 AND s_nationkey = 3");
      session.execute(CHAIN_TABLES);
      add(report, session, "chain", CHAIN);
      addReplanned(report, engine.connect());
      page = report.html();
      compareOrders(session);
    }
  }

  /** The scan of lot gets a filter from a scan that the new order then replaces. */
  private static void addReplanned(HtmlReport report, SqlSession session) {
    session.execute(
        """
        CREATE TABLE lot AS SELECT n % 1000 AS id, n FROM range(2000) t(n);
        CREATE TABLE fact AS SELECT n, n % 900 AS lot FROM range(30000) t(n);
        CREATE TABLE tag AS SELECT n % 1000 AS lot, n % 17 AS tag FROM range(40000) t(n);
        CREATE TABLE rare AS SELECT n * 67 AS id FROM range(400) t(n);
        SET join_filters = 'double_scan'\
        """);
    add(
        report,
        session,
        "replanned",
        """
        SELECT g.id, f.n, t.tag
        FROM (SELECT id FROM lot GROUP BY id HAVING max(n) - min(n) = 1000) g
          JOIN fact f ON f.lot = g.id JOIN tag t ON t.lot = g.id JOIN rare r ON r.id = f.n\
        """);
  }

  /** One query whose orders differ, and one that runs away in every order. */
  private static void compareOrders(SqlSession session) {
    session.execute("CREATE TABLE many AS SELECT i FROM generate_series(1, 100000) t(i)");
    Duration ample = Duration.ofMinutes(1);
    Duration brief = Duration.ofMillis(30);
    try (OrderRace race = new OrderRace(new OrderRace.Effort(3, ample, ample));
        OrderRace hurried = new OrderRace(new OrderRace.Effort(1, brief, brief))) {
      List<Contender> orders = SessionContender.orders(session, false);
      List<OrderComparison> comparisons =
          List.of(
              race.compare("chain", CHAIN, orders),
              hurried.compare(
                  "stopped",
                  "SELECT count(*) FROM many x, many y WHERE (x.i * 7 + y.i) % 11 = 3",
                  orders));
      terminal = new VerdictReport(comparisons).lines();
      comparisonPage =
          new ComparisonPage(2, ample, Progress.NONE).of("TPC-H at scale 0.01", comparisons).html();
    }
  }

  private static void add(HtmlReport report, SqlSession session, String title, String sql) {
    report.add(
        title,
        sql,
        Map.of("runs", List.of(PageData.of(title, ProfiledRun.repeat(session, sql, 1)))));
  }

  @Test
  void thePageLoadsNothingAndHoldsNoMarkupFromTheQuery() {
    assertThat(page.replace("http://www.w3.org/2000/svg", ""))
        .contains("default-src 'none'", MARKUP.replace("<", "\\u003c"))
        .doesNotContain("http:", "https:", "<link", "@import", "innerHTML", "<img", "<b>", "<!--");
  }

  @Test
  void thePageWorksInABrowser(@TempDir Path folder) throws Exception {
    assertThat(Browser.verdictOf(page, script("page-checks.js"), folder, 1280, ""))
        .isEqualTo("passed");
  }

  @Test
  void aComparisonAgreesWithTheTerminalInANarrowWindow(@TempDir Path folder) throws Exception {
    String script = "const terminal = " + Json.of(terminal) + ";" + script("comparison-checks.js");
    String address = "#query=chain&run=greedy%2C+filters+off&operator=0";
    assertThat(Browser.verdictOf(comparisonPage, script, folder, 520, address)).isEqualTo("passed");
  }

  private static String script(String checks) throws IOException {
    return "(() => {"
        + resource("checking.js")
        + "try {"
        + resource(checks)
        + "} catch (error) { failures.push(error.stack); }"
        + "document.body.dataset.verdict = failures.join('; ') || 'passed'; })();";
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = HtmlReportTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
    }
  }
}
