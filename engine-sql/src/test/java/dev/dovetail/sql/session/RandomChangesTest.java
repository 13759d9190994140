package dev.dovetail.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Small changes to a table that is large enough to carry its statistics from version to version.
 */
class RandomChangesTest {
  private static final int ROWS = 17_000;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void whatPlansRelyOnStaysTrue(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      createTable(session);
      for (int step = 1; step <= 25; step++) {
        String column = random.nextBoolean() ? "a" : "b";
        String value = List.of("NULL", "7", "" + (ROWS + step), "-" + step).get(random.nextInt(4));
        int id = random.nextBoolean() ? random.nextInt(ROWS) : ROWS + step - 1;
        session.execute(
            switch (random.nextInt(4)) {
              case 0 -> "UPDATE t SET %s = %s WHERE id = %d".formatted(column, value, id);
              case 1 -> "DELETE FROM t WHERE id = " + id;
              case 2 -> "INSERT INTO t VALUES (%d, %<d, %s)".formatted(ROWS + step, value);
              default -> "INSERT INTO t VALUES (%d, %<d, %<d)".formatted(ROWS + step);
            });
        if (random.nextBoolean()) {
          checkStatistics(session);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 16_383, 16_384, ROWS - 1})
  void aKeyIsFoundInAnyChunkUntilItIsGone(int id) {
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      createTable(session);
      session.execute("INSERT INTO t (id) VALUES (-1), (99999)");
      for (String clash :
          List.of(
              "INSERT INTO t (id) VALUES (%d)",
              "UPDATE t SET id = %d WHERE id IN (5, -1) AND a = 5")) {
        assertThatThrownBy(() -> session.execute(clash.formatted(id)))
            .hasMessageContaining("duplicate key (id = " + id + ")");
      }
      session.execute("UPDATE t SET id = -2 WHERE id = " + id);
      assertThat(session.execute("INSERT INTO t (id) VALUES (" + id + ")").updateCount()).isOne();
      assertThatThrownBy(() -> session.execute("INSERT INTO t (id) VALUES (-2)"))
          .hasMessageContaining("duplicate key (id = -2)");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void smallChangesGiveTheRowsThatAQueryDoes(boolean fastPaths) {
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      session.set("fast_paths", "" + fastPaths);
      session.execute(
          """
          CREATE TABLE t AS
          SELECT i, i % 100 AS tiny, i * 7 AS medium, -i::DOUBLE AS ratio, i::DECIMAL(30, 2) AS wide,
            'code ' || i % 9 AS code, 'text ' || i AS plain, nullif(i % 5, 2) AS holes
          FROM generate_series(1, 3000) g (i);
          CREATE TABLE wanted AS
          SELECT i, if(i = 40, 1000, if(i = 41, -3, tiny)) AS tiny, if(i = 42, NULL, medium) AS medium,
            if(i IN (41, 43), 0.5::DOUBLE, ratio) AS ratio, if(i = 44, 1234567890123456789012345.5, wide) AS wide,
            if(i = 45, NULL, code) AS code, plain, holes
          FROM t WHERE i NOT IN (1, 11, 12, 2050, 3000);
          DELETE FROM t WHERE i IN (2050, 11, 12);
          DELETE FROM t WHERE i IN (1, 3000);
          UPDATE t SET tiny = -3, ratio = 0.5 WHERE i IN (41, 43);
          UPDATE t SET tiny = 43 WHERE i = 43;
          UPDATE t SET tiny = 1000 WHERE i = 40;
          UPDATE t SET medium = NULL WHERE i = 42;
          UPDATE t SET wide = 1234567890123456789012345.5 WHERE i = 44;
          UPDATE t SET code = NULL WHERE i = 45
          """);
      assertThat(count(session, "t")).isEqualTo("2995");
      assertThat(count(session, "(FROM t INTERSECT FROM wanted) same")).isEqualTo("2995");
    }
  }

  @Test
  void aChangeDoesNotCountItsTablesDictionaryTwice() {
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      session.execute(
          """
          CREATE TABLE t AS SELECT i, repeat('x', 10000) || i % 900 AS long_text FROM generate_series(1, 1800) g (i);
          SET memory_limit = '15MB';
          DELETE FROM t WHERE i = 5;
          UPDATE t SET i = 0 WHERE i = 7
          """);
      assertThat(count(session, "t")).isEqualTo("1799");
    }
  }

  @Test
  void aDictionaryForgetsWhatWasRolledBack() {
    try (Engine engine = Engine.open();
        SqlSession session = engine.connect()) {
      session.execute(
          """
          CREATE TABLE t AS SELECT 'code ' || i % 5 AS code FROM generate_series(1, 1000) g (i);
          BEGIN;
          INSERT INTO t SELECT repeat('x', 10000) || i FROM generate_series(1, 900) g (i);
          ROLLBACK;
          SET memory_limit = '5MB';
          INSERT INTO t VALUES ('new'), ('code 1')
          """);
      assertThat(count(session, "t WHERE code IN ('new', 'code 1')")).isEqualTo("202");
    }
  }

  private static String count(SqlSession session, String source) {
    try (Outcome outcome = session.execute("SELECT count(*) FROM " + source)) {
      RowCursor row = new RowCursor(outcome);
      row.next();
      return row.getString(0);
    }
  }

  private static void createTable(SqlSession session) {
    session.execute(
        """
        CREATE TABLE digit AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) t (d);
        CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER);
        INSERT INTO t SELECT i, i, i
        FROM (SELECT row_number() OVER () - 1 AS i FROM digit a, digit b, digit c, digit d, digit e) n
        WHERE i < %d ORDER BY i
        """
            .formatted(ROWS));
  }

  private static void checkStatistics(SqlSession session) {
    try (Catalog catalog = session.engine().snapshot()) {
      StoredTable table = catalog.table("t");
      for (int column = 0; column < 3; column++) {
        List<Long> values = new ArrayList<>();
        Vector vector = new Vector();
        for (Chunk chunk : table.chunks()) {
          chunk.column(column).read(0, chunk.rowCount(), vector);
          IntStream.range(0, chunk.rowCount())
              .filter(row -> !vector.isNull(row))
              .forEach(row -> values.add(vector.values()[row]));
        }
        ColumnStatistics claimed = table.statistics(column);
        assertThat(claimed.nullCount()).isEqualTo(table.rowCount() - values.size());
        assertThat(table.extremes(column))
            .isEqualTo(claimed.range())
            .isEqualTo(
                new ColumnStatistics.Range(Collections.min(values), Collections.max(values)));
        if (claimed.unique()) {
          assertThat((long) new HashSet<>(values).size()).isEqualTo(table.rowCount());
        }
        if (claimed.sorted()) {
          assertThat(values).hasSize((int) table.rowCount()).isSorted();
        }
      }
    }
  }
}
