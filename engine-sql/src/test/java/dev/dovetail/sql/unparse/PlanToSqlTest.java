package dev.dovetail.sql.unparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.function.UserFunction;
import dev.dovetail.sql.session.Engine;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the printed SQL looks like, and the cases that the fuzzers do not draw. */
class PlanToSqlTest {
  private final Engine engine = Engine.open();
  private final SqlSession session = engine.connect();

  @BeforeEach
  void createTables() {
    session.execute(
        """
        CREATE TABLE shop AS SELECT * FROM (VALUES (1, 'Oslo'), (2, 'Rome'), (3, 'Oslo')) v (id, city);
        CREATE TABLE sale (shop INTEGER, amount DECIMAL(9,2), weight DOUBLE, day DATE);
        INSERT INTO sale VALUES (1, 0.41, 1.5, '2020-01-31'), (1, 2.01, 2.5, '2020-02-01'),
          (2, 7.00, NULL, NULL), (NULL, NULL, -0.5, '2021-03-04')
        """);
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void aSubqueryIsShownAsTheJoinThatItBecame() {
    String query =
        "SELECT id FROM shop WHERE city = 'Oslo' AND 1 < (SELECT count(*) FROM sale WHERE shop = id) ORDER BY id";
    assertThat(explain("", query))
        .isEqualTo(
"""
SELECT id
FROM (SELECT id FROM shop WHERE city = 'Oslo') AS shop
LEFT JOIN (SELECT shop, count(*) AS row_count FROM sale GROUP BY shop) AS sale_groups
  ON id = shop
WHERE coalesce(row_count, 0) > 1
ORDER BY id\
""");
  }

  @Test
  void everyPassThatChangesTheTextIsAStatementOfTheScript() {
    String script = explain(", PASSES", "SELECT id FROM shop WHERE id IN (SELECT shop FROM sale)");
    assertThat(script)
        .isEqualTo(
"""
-- After binding
SELECT id
FROM shop
WHERE id IN (SELECT shop FROM sale);

-- After convert_mark_joins
SELECT id
FROM shop
SEMI JOIN sale ON id = shop;\
""");
  }

  @Test
  void sparkGetsItsOwnSpellingsAndHints() {
    assertThat(
            explain(
                ", DIALECT spark",
                """
                SELECT id / 2 AS half, amount / 3 AS third, CAST(amount AS INTEGER) AS whole
                FROM shop JOIN sale ON id = shop WHERE city NOT LIKE 'it''s \\ ${x}%' ORDER BY day
                """))
        .isEqualTo(
"""
SELECT /*+ BROADCAST(sale) */
  CAST(id DIV 2 AS INTEGER) AS half,
  CAST(amount * 100.0 AS DOUBLE) / 300.0 AS third,
  CAST(round(amount) AS INTEGER) AS whole
FROM sale
JOIN (SELECT id FROM shop WHERE city NOT LIKE 'it\\'s \\\\\\\\ \\u0024{x}%') AS shop
  ON id = shop
ORDER BY day NULLS LAST\
""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a''b' || chr(10) || '  -- c' AS \"x\"\"\n y\", id AS \"select\" FROM (SELECT * FROM shop LIMIT 5) ORDER BY 2",
        "SELECT \"a\nb\" FROM (SELECT DISTINCT city AS \"a\nb\", id % 2 FROM shop) ORDER BY 1",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n % 3 + id FROM r, shop) SELECT sum(n) FROM r",
        "SELECT id, i FROM shop, generate_series(2, id) t (i), range(2) ORDER BY 1, 2",
        "SELECT last_value(day IGNORE NULLS) OVER (ORDER BY amount), count(DISTINCT shop) OVER (ORDER BY shop GROUPS 1 PRECEDING EXCLUDE TIES) FROM sale ORDER BY 1, 2",
        "SELECT id, -id AS id FROM shop ORDER BY 2",
        "SELECT -id AS city FROM shop ORDER BY shop.city, id",
        "SELECT 7 FROM (SELECT count(*) FROM sale) t",
        "SELECT id FROM (SELECT id FROM shop ORDER BY id DESC LIMIT 2) WHERE id > 0",
        "SELECT 6 / (id - 3) FROM (SELECT id FROM shop ORDER BY id LIMIT 2)",
        "SELECT r = r FROM (SELECT random() AS r FROM shop)",
        "SELECT id * 2000000000::BIGINT, 1::SMALLINT, NULL, NULL::DATE, 0.1::REAL, -0e0, 'inf'::DOUBLE FROM shop ORDER BY 1",
        "SELECT round(amount / 0.4, 2), floor(amount / 0.01), round(weight::NUMERIC / 3, 1) FROM sale ORDER BY 1",
        "SELECT round(avg(amount), 1), round(max(amount / shop), 2) FROM sale",
        "SELECT day + INTERVAL '1 month -2 days 1.5 seconds', day - 1, year(day) FROM sale ORDER BY 1",
        "SELECT id, (id, 1) NOT IN (SELECT shop, 1 FROM sale), id > ALL (SELECT shop FROM sale) FROM shop ORDER BY 1",
        "SELECT * FROM (VALUES (1, 'a'), (2, NULL)) v (\"order\", b) WHERE b LIKE 'a!%' ESCAPE '!' OR b IS NULL"
      })
  void thePlanAfterEachPassGivesTheSameRows(String query) {
    List<String> expected = rows(query);
    for (String sql : explain(", PASSES", query).split(";\n\n")) {
      assertThat(rows(sql)).as(sql).isEqualTo(expected);
    }
  }

  @Test
  void duckDbRunsCountsFromColumnsAndAModeInAWindow() throws SQLException {
    String printed =
        explain(
            "",
            """
            SELECT concat_ws(' ', d + n, n + d, d - n::BIGINT * 2, mode(n) OVER (),
              lpad(chr(n + 64), n + 1, '*'), round(n * 0.25e0, n))
            FROM (VALUES (DATE '2020-01-31', 1), (NULL, 1), (NULL, 2)) v (d, n) ORDER BY d LIMIT 1
            """);
    for (String url : List.of("jdbc:dovetail:", "jdbc:duckdb:")) {
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(printed)) {
        assertThat(result.next()).isTrue();
        assertThat(result.getString(1)).isEqualTo("2020-02-01 2020-02-01 2020-01-29 1 *A 0.3");
      }
    }
  }

  @Test
  void aSeriesShowsItsConstantArguments() {
    assertThat(explain("", "SELECT i FROM shop, generate_series(2, id) t (i)"))
        .isEqualTo("SELECT n AS i\nFROM shop\nCROSS JOIN generate_series(2, id, 1) AS series (n)");
  }

  @Test
  void anAverageThatWasSplitAroundAJoinIsASumOverACount() {
    session.execute(
        """
        CREATE TABLE many AS SELECT a.id % 2 + 1 AS shop, CAST(b.id * c.id AS DOUBLE) AS weight
        FROM shop a, shop b, shop c, shop d, shop e, shop f, shop g
        """);
    String query =
        "SELECT city, avg(weight), sum(weight) FROM shop JOIN many ON id = shop GROUP BY city ORDER BY 1";
    assertThat(rows("EXPLAIN " + query).toString()).contains("partial_sum");
    assertThat(rows(explain("", query))).isEqualTo(rows(query));
  }

  @Test
  void aFileKeepsItsOptions(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("it's.txt"), "1;x\n2;y\n");
    String query =
        "SELECT * FROM read_csv('%s', delim = ';', header = false, names = ['n', 'a b'], types = {'n': 'DOUBLE'})"
            .formatted(file.toString().replace("'", "''"));
    assertThat(rows(explain("", query))).isEqualTo(rows(query));
    assertThatThrownBy(() -> explain(", DIALECT spark", query))
        .hasMessageContaining("not plain Parquet");
  }

  @Test
  void whatCannotBeExpressedIsRefusedByName() {
    engine
        .functions()
        .register(UserFunction.ofVolatile("mine", List.of(), SqlType.BIGINT, (_, _, _) -> null));
    assertThatThrownBy(() -> explain("", "SELECT mine()"))
        .hasMessage("the Java function mine cannot be written as SQL");
    assertThatThrownBy(() -> explain(", DIALECT spark", "SELECT initcap(city) FROM shop"))
        .hasMessage("this call of initcap(VARCHAR) cannot be written as SQL for Spark");
    assertThatThrownBy(() -> explain(", ANALYZE", "SELECT 1"))
        .hasMessageContaining("only the options");
    assertThatThrownBy(() -> explain(", DIALECT hive", "SELECT 1"))
        .hasMessageContaining("SPARK or DEFAULT");
    assertThatThrownBy(() -> rows("EXPLAIN (DIALECT spark) SELECT 1"))
        .hasMessageContaining("needs FORMAT SQL");
  }

  private String explain(String options, String query) {
    try (Outcome outcome = session.execute("EXPLAIN (FORMAT SQL" + options + ") " + query)) {
      RowCursor cursor = new RowCursor(outcome);
      assertThat(cursor.next()).isTrue();
      String sql = cursor.getString(0);
      assertThat(cursor.next()).isFalse();
      return sql;
    }
  }

  /** The names, and then the rows. */
  private List<String> rows(String query) {
    try (Outcome outcome = session.execute(query)) {
      List<String> rows = new ArrayList<>(outcome.names());
      for (RowCursor cursor = new RowCursor(outcome); cursor.next(); ) {
        rows.add(
            IntStream.range(0, outcome.names().size())
                .mapToObj(cursor::getString)
                .toList()
                .toString());
      }
      return rows;
    }
  }
}
