package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The settings file_access and allowed_folders, and read-only sessions. */
class UntrustedSqlTest extends FileFixture {
  /** Every way to name a file; % stands for a folder that holds a.csv and an export. */
  private static final List<String> USES_OF_FILES =
      List.of(
          "SELECT * FROM '%/a.csv'",
          "SELECT * FROM '%/*.csv'",
          "SELECT * FROM '%/**/a.csv'",
          "SELECT * FROM read_csv('%/a.csv')",
          "SELECT (SELECT max(x) FROM '%/a.csv')",
          "DESCRIBE SELECT * FROM '%/a.csv'",
          "EXPLAIN SELECT * FROM '%/a.csv'",
          "SELECT * FROM (SUMMARIZE '%/a.csv')",
          "SELECT * FROM (PIVOT '%/a.csv' ON x USING count(*))",
          "CREATE OR REPLACE VIEW w AS SELECT * FROM '%/a.csv'",
          "CREATE OR REPLACE TABLE u AS SELECT * FROM '%/a.csv'",
          "COPY t FROM '%/a.csv'",
          "COPY t TO '%/a.csv'",
          "COPY t TO '%/new.parquet'",
          "COPY (SELECT x, x AS y FROM t) TO '%/parts' (FORMAT csv, PARTITION_BY x)",
          "IMPORT DATABASE '%/export'",
          "EXPORT DATABASE '%/export'",
          "EXPORT DATABASE '%/new/export'");

  @BeforeEach
  void makeFiles() throws IOException {
    values("CREATE TABLE exported AS SELECT 1 AS x");
    for (String name : List.of("open", "opener")) {
      Files.createDirectory(folder.resolve(name));
      write(name + "/a.csv", "x\n7\n");
      values("EXPORT DATABASE '@" + name + "/export'");
    }
    values("DROP TABLE exported; CREATE TABLE t AS SELECT 1 AS x");
  }

  @Test
  void withoutFileAccessNoStatementUsesAFile() throws IOException {
    values("CREATE VIEW v AS SELECT * FROM '@open/a.csv'");
    List<String> before = listFiles();
    values("SET file_access = false");
    USES_OF_FILES.forEach(sql -> assertDenied(sql.replace("%", "@open")));
    assertDenied("SELECT * FROM v");
    assertDenied("DESCRIBE v");
    assertThat(listFiles()).isEqualTo(before);
    assertThat(rows("INSERT INTO t VALUES (2); SELECT sum(x) FROM t")).containsExactly("3");
  }

  @Test
  void safeguardsCanOnlyBeTightened() {
    values("SET memory_limit = '100MB'; SET file_access = false; SET file_access = off");
    Stream.of(
            "SET file_access = true",
            "RESET file_access",
            "SET MEMORY_LIMIT = '101MB'",
            "RESET memory_limit",
            "SET allowed_folders = '@open'")
        .forEach(this::assertDenied);
    assertThat(rows("SET memory_limit = '50MB'; SHOW memory_limit")).containsExactly("50MB");
  }

  @Test
  void allowedFoldersStayUsableAndCanBeNarrowed() {
    values("SET allowed_folders = '@open, " + folder + "/opener'");
    assertThat(rows("SHOW file_access")).containsExactly("false");
    assertThat(rows("SELECT * FROM '@open/export/../../opener/a.csv'")).containsExactly("7");
    values("SET file_access = false; SET allowed_folders = '@open'");
    USES_OF_FILES.forEach(sql -> values(sql.replace("%", "@open")));
    assertThat(rows("SELECT * FROM '@open/new.parquet'")).containsExactly("1", "7");
    assertDenied("SET allowed_folders = '@opener'");
    assertThat(error("SET allowed_folders = '@open/a.csv'")).contains("not a folder");
    assertDenied("RESET allowed_folders; SELECT * FROM '@open/a.csv'");
  }

  @Test
  void neitherLinksNorDotsLeaveAnAllowedFolder() throws IOException {
    Path outside = folder.resolve("opener");
    Files.createSymbolicLink(folder.resolve("open/out"), outside);
    Files.createSymbolicLink(folder.resolve("open/link.csv"), outside.resolve("a.csv"));
    Files.createSymbolicLink(folder.resolve("open/broken.csv"), outside.resolve("new.csv"));
    Files.createSymbolicLink(folder.resolve("open/inside.txt"), Path.of("a.csv"));
    Path export = Files.createDirectory(folder.resolve("open/linked"));
    Files.createSymbolicLink(export.resolve("schema.sql"), outside.resolve("export/schema.sql"));
    Files.createSymbolicLink(export.resolve(".lock"), outside.resolve("lock"));
    List<String> before = listFiles();
    values("SET allowed_folders = '@open'");
    for (String way : List.of("@opener", "@open/../opener", "@open/out", "@open/no/../../opener")) {
      USES_OF_FILES.forEach(sql -> assertDenied(sql.replace("%", way)));
    }
    Stream.of(
            "SELECT * FROM '@open/link.csv'",
            "SELECT * FROM '@open/l*.csv'",
            "SELECT * FROM '@open/*/nothing.csv'",
            "SELECT * FROM '@open*/a.csv'",
            "SELECT * FROM '@opener/missing.csv'",
            "COPY t TO '@open/link.csv'",
            "COPY t TO '@open/broken.csv'",
            "IMPORT DATABASE '@open/linked'",
            "EXPORT DATABASE '@open/linked'")
        .forEach(this::assertDenied);
    assertThat(listFiles()).isEqualTo(before);
    assertThat(rows("SELECT * FROM '@open/inside.txt'")).containsExactly("7");
  }

  @Test
  void aRefusalDoesNotTellWhetherAFileExists() throws IOException {
    values("SET allowed_folders = '@open'");
    String missing = error("SELECT * FROM '@opener/b[1].csv'");
    write("opener/b[1].csv", "x\n1\n");
    assertThat(error("SELECT * FROM '@opener/b[1].csv'")).isEqualTo(missing).contains("outside");
  }

  @Test
  void partitionsAreNotDraftedBesideAnAllowedFolder() throws IOException {
    Path empty = Files.createDirectory(folder.resolve("empty"));
    Files.createSymbolicLink(folder.resolve("open/link"), empty);
    values("SET allowed_folders = '@open, " + empty + "'");
    for (String target : List.of("@empty", "@open/link")) {
      assertDenied("COPY (SELECT 1 AS x, 2 AS y) TO '" + target + "' (FORMAT csv, PARTITION_BY x)");
    }
  }

  @Test
  void propertiesRestrictEveryConnectionOfASharedDatabase() throws SQLException {
    String url = "jdbc:dovetail:memory:restricted";
    String restricted = url + "?file_access=false&memory_limit=99%";
    Properties properties = new Properties();
    properties.put("allowed_folders", folder.resolve("open"));
    try (Connection earlier = DriverManager.getConnection(url);
        Connection first = DriverManager.getConnection(restricted, properties);
        Connection second = DriverManager.getConnection(restricted, properties)) {
      for (Connection connection : List.of(earlier, first, second)) {
        Statement statement = connection.createStatement();
        assertThat(statement.execute(expand("SELECT * FROM '@open/a.csv'"))).isTrue();
        assertState(statement, "SELECT * FROM '@opener/a.csv'", "42501");
      }
      assertThatThrownBy(() -> DriverManager.getConnection(url + "?file_access=true"))
          .hasMessageContaining("cannot be turned on");
    }
  }

  @Test
  void aReadOnlyConnectionChangesNothing() throws Exception {
    List<String> before = listFiles();
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:")) {
      Statement statement = connection.createStatement();
      statement.execute(
          "CREATE TABLE t AS SELECT 1 AS x; CREATE VIEW v AS SELECT * FROM t; CREATE SEQUENCE s");
      connection.setReadOnly(true);
      assertThat(connection.isReadOnly()).isTrue();
      for (String sql : USES_OF_FILES) {
        if (sql.matches("(SELECT|DESCRIBE|EXPLAIN).*")) {
          assertThat(statement.execute(expand(sql.replace("%", "@open")))).isTrue();
        } else {
          assertState(statement, sql.replace("%", "@open"), "25006");
        }
      }
      Stream.of(
              "INSERT INTO t VALUES (2)",
              "UPDATE t SET x = 2",
              "DELETE FROM t",
              "DROP TABLE t",
              "DROP VIEW v",
              "TRUNCATE t",
              "INSERT INTO t VALUES (2) RETURNING x",
              "ALTER TABLE t ADD COLUMN y INTEGER",
              "CREATE UNIQUE INDEX i ON t (x)",
              "CREATE SEQUENCE other",
              "SELECT nextval('s')",
              "SELECT setval('s', 5)",
              "ALTER SEQUENCE s RESTART",
              "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING",
              "BEGIN READ WRITE; DELETE FROM t",
              "CALL dbgen(sf = 0)")
          .forEach(sql -> assertState(statement, sql, "25006"));
      PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (3)");
      insert.addBatch();
      assertThatThrownBy(insert::executeBatch).hasMessageContaining("read-only");
      connection.setReadOnly(false);
      assertThat(statement.executeUpdate("DELETE FROM t WHERE x = 1")).isEqualTo(1);
    }
    assertThat(listFiles()).isEqualTo(before);
  }

  private void assertDenied(String sql) {
    assertThatThrownBy(() -> values(sql), sql)
        .as(sql)
        .isInstanceOfSatisfying(
            SqlException.class,
            error -> assertThat(error.code()).as(sql).isEqualTo(ErrorCode.ACCESS_DENIED));
  }

  private void assertState(Statement statement, String sql, String state) {
    assertThatThrownBy(() -> statement.execute(expand(sql)), sql)
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getSQLState()).as(sql).isEqualTo(state));
  }

  private List<String> listFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.map(file -> file + " " + file.toFile().lastModified()).sorted().toList();
    }
  }
}
