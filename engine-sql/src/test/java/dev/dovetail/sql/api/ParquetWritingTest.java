package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What COPY TO promises of Parquet files. */
class ParquetWritingTest extends FileFixture {
  private static final String EXTREMES =
      """
      CREATE TABLE t (b BOOLEAN, s SMALLINT, i INT, l BIGINT, d4 DECIMAL(4,1), d18 DECIMAL(18,3), d38 DECIMAL(38,2),
        r REAL, f DOUBLE, "a.b" VARCHAR, day DATE, at TIMESTAMP, span INTERVAL);
      INSERT INTO t VALUES
        (true, 32767, 2147483647, 9223372036854775807, 999.9, 999999999999999.999, 999999999999999999999999999999999999.99,
          'NaN', 'Infinity', 'größer', '9999-12-31', '9999-12-31 23:59:59.999999', '1 year 2 mons 3 days 4000:05:06.000007'),
        (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
        (false, -32768, -2147483648, -9223372036854775808, -999.9, -0.001, -999999999999999999999999999999999999.99,
          1.5, '-0', '', '0001-01-01', '1969-12-31 23:59:59.999999', '-1 mons +2 days -00:00:00.000001')\
      """;

  @Test
  void everyTypeComesBackUnderEveryCodec() throws SQLException {
    List<String> expected = rows(EXTREMES + "; SELECT * FROM t");
    for (String codec : List.of("snappy", "zstd", "gzip", "lz4", "brotli", "uncompressed")) {
      assertThat(
              rows(
                  "COPY t TO '@f.parquet' (COMPRESSION %s, ROW_GROUP_SIZE 2); SELECT * FROM '@f.parquet'"
                      .formatted(codec)))
          .as(codec)
          .isEqualTo(expected);
    }
    assertThat(columns("SELECT * FROM '@f.parquet'")).isEqualTo(columns("SELECT * FROM t"));
  }

  @Test
  void emptyResultsNullsAndRepeatedNamesAreWritten() throws SQLException {
    assertThat(
            rows(
                "COPY (SELECT 1 AS a WHERE false) TO '@e.parquet'; SELECT count(a) FROM '@e.parquet'"))
        .containsExactly("0");
    assertThat(
            rows(
                "COPY (SELECT 1 AS a, 2 AS a, NULL AS n) TO '@f.parquet'; SELECT a, a_1, n IS NULL FROM '@f.parquet'"))
        .containsExactly("1|2|true");
  }

  @Test
  void duckDbReadsTheRowsAndTheStatistics() throws SQLException {
    writeWithDuckDb("COPY (FROM range(50000) r(i)) TO '@numbers.parquet'");
    rows(
        """
        COPY (SELECT i, 'k' || i % 7 AS k, CASE WHEN i % 3 > 0 THEN i * 0.25 END AS m FROM '@numbers.parquet')
        TO '@f.parquet' (ROW_GROUP_SIZE 20000)\
        """);
    writeWithDuckDb(
        """
        COPY (SELECT count(*) AS n, sum(i)::BIGINT AS i, count(DISTINCT k) AS k, count(m) AS m, max(m) AS most FROM '@f.parquet') TO '@sums.csv';
        COPY (SELECT stats_min_value, stats_max_value FROM parquet_metadata('@f.parquet') WHERE column_id = 0) TO '@bounds.csv'\
        """);
    assertThat(rows("SELECT * FROM '@sums.csv'"))
        .containsExactly("50000|1249975000|7|33333|12499.75");
    assertThat(rows("SELECT * FROM '@bounds.csv'"))
        .containsExactly("0|19999", "20000|39999", "40000|49999");
  }

  @Test
  void duckDbReadsEveryTypeAndItsBounds() throws SQLException {
    List<String> expected =
        rows(EXTREMES + "; COPY t TO '@f.parquet'; SELECT * EXCLUDE (span) FROM t");
    writeWithDuckDb(
        """
        COPY (SELECT * EXCLUDE (span) FROM '@f.parquet') TO '@g.parquet';
        COPY (SELECT stats_min_value, stats_max_value FROM parquet_metadata('@f.parquet') WHERE column_id IN (0, 4, 6, 7, 9)) TO '@bounds.csv'\
        """);
    assertThat(rows("SELECT * FROM '@g.parquet'")).isEqualTo(expected);
    String nines = "9".repeat(36) + ".99";
    assertThat(
            rows("SELECT * FROM read_csv('@bounds.csv', header = true, skip_empty_rows = false)"))
        .containsExactly(
            "false|true", "-999.9|999.9", "-" + nines + "|" + nines, "NULL|NULL", "|größer");
  }

  @Test
  void badOptionsAreNamed() {
    assertThat(error("COPY (SELECT 1) TO '@f.parquet' (COMPRESSION rar)"))
        .contains("COMPRESSION must be snappy");
    assertThat(error("COPY (SELECT 1) TO '@f.parquet' (ROW_GROUP_SIZE 0)")).contains("at least 1");
    assertThat(folder).isEmptyDirectory();
  }
}
