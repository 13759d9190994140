package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.exec.file.ExportFolder;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.sql.script.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExportTest extends FileFixture {
  /** Written when format 1 was new. It must never be written again. */
  private static final Path FORMAT_1 =
      TestFiles.root().resolve("engine-sql/src/test/resources/files/export-format-1");

  private void assertHoldsTheFixture() {
    assertThat(rows("SELECT id, b, s, l, d, w, r, f, t, day, \"at\", span::VARCHAR FROM kinds"))
        .containsExactly(
            "1|true|-32768|9223372036854775807|-1.50|1234567890123456789012345678.0123456789|1.5|NaN|Zoë; 'x'|2026-03-04|1969-12-31T23:59:59.999999|"
                + rows("SELECT '-1 month 2 days 0.000001 seconds'::INTERVAL::VARCHAR").getFirst(),
            "2" + "|NULL".repeat(11));
    assertThat(columns("SELECT s, w, r, span FROM kinds"))
        .isEqualTo("s SMALLINT, w DECIMAL(38,10), r REAL, span INTERVAL");
    assertThat(rows("SELECT n FROM a")).containsExactly("1");
    assertThat(error("INSERT INTO kinds (id) VALUES (2)")).containsIgnoringCase("key");
    assertThat(error("INSERT INTO \"../odd \"\"name\"\"\" (a) VALUES (2)")).contains("NULL");
  }

  private List<String> entries() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("db"))) {
      return files
          .map(file -> file.getFileName().toString().replaceAll("-.*", ""))
          .sorted()
          .toList();
    }
  }

  @Test
  void theFirstFormatOpensAndSurvivesAnotherExport() {
    values("IMPORT DATABASE '" + FORMAT_1 + "'");
    assertHoldsTheFixture();
    values(
        "EXPORT DATABASE '@new/db' (FORMAT parquet); DROP VIEW a, z; DROP TABLE kinds, \"../odd \"\"name\"\"\"; IMPORT DATABASE '@new/db'");
    assertHoldsTheFixture();
  }

  @Test
  void aViewOfADroppedTableAndAColumnOfNullsAreKept() {
    values(
        """
        CREATE TABLE t AS SELECT NULL AS x; CREATE TABLE gone (y INT); CREATE VIEW v AS SELECT * FROM gone; DROP TABLE gone;
        EXPORT DATABASE '@db'; DROP VIEW v; DROP TABLE t; IMPORT DATABASE '@db'; CREATE TABLE gone AS SELECT 7 AS y
        """);
    assertThat(rows("SELECT * FROM t, v")).containsExactly("NULL|7");
  }

  @Test
  void namesThatTheCatalogTellsApartAreImported() {
    values(
        """
        CREATE TABLE "kır" AS SELECT 1 AS x; CREATE TABLE kir AS SELECT 2 AS y;
        EXPORT DATABASE '@db'; DROP TABLE "kır", kir; IMPORT DATABASE '@db'
        """);
    assertThat(rows("SELECT * FROM \"kır\"")).containsExactly("1");
    assertThat(rows("SELECT * FROM kir")).containsExactly("2");
  }

  @Test
  void anExportThatDoesNotFinishLeavesTheEarlierOne() throws IOException {
    values("CREATE TABLE t AS SELECT 1 AS x; EXPORT DATABASE '@db'; DROP TABLE t");
    ExportFolder export = new ExportFolder(UserPath.trusted(folder.resolve("db")));
    assertThatThrownBy(() ->
            export.replace(subfolder -> {
              values("COPY (SELECT 2 AS x) TO '@db/" + subfolder + "/t.parquet'");
              // This is what a kill would leave.
              assertThat(rows("IMPORT DATABASE '@db'; SELECT x FROM t")).containsExactly("1");
              assertThat(error("EXPORT DATABASE '@db'")).contains("another export");
              throw new IllegalStateException("the disk is full");
            }))
        .hasMessage("the disk is full");
    assertThat(rows("DROP TABLE t; IMPORT DATABASE '@db'; SELECT x FROM t")).containsExactly("1");
    assertThat(entries()).containsExactly(".lock", "schema.sql", "tables");

    Files.createDirectory(folder.resolve("db/tables-0123456789abcdef"));
    write("db/tables-0123456789abcdef/t.parquet", "PAR1");
    write("db/notes.txt", "mine");
    assertThat(
            rows(
                "UPDATE t SET x = 3; EXPORT DATABASE '@db'; DROP TABLE t; IMPORT DATABASE '@db'; SELECT x FROM t"))
        .containsExactly("3");
    assertThat(entries()).containsExactly(".lock", "notes.txt", "schema.sql", "tables");
  }

  @Test
  void anImportThatFailsAddsNothing() throws IOException {
    values(
        "CREATE TABLE a AS SELECT 1 AS x; CREATE TABLE b (x INT); EXPORT DATABASE '@db'; DROP TABLE a");
    assertThat(error("IMPORT DATABASE '@db'")).contains("\"b\" already exists");
    values("DROP TABLE b");
    String script = Files.readString(folder.resolve("db/schema.sql"));
    Map<String, String> messages =
        Map.of(
            script + "COPY a TO 'x.csv';",
            "not as EXPORT DATABASE writes it",
            script.replace("b FROM '", "b FROM '../db/"),
            "no file of an export",
            script.replace("b.parquet", "c.parquet"),
            "no such file",
            script.replaceFirst("format \\d", "format 3"),
            "needs a newer Dovetail");
    for (String changed : messages.keySet()) {
      write("db/schema.sql", changed);
      assertThat(error("IMPORT DATABASE '@db'")).contains(messages.get(changed));
      assertThat(rows("SHOW TABLES")).isEmpty();
    }
  }

  @Test
  void anotherProgramsScriptIsNotReplaced() throws IOException {
    write("schema.sql", "CREATE TABLE mine (x INT);");
    assertThat(error("EXPORT DATABASE '@'")).contains("was not written by Dovetail");
    assertThat(folder.resolve("schema.sql")).hasContent("CREATE TABLE mine (x INT);");
  }
}
