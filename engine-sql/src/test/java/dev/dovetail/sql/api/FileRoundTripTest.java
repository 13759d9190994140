package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files go between this engine and DuckDB, and come back the same. */
class FileRoundTripTest extends FileFixture {
  private static final String COLUMNS =
      "(id INTEGER, b BOOLEAN, s SMALLINT, l BIGINT, m DECIMAL(9,2), w DECIMAL(38,4), r REAL, d DOUBLE, t VARCHAR, day DATE, ts TIMESTAMP)";

  private Connection duckDb;

  @BeforeEach
  void fillDuckDb() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    duck(
        "SET autoinstall_known_extensions = false; CREATE TABLE t "
            + COLUMNS
            + """
            ; INSERT INTO t SELECT i, nullif(i % 3, 2) = 0, nullif(i % 999, 7) - 500, nullif(i, 8) * 987654321987, nullif(i, 9) / 8 - 50,
              nullif(i, 10)::DECIMAL(38,4) * -123456789012345678901234, nullif(i, 11) / 7, pow(-1.7, nullif(i % 200, 12) - 100),
              ['', NULL, ' é ', 'a,"b"', 'x' || chr(10) || 'y' || chr(13), '#;|', '=1+1', 'NULL', '😀' || i][i % 9 + 1],
              DATE '1900-02-27' + nullif(i, 13)::INT * 7, TIMESTAMP '1969-12-31 23:00:00' + to_microseconds(nullif(i, 14) * 1234567)
            FROM range(10000) r(i);
            INSERT INTO t (id) VALUES (NULL); INSERT INTO t (r, d) VALUES ('nan', '-inf')\
            """);
    values("CREATE TABLE t " + COLUMNS);
  }

  @AfterEach
  void closeDuckDb() throws SQLException {
    duckDb.close();
  }

  private void duck(String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(expand(sql));
    }
  }

  private void assertDuckDbGetsItsRowsBack(String file, String options) throws SQLException {
    duck("CREATE OR REPLACE TABLE back " + COLUMNS + "; COPY back FROM '@" + file + "' " + options);
    try (Statement statement = duckDb.createStatement();
        ResultSet differing =
            statement.executeQuery(
                "(FROM t EXCEPT ALL FROM back) UNION ALL (FROM back EXCEPT ALL FROM t)")) {
      assertThat(differing.next() ? "a row with id " + differing.getObject(1) : null)
          .as(file)
          .isNull();
    }
  }

  @Test
  void textGoesBothWays() throws SQLException {
    duck("COPY t TO '@in.csv.gz'");
    values(
        "COPY t FROM '@in.csv.gz'; COPY t TO '@out.csv'; COPY t TO '@out.tsv.gz' (NULL 'NULL'); COPY t TO '@out.jsonl'");
    assertDuckDbGetsItsRowsBack("out.csv", "(HEADER, ALLOW_QUOTED_NULLS false)");
    assertDuckDbGetsItsRowsBack(
        "out.tsv.gz", "(HEADER, DELIMITER '\t', NULL 'NULL', ALLOW_QUOTED_NULLS false)");
    assertThat(folder.resolve("out.jsonl"))
        .content()
        .contains("\"w\":-123456789012345678901234.0000,");
    // DuckDB reads JSON's numbers as doubles, which cannot hold the wide decimals.
    duck("UPDATE t SET w = NULL");
    values("UPDATE t SET w = NULL; COPY t TO '@out.jsonl'");
    assertDuckDbGetsItsRowsBack("out.jsonl", "(FORMAT json)");
    assertThat(values("SELECT id, b, t, d, day, ts FROM '@out.csv' WHERE id >= 0").toString())
        .isEqualTo(values("SELECT id, b, t, d, day, ts FROM t WHERE id >= 0").toString());
  }

  @Test
  void parquetAndArrowKeepEveryType() throws SQLException {
    for (String options :
        List.of(
            "COMPRESSION snappy",
            "COMPRESSION zstd, ROW_GROUP_SIZE 3000, PARQUET_VERSION V2",
            "COMPRESSION gzip")) {
      duck("COPY t TO '@in.parquet' (" + options + ")");
      assertThat(columns("SELECT * FROM '@in.parquet'")).isEqualTo(columns("SELECT * FROM t"));
      values(
          "COPY (SELECT * FROM '@in.parquet') TO '@a.arrow'; COPY (SELECT * FROM '@a.arrow') TO '@b.arrows'; COPY (SELECT * FROM '@b.arrows') TO '@out.csv'");
      assertDuckDbGetsItsRowsBack("out.csv", "(HEADER, ALLOW_QUOTED_NULLS false)");
    }
    assertThat(rows("COPY t FROM '@a.arrow'; SELECT count(*), count(t), max(l) FROM t"))
        .containsExactly("10002|8889|9875555565548013");
  }

  /**
   * The script beside the files wrote them. Their first batch unpacks to far more than their size.
   */
  @Test
  void compressedArrowFromPyarrowIsRead() throws IOException {
    for (String name : List.of("lz4.feather", "zstd.arrows")) {
      unpack(name);
      assertThat(rows("SELECT *, count(*) FROM '@" + name + "' GROUP BY n, word, kind ORDER BY n"))
          .containsExactly("-1|é|b|1", "7||a|140000", "NULL|NULL|NULL|1");
    }
  }

  @Test
  void parquetMayBeCompressedWithLz4OrBrotli() throws SQLException {
    duck("COPY (FROM t LIMIT 500) TO '@plain.parquet' (COMPRESSION uncompressed)");
    for (String codec : List.of("lz4_raw", "brotli")) {
      duck("COPY (FROM t LIMIT 500) TO '@packed.parquet' (COMPRESSION " + codec + ")");
      assertThat(values("SELECT * FROM '@packed.parquet'"))
          .hasSize(500)
          .isEqualTo(values("SELECT * FROM '@plain.parquet'"));
    }
  }

  @Test
  void unsupportedColumnsAreRefusedOnlyIfRead() throws SQLException {
    duck(
        """
        COPY (SELECT [1, 2] AS list, {'x': 1, 'y': 2} AS struct, TIME '01:02:03' AS clock, '\\xFF'::BLOB AS blob, 4000000000::UINTEGER AS u,
          18446744073709551615::UBIGINT AS ul, '00000000-0000-0000-0000-0000000000ab'::UUID AS uuid, INTERVAL '1 month 2 days' AS span,
          '2026-01-02 03:04:05.678'::TIMESTAMP_MS AS ms) TO '@n.parquet'\
        """);
    assertThat(rows("WITH f AS (SELECT * FROM '@n.parquet') SELECT u, ul, uuid, span, ms FROM f"))
        .containsExactly(
            "4000000000|18446744073709551615|00000000-0000-0000-0000-0000000000ab|1 mon 2 days|2026-01-02T03:04:05.678");
    assertThat(rows("SELECT count(*) FROM '@n.parquet' a LEFT JOIN '@n.parquet' b ON a.u = b.u"))
        .containsExactly("1");

    assertThat(rows("SELECT clock FROM '@n.parquet'")).containsExactly("01:02:03");
    assertThat(error("SELECT blob FROM '@n.parquet'")).contains("column \"blob\"", "not UTF-8");
  }

  @Test
  void copyCastsColumnsAndMatchesThemByName() throws SQLException {
    duck("COPY (SELECT '12' AS y, 70000 AS x) TO '@c.parquet'");
    assertThat(
            rows(
                "CREATE TABLE wide (x DOUBLE, y INT); COPY wide FROM '@c.parquet'; SELECT * FROM wide"))
        .containsExactly("70000.0|12");
    assertThat(error("CREATE TABLE narrow (x SMALLINT, y INT); COPY narrow FROM '@c.parquet'"))
        .contains("file 'c.parquet', column \"x\"", "70000");
    assertThat(error("COPY t FROM '@c.parquet'"))
        .contains("has 2 columns (y, x), but the table has 11");
  }

  @Test
  void corruptFilesGiveAnErrorOrRowsButNeverACrashOrALeak() throws SQLException, IOException {
    duck(
        "COPY (FROM t LIMIT 40) TO '@f.parquet' (COMPRESSION uncompressed); COPY (FROM t LIMIT 40) TO '@g.parquet'");
    values(
        "COPY (SELECT * FROM '@f.parquet') TO '@f.arrow'; COPY (SELECT * FROM '@f.parquet') TO '@f.arrows'");
    duck(
        "COPY (FROM t LIMIT 40) TO '@l.parquet' (COMPRESSION lz4_raw); COPY (FROM t LIMIT 40) TO '@b.parquet' (COMPRESSION brotli)");
    unpack("lz4.feather");
    unpack("zstd.arrows");
    SplittableRandom random = new SplittableRandom(Long.getLong("dovetail.seed", 1));
    for (String name :
        List.of(
            "f.parquet",
            "g.parquet",
            "l.parquet",
            "b.parquet",
            "f.arrow",
            "f.arrows",
            "lz4.feather",
            "zstd.arrows")) {
      byte[] whole = Files.readAllBytes(folder.resolve(name));
      int refused = 0;
      for (int trial = 0; trial < Integer.getInteger("dovetail.trials", 40); trial++) {
        byte[] bytes =
            Arrays.copyOf(whole, trial % 10 == 0 ? random.nextInt(1, whole.length) : whole.length);
        for (int flips = 3; flips > 0; flips--) {
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        Files.write(folder.resolve(trial + name), bytes);
        String outcome =
            error("CREATE OR REPLACE TABLE x AS SELECT * FROM '@" + trial + name + "'");
        assertThat(outcome)
            .satisfiesAnyOf(
                text -> assertThat(text).startsWith("no error"),
                text -> assertThat(text).contains(name));
        refused += outcome.startsWith("no error") ? 0 : 1;
      }
      assertThat(refused).as(name).isGreaterThan(4);
    }
  }

  @Test
  void aFailedExportLeavesTheEarlierFileAndNoOther() throws IOException {
    write("out.csv", "earlier");
    assertThat(
            error("INSERT INTO t (id) VALUES (1), (0); COPY (SELECT 1 / id FROM t) TO '@out.csv'"))
        .contains("division by zero");
    assertThat(error("COPY t TO '@out.csv' (DELIMITER '\"')")).contains("must differ");
    assertThat(error("COPY t TO '@out.parquet.gz'")).contains("cannot write gzip of PARQUET");
    assertThat(error("COPY t TO '@missing/out.csv'"))
        .isEqualTo("cannot write 'missing/out.csv': no such file or folder");
    assertThat(folder.toFile().list()).containsExactly("out.csv");
    assertThat(folder.resolve("out.csv")).hasContent("earlier");
  }

  @Test
  void formulasAreEscapedOnlyOnRequest() throws IOException {
    String query = "COPY (SELECT '=1+1' AS \"@a\", '-x' AS b, -1 AS c, '' AS d, NULL AS e) TO ";
    values(query + "'@exact.csv'; " + query + "'@safe.csv.gz' (ESCAPE_FORMULAS)");
    assertThat(Files.readString(folder.resolve("exact.csv")))
        .isEqualTo("@a,b,c,d,e\n=1+1,-x,-1,\"\",\n");
    try (GZIPInputStream in =
        new GZIPInputStream(Files.newInputStream(folder.resolve("safe.csv.gz")))) {
      assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .isEqualTo("'@a,b,c,d,e\n'=1+1,'-x,-1,\"\",\n");
    }
  }
}
