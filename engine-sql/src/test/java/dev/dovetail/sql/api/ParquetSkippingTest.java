package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Statistics leave rows unread, and never one that the query wants. */
class ParquetSkippingTest extends FileFixture {
  /** The rows that the scan looks at. The query must give what it gives with nothing skipped. */
  private long rowsRead(String query) {
    assertThat(rows("SET threads = 1; SET fast_paths = true; " + query))
        .as(query)
        .isEqualTo(rows("SET fast_paths = false; " + query));
    String plan = rows("SET fast_paths = true; EXPLAIN (ANALYZE, FORMAT JSON) " + query).getFirst();
    Matcher scan = Pattern.compile("(?s).*\"rows_in\":(\\d+)").matcher(plan);
    assertThat(scan.find()).as(plan).isTrue();
    return Long.parseLong(scan.group(1));
  }

  private long rowsReadWhere(String condition) {
    return rowsRead("SELECT count(*), sum(i) FROM '@f.parquet' WHERE " + condition);
  }

  private void writeGroups() throws SQLException {
    writeWithDuckDb(
        """
        COPY (SELECT i, (i * 500000)::UINTEGER AS u, if(i = 10, 'nan'::DOUBLE, i - 4096) AS d, i::REAL AS r,
          'é' || lpad(i::VARCHAR, 5, '0') AS s, repeat('x', 300) || lpad(i::VARCHAR, 5, '0') AS long,
          if(i = 8000, NULL, -i) AS down FROM range(8192) r(i)) TO '@f.parquet' (ROW_GROUP_SIZE 2048)\
        """);
  }

  @Test
  void boundsOnTextFloatsAndUnsignedIntegersSkipRowGroups() throws SQLException {
    writeGroups();
    assertThat(rowsReadWhere("s = 'é05000'")).isEqualTo(2048);
    assertThat(rowsReadWhere("s IN ('é02047', 'é02048')")).isEqualTo(4096);
    assertThat(rowsReadWhere("s < 'z'")).isZero();
    assertThat(rowsReadWhere("u > 4000000000")).isEqualTo(2048);
    assertThat(rowsReadWhere("r BETWEEN 10 AND 20")).isEqualTo(2048);
    assertThat(rowsReadWhere("d = -0e0")).isLessThanOrEqualTo(4096);
    assertThat(rowsReadWhere("long = repeat('x', 300) || '08191'")).isPositive();
    // NaN is above all numbers, and outside the bounds.
    assertThat(rows("SELECT i FROM '@f.parquet' WHERE d > 1e9")).containsExactly("10");
    assertThat(rows("SELECT i FROM '@f.parquet' WHERE d = 'NaN'")).containsExactly("10");
  }

  @Test
  void aTopNSkipsTheRowGroupsThatCannotBeatIt() throws SQLException {
    writeGroups();
    String all = "SELECT i, s FROM '@f.parquet' ";
    assertThat(rowsRead(all + "ORDER BY i LIMIT 3 OFFSET 5")).isEqualTo(2048);
    assertThat(rowsRead(all + "WHERE i % 2 = 0 ORDER BY down DESC NULLS LAST LIMIT 3"))
        .isEqualTo(2048);
    assertThat(rowsRead(all + "ORDER BY down DESC NULLS FIRST LIMIT 3")).isGreaterThan(2048);
    assertThat(rowsRead(all + "ORDER BY i DESC LIMIT 3")).isPositive();
    assertThat(rowsRead(all + "ORDER BY i % 3, i DESC LIMIT 3")).isEqualTo(8192);
  }

  @Test
  void aPageIndexSkipsPages() throws IOException {
    unpack("page_index.parquet");
    Files.move(folder.resolve("page_index.parquet"), folder.resolve("f.parquet"));
    assertThat(rowsReadWhere("i = 30000")).isBetween(1L, 4096L);
    assertThat(rowsReadWhere("s = 'é300'")).isBetween(1L, 3 * 4096L);
    assertThat(rowsReadWhere("d BETWEEN 200 AND 201")).isBetween(1L, 3 * 4096L);
    assertThat(rowsReadWhere("i IS NULL")).isEqualTo(40_000);
    assertThat(rowsReadWhere("d > 1000")).isEqualTo(40_000);
    assertThat(rowsReadWhere("long LIKE '%1'")).isEqualTo(40_000);
    assertThat(rowsRead("SELECT s FROM '@f.parquet' ORDER BY i LIMIT 2")).isLessThan(20_000);
    values("CREATE TABLE wanted AS SELECT * FROM (VALUES (7), (39999)) v (i)");
    for (String mode : List.of("auto", "double_scan")) {
      assertThat(
              rows(
                  "SET join_filters = '"
                      + mode
                      + "'; SELECT s FROM '@f.parquet' JOIN wanted USING (i) WHERE d < 400 ORDER BY s"))
          .containsExactly("é000", "é399");
    }
  }

  @Test
  void decodingOnlySurvivorsGivesWhatDecodingAllRowsGives() throws IOException, SQLException {
    unpack("small_pages_1.parquet");
    unpack("small_pages_2.parquet");
    writeGroups();
    for (String file : List.of("small_pages_1", "small_pages_2", "f")) {
      for (String condition : List.of("i % 97 = 0", "i % 1000 < 20", "i % 4096 = 4095")) {
        rowsRead("SELECT * FROM '@" + file + ".parquet' WHERE " + condition);
      }
    }
  }
}
