package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Columns that files do not store, and PARTITION_BY, in every format. */
class PartitionedFilesTest extends FileFixture {
  private static final List<String> FORMATS = List.of("parquet", "csv", "json", "arrow");

  @Test
  void partitionsComeBackAsColumns() {
    rows(
        """
        CREATE TABLE t (v BIGINT, year BIGINT, place VARCHAR, day DATE);
        INSERT INTO t VALUES (1, 2024, '../a b+c=%41é', '2024-01-02'), (2, 2025, 'NULL', NULL),
          (3, NULL, NULL, '2024-01-02'), (4, 2025, '', NULL), (5, 2025, '007', NULL), (6, 2025, '007', NULL)\
        """);
    for (String format : FORMATS) {
      rows("COPY t TO '@%s' (FORMAT %<s, PARTITION_BY (year, place, day))".formatted(format));
      String all = "SELECT * FROM '@%s/**/*' ORDER BY v".formatted(format);
      assertThat(values(all)).as(format).isEqualTo(values("SELECT * FROM t ORDER BY v"));
      assertThat(columns(all)).isEqualTo(columns("SELECT * FROM t"));
    }
    assertThat(
            rows(
                "DELETE FROM t; COPY t FROM '@csv/**/*' (HIVE_PARTITIONING); SELECT sum(year) FROM t"))
        .containsExactly("10124");
  }

  @Test
  void aConditionOnAPartitionSkipsItsFiles() throws SQLException {
    writeWithDuckDb(
        """
        COPY (SELECT i, 2020 + i % 2 AS year, if(i % 4 < 2, 'north', 'south') AS side FROM range(8) r(i))
        TO '@hive' (FORMAT parquet, PARTITION_BY (year, side))\
        """);
    Map.of("year = 2020", 12, "side LIKE 'n%'", 10)
        .forEach((condition, sum) -> {
          String query = "SELECT sum(i) FROM '@hive/**/*.parquet' WHERE " + condition;
          assertThat(rows(query)).containsExactly("" + sum);
          assertThat(String.join(" ", rows("EXPLAIN ANALYZE " + query)))
              .contains("(2 chunks skipped)");
        });
    assertThat(columns("SELECT * FROM '@hive/year=2020/side=north/data_0.parquet'"))
        .isEqualTo("i BIGINT");
    assertThat(columns("SELECT * FROM read_parquet('@hive/**/*', hive_partitioning = false)"))
        .isEqualTo("i BIGINT");
  }

  @Test
  void filesWithDifferentColumnsAreJoinedByName() {
    for (String format : FORMATS) {
      rows(
          "COPY (SELECT 1 AS id, 1 AS x) TO '@1.%s'; COPY (SELECT 'n' AS note, 1.5 AS x, 2 AS id) TO '@2.%<s'"
              .formatted(format));
      assertThat(
              rows(
                  "SELECT id, x::DOUBLE, note, filename FROM read_%s('@?.%<s', union_by_name = true, filename = true)"
                      .formatted(format)))
          .containsExactly(
              "1|1.0|NULL|" + folder + "/1." + format, "2|1.5|n|" + folder + "/2." + format);
    }
    assertThat(error("SELECT * FROM '@?.parquet'")).contains("has 3 columns");
  }

  @Test
  void manyRowsAreWrittenInBoundedMemory() throws SQLException {
    writeWithDuckDb("COPY (SELECT i, i % 3 AS k FROM range(1000000) r(i)) TO '@in.parquet'");
    rows(
        "SET memory_limit = '24MB'; SET threads = 2; COPY (SELECT * FROM '@in.parquet') TO '@out' (FORMAT parquet, PARTITION_BY k)");
    assertThat(
            rows(
                "SELECT count(*), sum(i), count(DISTINCT filename) > 3 FROM read_parquet('@out/*/*', filename = true) WHERE k = i % 3"))
        .containsExactly("1000000|499999500000|true");
  }

  @Test
  void aFailureLeavesNothingAndReplacesNothing() throws IOException {
    assertThat(error("COPY (SELECT 1 AS a, 2 AS b) TO '@out' (PARTITION_BY c)"))
        .contains("must name columns", "'c'");
    assertThat(error("COPY (SELECT 1 AS a) TO '@out' (PARTITION_BY a)"))
        .contains("must leave a column");

    assertThat(
            error(
                "COPY (SELECT repeat('x', 300) AS a, 2 AS b, 3 AS c) TO '@out' (PARTITION_BY (b, a))"))
        .contains("cannot write");
    assertThat(folder).isEmptyDirectory();
    write("kept.txt", "mine");
    assertThat(error("COPY (SELECT 1 AS a, 2 AS b) TO '@' (PARTITION_BY a)"))
        .contains("a new or an empty folder");
    assertThat(folder.resolve("kept.txt")).hasContent("mine");
  }

  @Test
  void partitionsOfTextStayText() {
    values(
        "COPY (SELECT * FROM (VALUES (1, 5, '7', '2026-03-04'), (2, 5, '007', NULL)) v (i, n, code, day)) TO '@out' (FORMAT parquet, PARTITION_BY (n, code, day))");
    assertThat(columns("SELECT * FROM '@out/*/code=7/*/*'"))
        .isEqualTo("i INTEGER, n BIGINT, code VARCHAR, day VARCHAR");
    assertThat(rows("SELECT * FROM '@out/**/*' ORDER BY i"))
        .containsExactly("1|5|7|2026-03-04", "2|5|007|NULL");
  }
}
