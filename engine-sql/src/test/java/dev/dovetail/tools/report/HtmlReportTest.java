package dev.dovetail.tools.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.sql.datasets.TpchQueries;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.SqlSession;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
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

  private static String page;

  @BeforeAll
  static void writePage() {
    try (Engine engine = Engine.open()) {
      SqlSession session = engine.connect();
      session.execute("CALL dbgen(sf = 0.01); SET threads = 2");
      HtmlReport report = new HtmlReport();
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
      Map<String, ProfiledRun> orders = new LinkedHashMap<>();
      for (String order : List.of("written", "dpsub")) {
        session.set("join_order", order);
        orders.put(order, ProfiledRun.repeat(session, TpchQueries.text(3), 1));
      }
      report.add("orders", TpchQueries.text(3), orders, List.of());
      page = report.add("stopped", "SELECT 2", Map.of(), List.of("Not shown: written.")).html();
    }
  }

  private static void add(HtmlReport report, SqlSession session, String title, String sql) {
    report.add(title, sql, Map.of(title, ProfiledRun.repeat(session, sql, 1)), List.of());
  }

  @Test
  void thePageLoadsNothingAndHoldsNoMarkupFromTheQuery() {
    assertThat(page.replace("http://www.w3.org/2000/svg", ""))
        .contains("default-src 'none'", MARKUP.replace("<", "\\u003c"))
        .doesNotContain("http:", "https:", "<link", "@import", "innerHTML", "<img", "<b>", "<!--");
  }

  @Test
  void thePageWorksInABrowser(@TempDir Path folder) throws Exception {
    try (InputStream checks = getClass().getResourceAsStream("page-checks.js")) {
      String script =
          new String(checks.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
      assertThat(Browser.verdictOf(page, script, folder)).isEqualTo("passed");
    }
  }
}
