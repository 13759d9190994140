package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Queries stream files of every format, and give what a table of the same rows gives. */
class FileScanTest extends FileFixture {
  private static final int ROWS = 150_000;
  private static final List<String> FILES =
      List.of("f.parquet", "f.arrow", "f.arrows", "f.csv", "f.csv.gz");

  /** Writes about 20 MB in each format. */
  private void writeFiles() throws SQLException {
    writeWithDuckDb(
        """
        CREATE TABLE t AS SELECT i AS id, nullif(i * 7 %% 1000, 3) AS k, 'é' || nullif(i %% 5, 0) AS kind,
          repeat('x', 100) || if(i %% 1000 = 0, chr(10) || '"', '') || i AS note FROM range(%d) r(i);
        COPY t TO '@f.parquet' (ROW_GROUP_SIZE 10240, COMPRESSION uncompressed); COPY t TO '@f.csv'; COPY t TO '@f.csv.gz'\
        """
            .formatted(ROWS));
    values(
        "COPY (SELECT * FROM '@f.parquet') TO '@f.arrow'; COPY (SELECT * FROM '@f.parquet') TO '@f.arrows'");
  }

  @Test
  void filesGiveWhatATableGivesUnderEveryKindOfJoinFilter() throws SQLException {
    writeFiles();
    values(
        "CREATE TABLE t (id BIGINT, k BIGINT, kind VARCHAR, note VARCHAR); COPY t FROM '@f.csv'; SET threads = 4");
    List<String> queries =
        List.of(
            "SELECT kind, count(k), sum(id), max(note) FROM %s GROUP BY kind ORDER BY kind",
            "SELECT * FROM %s WHERE k = 7 LIMIT 4 OFFSET 100",
            "SELECT a.id, b.note FROM %s a JOIN %<s b ON a.k = b.id WHERE a.id > 149990 ORDER BY 1");
    for (String file : FILES) {
      for (String query : queries) {
        List<String> expected = rows(query.formatted("t"));
        assertThat(expected).isNotEmpty();
        for (String mode :
            query.contains("JOIN") ? List.of("double_scan", "auto") : List.of("auto")) {
          assertThat(
                  rows("SET join_filters = '" + mode + "'; " + query.formatted("'@" + file + "'")))
              .as("%s on %s, %s", query, file, mode)
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void aFileLargerThanTheMemoryLimitIsAggregated() throws SQLException {
    writeFiles();
    values("SET threads = 2; SET memory_limit = '10MB'");
    for (String file : FILES) {
      assertThat(rows("SELECT count(*), sum(length(note)), max(id) FROM '@" + file + "'"))
          .as(file)
          .containsExactly("150000|15789190|149999");
      // Two scans of text share what fits of it, and parse the rest twice.
      assertThat(
              rows(
                  "SELECT count(*) FROM '@%s' WHERE note < (SELECT max(note) FROM '@%<s' WHERE id < 149000)"
                      .formatted(file)))
          .as(file)
          .containsExactly("149999");
    }
  }

  /** The second half of the file is unreadable, so a query that reads any of it fails. */
  @Test
  void limitsConditionsAndJoinFiltersLeaveRowGroupsUnread() throws SQLException, IOException {
    writeWithDuckDb(
        "COPY (SELECT i AS id, md5(i::VARCHAR) AS note FROM range(40960) r(i)) TO '@f.parquet' (ROW_GROUP_SIZE 2048)");
    byte[] bytes = Files.readAllBytes(folder.resolve("f.parquet"));
    Arrays.fill(bytes, bytes.length / 2, bytes.length * 9 / 10, (byte) -1);
    Files.write(folder.resolve("f.parquet"), bytes);
    values("SET threads = 1; CREATE TABLE wanted AS SELECT 7::BIGINT AS id");
    assertThat(error("SELECT max(note) FROM '@f.parquet'")).contains("corrupt");
    assertThat(rows("SELECT id, length(note) FROM '@f.parquet' LIMIT 2"))
        .containsExactly("0|32", "1|32");
    assertThat(rows("SELECT count(note) FROM '@f.parquet' WHERE id < 5000"))
        .containsExactly("5000");
    assertThat(rows("SELECT length(note) FROM '@f.parquet' JOIN wanted USING (id)"))
        .containsExactly("32");
  }

  @Test
  void aLargeRowGroupIsReadInPartsAndInOrder() throws IOException {
    unpack("large_group.parquet");
    assertThat(
            rows(
                "SET threads = 4; SELECT count(*), sum(id), count(DISTINCT word), count(word), max(price) FROM '@large_group.parquet'"))
        .containsExactly("600000|179999700000|600|599400|1234567890123456789012.99");
    assertThat(rows("SELECT * FROM '@large_group.parquet' WHERE id % 262144 < 2"))
        .containsExactly(
            "0|NULL|-0.01",
            "1|w0|-0.01",
            "262144|w262|2.61",
            "262145|w262|2.61",
            "524288|w524|1234567890123456789012.99",
            "524289|w524|1234567890123456789012.99");
  }

  @Test
  void theOptimizerKnowsAFilesRowsAndDistinctValues() throws SQLException {
    writeFiles();
    for (String file : FILES) {
      assertThat(estimate("SELECT * FROM '@" + file + "'")).as(file).isEqualTo(ROWS);
      assertThat(estimate("SELECT k FROM '@" + file + "' GROUP BY k"))
          .as(file)
          .isBetween(900.0, 1100.0);
      assertThat(estimate("SELECT id FROM '@" + file + "' GROUP BY id"))
          .as(file)
          .isBetween(0.9 * ROWS, 1.0 * ROWS);
      assertThat(estimate("SELECT * FROM '@" + file + "' WHERE kind LIKE '%1'"))
          .as(file)
          .isBetween(0.18 * ROWS, 0.22 * ROWS);
    }
  }

  private double estimate(String query) {
    Matcher first =
        Pattern.compile("\"estimated_rows\":([\\d.E]+)")
            .matcher(rows("EXPLAIN (FORMAT JSON) " + query).getFirst());
    assertThat(first.find()).isTrue();
    return Double.parseDouble(first.group(1));
  }

  @Test
  void aFileThatChangesWhileItIsReadIsAnError() throws IOException {
    String text = "a,b\n" + "1,2\n".repeat(1_000_000);
    write("f.csv", text);
    values("SET threads = 1; COPY (SELECT * FROM '@f.csv') TO '@f.arrow'");
    try (Result unread = start("SELECT *, a + b FROM '@f.csv'")) {
      try (FileChannel file = FileChannel.open(folder.resolve("f.csv"), StandardOpenOption.WRITE)) {
        file.write(ByteBuffer.wrap(new byte[] {'7'}), text.length() - 2);
      }
      assertThatThrownBy(unread::toList).hasMessageContaining("changed while it was being read");
    }
    try (Result unread = start("SELECT *, a + b FROM '@f.arrow'")) {
      Files.setLastModifiedTime(folder.resolve("f.arrow"), FileTime.fromMillis(0));
      assertThatThrownBy(unread::toList).hasMessageContaining("changed while it was being read");
    }
  }
}
