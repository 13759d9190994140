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
