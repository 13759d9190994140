package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.session.Catalog;
import dev.dovetail.sql.session.Engine;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables written by many threads, compared with the rows that one thread reads from the query. */
class ParallelWritesTest {
  /** The text has few values, too many for a dictionary, and a number that it passes midway. */
  private static final String ROWS =
      """
      SELECT n, NULLIF(n % 7, 3) AS small, 'few' || CAST(NULLIF(n % 11, 0) AS VARCHAR) AS few,
        repeat('x', n % 40) || CAST(NULLIF(n, 5) AS VARCHAR) AS many,
        CAST(n * 7 % 70000 AS VARCHAR) AS overflowing, label
      FROM numbers LEFT JOIN labels ON n * 13 % 2500 = id\
      """;

  private final Database database = Database.open("parallel writes");
  private final Engine engine = Engine.open("parallel writes");
  private final Session writer = database.connect();
  private final Session reader = database.connect();

  @BeforeEach
  void createTables() {
    reader.execute(
        """
        SET threads = 1;
        CREATE TABLE d AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v(x);
        CREATE TABLE numbers AS SELECT a.x + 10 * b.x + 100 * c.x + 1000 * e.x + 10000 * f.x AS n
          FROM d a, d b, d c, d e, d f ORDER BY n;
        CREATE TABLE labels AS SELECT n AS id, 'label ' || CAST(n AS VARCHAR) AS label
          FROM numbers WHERE n < 2000
        """);
  }

  /** Closing the database fails if any Arrow memory has leaked. */
  @AfterEach
  void close() {
    engine.close();
    database.close();
  }

  @ParameterizedTest
  @CsvSource({"1, 2048, true", "4, 2048, n % 10 = 0 OR n > 60000", "32, 50, true"})
  void everyWriteKeepsTheOrderOfOneThread(int threads, int batchSize, String condition) {
    writer.execute("SET threads = %d; SET batch_size = %d".formatted(threads, batchSize));
    // An outer join gives each batch's unmatched rows last, so its order depends on the batch size.
    reader.execute("SET batch_size = " + batchSize);
    String query = ROWS + " WHERE " + condition;
    writer.execute("CREATE TABLE t AS " + query);
    assertTableEquals(query);

    String more = ROWS + " WHERE n % 3 = 0";
    assertThat(writer.execute("INSERT INTO t " + more).updateCount()).isEqualTo(33_334);
    assertTableEquals(query + " UNION ALL " + more);

    writer.execute("CREATE TABLE earlier AS SELECT * FROM t");
    writer.execute("UPDATE t SET few = many WHERE small = 1; DELETE FROM t WHERE small > 1");
    assertTableEquals(
        """
        SELECT n, small, CASE WHEN small = 1 THEN many ELSE few END, many, overflowing, label
        FROM earlier WHERE (small > 1) IS NOT TRUE
        """);
  }

  @Test
  void statisticsAreExactAndChunksAreNotTiny() {
    writer.execute(
        """
        SET threads = 4; SET batch_size = 16;
        CREATE TABLE t AS SELECT n, CAST(n AS VARCHAR) AS once, CAST(n % 99999 AS VARCHAR) AS twice,
          CAST(n % 9 AS VARCHAR) AS few FROM numbers
        """);
    try (Catalog catalog = engine.snapshot()) {
      StoredTable table = catalog.table("t");
      assertThat(table.statistics(0))
          .isEqualTo(
              new ColumnStatistics(0, 100_000, new ColumnStatistics.Range(0, 99_999), true, true));
      assertThat(table.statistics(1).unique()).isTrue();
      assertThat(table.statistics(2).unique()).isFalse();
      assertThat(table.statistics(3).distinctCount()).isEqualTo(9);
      assertThat(table.chunks()).hasSizeLessThan(4);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'n, CAST(1 / (n - 90000) AS VARCHAR)', division by zero",
    "'n % 99999, ''a''', duplicate key (k = 0)",
    "'n, CAST(NULLIF(n, 90000) AS VARCHAR)', NOT NULL",
    "'n, repeat(''x'', 1000) || CAST(n AS VARCHAR)', memory_limit"
  })
  void aFailureChangesNothingAndFreesEverything(String columns, String message) {
    writer.execute(
        """
        SET threads = 4; SET batch_size = 128; SET memory_limit = '40MB';
        CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR NOT NULL);
        INSERT INTO t SELECT -1 - id, label FROM labels
        """);
    assertTableEquals("SELECT -1 - id, label FROM labels");
    long used = engine.memory().used();
    assertThatThrownBy(() -> writer.execute("INSERT INTO t SELECT " + columns + " FROM numbers"))
        .hasMessageContaining(message);
    assertThat(engine.memory().used()).isEqualTo(used);
    assertTableEquals("SELECT -1 - id, label FROM labels");
  }

  private void assertTableEquals(String query) {
    List<List<Object>> expected = reader.execute(query).toList();
    assertThat(expected).isNotEmpty();
    assertThat(reader.execute("SELECT * FROM t").toList().equals(expected)).as(query).isTrue();
  }
}
