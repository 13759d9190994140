package dev.dovetail.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Other systems' dumps and scripts load unchanged. The files named as dumps are the output of
 * pg_dump 15 and of SQLite's .dump. Each is checked after it has also been exported and imported.
 */
class DumpsTest {
  private Engine engine = Engine.open();
  private SqlSession session = engine.connect();

  @TempDir Path folder;

  @AfterEach
  void close() {
    engine.close();
  }

  private static String read(String name) throws IOException {
    try (InputStream in = DumpsTest.class.getResourceAsStream("/dumps/" + name + ".sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private void load(String script) {
    session.execute(script).close();
    List<String> before = definitions();
    session.execute("EXPORT DATABASE '" + folder + "'");
    engine.close();
    engine = Engine.open();
    session = engine.connect();
    session.execute("IMPORT DATABASE '" + folder + "'");
    assertThat(definitions()).isEqualTo(before);
  }

  private List<String> definitions() {
    try (Catalog catalog = session.snapshot()) {
      return Stream.concat(
              catalog.tables().stream().map(table -> Definitions.of(table.schema())),
              catalog.sequences().stream().map(each -> each.name() + each.options() + each.peek()))
          .toList();
    }
  }

  private List<String> rows(String sql) {
    Outcome outcome = session.execute(sql);
    List<String> rows = new ArrayList<>();
    for (RowCursor cursor = new RowCursor(outcome); cursor.next(); ) {
      rows.add(
          IntStream.range(0, outcome.names().size())
              .mapToObj(cursor::getString)
              .collect(Collectors.joining("|")));
    }
    return rows;
  }

  private void assertRefused(String sql, String message) {
    assertThatThrownBy(() -> session.execute(sql)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg_dump_inserts", "pg_dump_column_inserts", "postgresql_script"})
  void postgresql(String name) throws IOException {
    load(read(name));
    assertThat(rows("SELECT name FROM artist ORDER BY artist_id"))
        .containsExactly(
            "Les Garçons d'Été", "back\\slash; -- no comment", "two\nlines", "null", "東京 🎷", "");
    assertThat(rows("SELECT * FROM album_prices ORDER BY 1"))
        .containsExactly(
            "/* Live */|back\\slash; -- no comment|1|0.00", "Première|Les Garçons d'Été|2|2.28");
    assertThat(rows("SELECT * FROM yearly ORDER BY 1"))
        .containsExactly("2021|big|1", "2022|small|2");
    assertThat(
            rows(
                "SELECT min(released), max(at), max(length), min(gain) FROM Album, invoice, track"))
        .containsExactly("0099-01-01|2022-01-01 00:00:00|1 day 02:00:00|-Infinity");

    assertThat(rows("INSERT INTO artist (name) VALUES ('new') RETURNING artist_id"))
        .containsExactly("7");
    assertThat(rows("INSERT INTO invoice DEFAULT VALUES RETURNING number, due"))
        .containsExactly("1020|2030-01-01");
    assertThat(
            rows("INSERT INTO track (name) VALUES ('new') RETURNING track_id, format, price, gain"))
        .containsExactly("103|mp3|0.99|-1.5");
    assertRefused("INSERT INTO Album VALUES (9, 'x', 1)", "GENERATED ALWAYS");
    assertRefused("INSERT INTO artist (name) VALUES ('')", "artist_name_key");
    assertRefused("UPDATE track SET format = 'wav'", "track_format_check");
    assertRefused("UPDATE track SET code = 'B'", "track_code_check");
    assertRefused("UPDATE invoice SET state = 'lost'", "invoice_state_check");
    assertRefused("UPDATE invoice SET email = 'x', at = '2000-01-01'", "invoice_email_idx");
  }

  @Test
  void aCleanDumpReplacesWhatItLoadedBefore() throws IOException {
    load(read("pg_dump_column_inserts").repeat(2));
    assertThat(rows("SELECT count(*) FROM artist")).containsExactly("6");
  }

  @Test
  void sqlite() throws IOException {
    load(read("sqlite_dump") + "CREATE TABLE later (x REAL)");
    assertThat(rows("SELECT name FROM Artist WHERE ArtistId = 3")).containsExactly("two\r\nlines");
    assertThat(
            rows("SELECT price, gain, explicit, bytes FROM [Track List] WHERE id <> 2 ORDER BY id"))
        .containsExactly("1.29|0.1|true|5000000000", "3.00|1234567.891|null|1");
    assertThat(rows("SELECT * FROM loose")).containsExactly("x|0.12345|1|2020-01-01");
    assertThat(rows("SELECT b FROM copied")).containsExactly("0.12345");
    assertRefused(
        "INSERT INTO loose (a) VALUES ('y')", "in the default of \"d\": there is no function");
    assertThat(rows("SELECT count(*) FROM v")).containsExactly("2");
    assertThat(rows("INSERT INTO Artist (Name) VALUES (unistr('a\\u000a\\\\')) RETURNING *"))
        .containsExactly("7|a\n\\");
    assertRefused("UPDATE Album SET Title = 'x', ArtistId = 1", "unique index \"ux\"");
    assertThat(rows("DESCRIBE later")).containsExactly("x|REAL|true|false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite_script", "sql_server_script"})
  void sampleDatabase(String name) throws IOException {
    load("\uFEFF" + read(name).replace("\n", "\r\n"));
    assertThat(
            rows(
                "SELECT Name, Title, Price, Released FROM Record JOIN Band USING (BandId) ORDER BY RecordId"))
        .containsExactly(
            "Les Garçons d'Été|Go; [live]|9.99|2002-08-14 00:00:00", "null|Untitled|0.50|null");
    assertThat(rows("INSERT INTO Band (Name) VALUES ('new') RETURNING BandId"))
        .containsExactly("3");
    assertRefused("UPDATE Record SET RecordId = 1", "PRIMARY KEY");
  }

  @Test
  void sqliteSchemasThatToolsWrite() {
    load(
        """
        PRAGMA foreign_keys=OFF;
        BEGIN TRANSACTION;
        CREATE TABLE a (id INTEGER PRIMARY KEY, on_sale BOOLEAN, n integer unsigned, CHECK (on_sale IN (0, 1)), CHECK (n IN (0, 1)));
        INSERT INTO a VALUES(5,1,0);
        CREATE TABLE "b" ("id" INTEGER NOT NULL, "name" TEXT COLLATE BINARY, PRIMARY KEY("id" AUTOINCREMENT));
        INSERT INTO sqlite_sequence VALUES('b',8);
        COMMIT;
        """);
    assertThat(rows("INSERT INTO a (on_sale) VALUES (0) RETURNING *"))
        .containsExactly("6|false|null");
    assertThat(rows("INSERT INTO b VALUES (NULL, 'x') RETURNING id")).containsExactly("9");
    assertRefused("UPDATE a SET n = 2", "a_n_check");
    assertRefused("CREATE TABLE c (name TEXT COLLATE NOCASE)", "COLLATE is not supported");
  }

  @Test
  void whatOnlyConcernsPostgresqlIsSkipped() {
    load(
        """
        SET escape_string_warning = off;
        CREATE EXTENSION IF NOT EXISTS plpgsql WITH SCHEMA pg_catalog;
        CREATE TABLE public.a (name text COLLATE pg_catalog."default" NOT NULL);
        ALTER TABLE public.a DISABLE TRIGGER ALL;
        INSERT INTO public.a VALUES ('x');
        ALTER TABLE public.a ENABLE TRIGGER ALL;
        CREATE UNIQUE INDEX CONCURRENTLY i ON a (name);
        ALTER TABLE public.a CLUSTER ON i;
        VACUUM (ANALYZE) a;
        ALTER DEFAULT PRIVILEGES FOR ROLE me IN SCHEMA public GRANT ALL ON TABLES TO you;
        """);
    assertRefused("INSERT INTO a VALUES ('x')", "unique index \"i\"");
    assertRefused("INSERT INTO a VALUES (NULL)", "NOT NULL");
    assertRefused("SET TRANSACTION READ ONLY", "after BEGIN");
    assertRefused("CREATE TABLE b (n INTEGER DEFAULT 1 DEFAULT 2)", "two defaults");
  }

  @Test
  void aNumericWithoutPrecisionWarnsThatItRounds() {
    assertThat(session.execute("CREATE TABLE a (rate numeric, price numeric(9, 2))").warnings())
        .containsExactly(
            "the column \"rate\" has no precision, so it is DECIMAL(18,3) and rounds what has more places");
  }

  @Test
  void mysql() {
    load(
        "SET FOREIGN_KEY_CHECKS=0; CREATE TABLE `a` (n INT(10) UNSIGNED, key VARCHAR(MAX)); INSERT INTO a VALUES (4294967295)");
    assertThat(rows("SELECT n FROM a")).containsExactly("4294967295");
    assertRefused(
        "CREATE TABLE b (n INT, UNIQUE KEY `u` (`n`))", "an index among a table's columns");
    assertRefused("CREATE TABLE b (n INT) ENGINE=InnoDB", "ENGINE is not supported");
  }

  @Test
  void tpchKeys() throws IOException {
    load(
        "CALL dbgen(sf = 0); INSERT INTO region (r_regionkey, r_name, r_comment) VALUES (0, '', '');"
            + read("tpch_keys"));
    assertRefused("INSERT INTO region SELECT * FROM region", "PRIMARY KEY");
    assertThat(definitions().toString())
        .contains("LINEITEM_PARTSUPP FOREIGN KEY (l_partkey, l_suppkey) REFERENCES PARTSUPP");
  }

  @Test
  void anExportKeepsWhatAlterHasDone() {
    load(
        """
        CREATE SEQUENCE down INCREMENT -2 MINVALUE -3 CYCLE;
        CREATE TABLE a (id SERIAL PRIMARY KEY, "check" VARCHAR, "constraint" BOOLEAN, "primary" INTEGER DEFAULT nextval('down'));
        CREATE TABLE b (x INTEGER REFERENCES a (id) ON DELETE SET NULL, y INTEGER AUTOINCREMENT);
        ALTER TABLE a ALTER "constraint" SET DEFAULT 1 IS NOT NULL;
        CREATE UNIQUE INDEX ON a (lower("check")) WHERE id > 0;
        INSERT INTO a ("check") VALUES ('A'), (NULL);
        ALTER TABLE a ADD CHECK (id > 2) NOT VALID, RENAME id TO "the id", RENAME TO c
        """);
    assertThat(definitions().toString()).contains("REFERENCES c (\"the id\") ON DELETE SET NULL");
    assertThat(rows("INSERT INTO c DEFAULT VALUES RETURNING *")).containsExactly("3|null|true|-1");
    assertRefused("INSERT INTO c VALUES (9, 'a')", "a_idx");
    assertRefused("INSERT INTO c VALUES (0)", "CHECK (\"the id\" > 2)");
  }

  /** Each of these words could be a name in the first release. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "abort add alter always analyze autoincrement auto_increment begin cache cascade check clustered column",
        "comment commit conflict connect cycle data deferrable do excluded foreign generated go grant identity",
        "increment index information_schema maxvalue minvalue nextval no nonclustered nothing only overriding owned",
        "owner pg_catalog pragma references regclass rename restart restrict returning revoke rollback rowid sequence",
        "serial start strict system transaction type unique use vacuum valid value without work array money bit max"
      })
  void newKeywordsAreStillNames(String words) {
    for (String word : words.split(" ")) {
      assertThat(
              rows(
                  """
                  CREATE TABLE _ (_ INTEGER NOT NULL, z DECIMAL(3, 1));
                  CREATE INDEX _ ON _ (_);
                  INSERT INTO _ (_) SELECT 1 _;
                  INSERT INTO _ SELECT _ + 1 _ FROM _ WHERE _ = 1 ORDER BY _ DESC;
                  UPDATE _ SET _ = _ * _ WHERE _ > 0 AND 1 < _;
                  UPDATE _ _ SET z = _._;
                  DELETE FROM _ _ WHERE _ = 1;
                  CREATE VIEW z AS SELECT _ FROM _;
                  CREATE OR REPLACE TABLE y AS WITH _ AS (SELECT * FROM z) SELECT
                  _
                  FROM (SELECT _ FROM _)
                  _
                  ;
                  DROP TABLE _; DROP VIEW z;
                  SELECT _ FROM y
                  """
                      .replace("_", word)))
          .as(word)
          .containsExactly("4");
    }
  }
}
