package dev.dovetail.exec.storage;

import static dev.dovetail.exec.storage.TestTables.finish;
import static dev.dovetail.exec.storage.TestTables.row;
import static dev.dovetail.exec.storage.TestTables.rowsOf;
import static dev.dovetail.exec.storage.TestTables.schema;
import static dev.dovetail.exec.storage.TestTables.workers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
  private final MemoryPool pool = new MemoryPool(1L << 30);
  private final Storage storage = new Storage(pool);

  @AfterEach
  void nothingLeaks() {
    storage.close();
    assertThat(pool.used()).isZero();
  }

  private StoredTable table(TableSchema schema, List<List<Object>> rows) {
    return finish(storage.newTable(schema, workers(2)), rows);
  }

  private StoredTable insert(StoredTable table, List<List<Object>> rows) {
    return finish(storage.append(table, workers(2)), rows);
  }

  private static List<List<Object>> rows(int count, IntFunction<List<Object>> maker) {
    return IntStream.range(0, count).mapToObj(maker).toList();
  }

  @Test
  void everyTypeReadsBackInAnyRangeOrOrderAndFromItsFile(@TempDir Path folder) throws IOException {
    TableSchema schema = TestTables.everyType();
    List<List<Object>> rows = TestTables.randomRows(70_000, 1);
    SplittableRandom random = new SplittableRandom(2);
    try (StoredTable table = table(schema, rows)) {
      assertThat(rowsOf(table).equals(rows)).isTrue();
      Vector out = new Vector();
      for (int trial = 0; trial < 260; trial++) {
        int ordinal = trial % schema.fields().size();
        SqlType type = schema.fields().get(ordinal).type();
        int from = random.nextInt(65_000);
        int[] picks = random.ints(random.nextInt(200), 0, Chunk.MAX_ROWS).toArray();
        table.chunks().getFirst().column(ordinal).read(from, picks.length, out);
        for (int i = 0; i < picks.length; i++) {
          assertThat(Boxing.get(out, i, type)).isEqualTo(rows.get(from + i).get(ordinal));
        }
        table.chunks().getFirst().column(ordinal).gather(picks, picks.length, out);
        for (int i = 0; i < picks.length; i++) {
          assertThat(Boxing.get(out, i, type)).isEqualTo(rows.get(picks[i]).get(ordinal));
        }
      }
      Batch sample = table.sample(IntStream.range(0, schema.fields().size()).boxed().toList());
      assertThat(new HashSet<>(rows).containsAll(rowsOf(sample, schema))).isTrue();
      assertThat(sample.rowCount()).isEqualTo(2048);
      assertThat(sample.column(8).strings()).isSameAs(table.shape(8).dictionary());
      TableFile.write(table, "seed 1", folder, storage, workers(2));
      try (StoredTable mapped = TableFile.map(schema, "seed 1", folder, storage, workers(2))) {
        assertThat(rowsOf(mapped).equals(rows)).isTrue();
        for (int i = 0; i < schema.fields().size(); i++) {
          assertThat(mapped.statistics(i)).isEqualTo(table.statistics(i));
          assertThat(mapped.shape(i).range()).isEqualTo(table.shape(i).range());
        }
      }
      assertThatThrownBy(() -> TableFile.map(schema, "seed 2", folder, storage, workers(1)))
          .hasMessageContaining("outdated");
    }
  }

  @Test
  void valuesTakeTheFewestBytesAndNullsWidenNothing() {
    TableSchema schema =
        schema(
            List.of(),
            SqlType.BIGINT,
            SqlType.BIGINT,
            SqlType.decimal(38, 0),
            SqlType.BIGINT,
            SqlType.INTEGER);
    try (StoredTable table =
        table(
            schema,
            List.of(
                row(-128L, 128L, new BigDecimal(32_768), 1L << 31, null),
                row(127L, null, null, 0L, null)))) {
      Chunk chunk = table.chunks().getFirst();
      assertThat(IntStream.range(0, 5).map(i -> chunk.column(i).width()))
          .containsExactly(1, 2, 4, 8, 1);
      assertThat(table.shape(1))
          .isEqualTo(
              new ColumnShape(SqlType.BIGINT, true, new ColumnStatistics.Range(128, 128), null));
      assertThat(chunk.column(1).data().getAtIndex(ValueLayout.JAVA_SHORT, 1))
          .isEqualTo((short) 128);
      assertThat(table.statistics(4)).isEqualTo(new ColumnStatistics(2, 0, null, false, false));
    }
  }

  @Test
  void uniqueAndSortedAreExactEvenForOneOffendingRow() {
    int count = 100_000;
    TableSchema schema =
        schema(
            List.of(),
            SqlType.BIGINT,
            SqlType.BIGINT,
            SqlType.BIGINT,
            SqlType.VARCHAR,
            SqlType.VARCHAR,
            SqlType.DOUBLE,
            SqlType.INTEGER);
    try (StoredTable table =
        table(
            schema,
            rows(
                count,
                i ->
                    row(
                        (long) i,
                        i == Chunk.MAX_ROWS ? 7L : i,
                        i * 0x9E37_79B9_7F4A_7C15L,
                        "k" + i,
                        "k" + i % (count - 1),
                        i == count - 1 ? -0.0 : i,
                        i / 4L)))) {
      assertThat(IntStream.range(0, 7).mapToObj(i -> table.statistics(i).unique()))
          .containsExactly(true, false, true, true, false, false, false);
      assertThat(IntStream.range(0, 7).mapToObj(i -> table.statistics(i).sorted()))
          .containsExactly(true, false, false, false, false, false, true);
      assertThat(table.statistics(1).distinctCount()).isEqualTo(count - 1);
      assertThat(table.statistics(4).distinctCount()).isCloseTo(count, withinPercentage(3));
      assertThat(table.statistics(6).distinctCount()).isEqualTo(count / 4.0);
    }
  }

  @Test
  void correlatedColumnsAreCountedTogether() {
    TableSchema schema = schema(List.of(), SqlType.INTEGER, SqlType.INTEGER, SqlType.DOUBLE);
    try (StoredTable table =
        table(schema, rows(80_000, i -> row(i % 5000L, i % 20_000L / 40, i % 37 / 3.0)))) {
      assertThat(table.distinctCount(List.of(0, 1))).isCloseTo(20_000, withinPercentage(3));
      assertThat(table.statistics(2).distinctCount()).isEqualTo(37);
    }
  }

  @Test
  void producersKeepTheirOrderAndADictionaryGivesWayWhenItOverflows() {
    TableSchema schema = schema(List.of(), SqlType.VARCHAR, SqlType.VARCHAR);
    List<List<Object>> rows = rows(200_000, i -> row("v" + (9 - i / 20_000), "w" + i * 2 / 3));
    try (TableBuilder builder = storage.newTable(schema, workers(4))) {
      long added =
          builder.appendAll(
              IntStream.range(0, 10)
                  .<RowProducer>mapToObj(part ->
                      out ->
                          out.accept(
                              TestTables.batch(
                                  schema, rows.subList(part * 20_000, (part + 1) * 20_000))))
                  .iterator());
      try (StoredTable table = builder.finish()) {
        assertThat(added).isEqualTo(rows.size());
        assertThat(rowsOf(table).equals(rows)).isTrue();
        assertThat(table.shape(0).dictionary().get(0)).isEqualTo("v0");
        assertThat(table.shape(1).dictionary()).isNull();
      }
    }
  }

  @Test
  void aColumnWithManyRepeatedValuesGetsALargeDictionaryThatChangesExtend() {
    TableSchema schema = schema(List.of(), SqlType.VARCHAR);
    List<List<Object>> rows =
        new ArrayList<>(rows(160_000, i -> row(i % 1000 == 0 ? null : "w" + i * 7 % 70_001)));
    try (StoredTable table = table(schema, rows)) {
      StringPool entries = table.shape(0).dictionary();
      assertThat(entries.size()).isGreaterThan(Dictionary.MAX_GATHERED_ENTRIES);
      assertThat(rowsOf(table).equals(rows)).isTrue();
      // Two versions that branch from one, as after a rollback, must not overwrite each other.
      try (StoredTable one = insert(table, List.of(row("one"), row("w7")));
          StoredTable other = insert(table, List.of(row("other"), row("one")))) {
        assertThat(one.shape(0).dictionary().size()).isEqualTo(entries.size() + 1);
        assertThat(other.shape(0).dictionary().size()).isEqualTo(entries.size() + 2);
        assertThat(rowsOf(one).subList(160_000, 160_002)).containsExactly(row("one"), row("w7"));
        assertThat(rowsOf(other).subList(160_000, 160_002))
            .containsExactly(row("other"), row("one"));
      }
      List<List<Object>> more = rows(150_000, i -> row("w" + i / 2));
      rows.addAll(more);
      try (StoredTable longer = insert(table, more)) {
        assertThat(rowsOf(longer).equals(rows)).isTrue();
        assertThat(longer.statistics(0).distinctCount()).isEqualTo(75_000);
      }
    }
  }

  @Test
  void aCollisionOfHashesLeavesTheColumnPlain() {
    List<List<Object>> rows = rows(3000, i -> row("w" + i));
    try (StoredTable plain = table(schema(List.of(), SqlType.VARCHAR), rows);
        StoredTable apart = LargeDictionary.encode(plain, 0, -1L, storage, workers(2));
        StoredTable collided = LargeDictionary.encode(plain, 0, 0xFFF, storage, workers(2))) {
      assertThat(apart.shape(0).dictionary().size()).isEqualTo(3000);
      assertThat(collided.shape(0).dictionary()).isNull();
      assertThat(rowsOf(apart)).isEqualTo(rows).isEqualTo(rowsOf(collided));
    }
  }

  @Test
  void partsThatEndInAnyOrderGiveTheSameRowsAndChunks() {
    TableSchema schema = TestTables.everyType();
    List<List<Object>> rows = TestTables.randomRows(17_000, 5);
    int[] bounds = {0, 600, 700, 800, 13_000, 13_000, 13_001, 17_000};
    for (int seed = 0; seed < 4; seed++) {
      try (TableBuilder builder = storage.newTable(schema, TestTables.workers(1))) {
        ParallelAppend append = builder.appendInParallel();
        List<Integer> numbers = new ArrayList<>(IntStream.range(0, 7).boxed().toList());
        Collections.shuffle(numbers, new Random(seed));
        for (int number : numbers) {
          ParallelAppend.Part part = append.begin(number);
          part.append(TestTables.batch(schema, rows.subList(bounds[number], bounds[number + 1])));
          part.end();
        }
        assertThat(append.finish()).isEqualTo(rows.size());
        try (StoredTable table = builder.finish()) {
          assertThat(TestTables.rowsOf(table).equals(rows)).isTrue();
          assertThat(table.chunks())
              .extracting(Chunk::rowCount)
              .containsExactly(600, 200, 12_200, 4000);
        }
      }
    }
  }

  @Test
  void singleInsertsShareOldChunksAndLeaveFewNewOnes() {
    List<List<Object>> rows =
        rows(Chunk.MAX_ROWS + 3000, i -> row((long) i, "c" + i / 100, i % 7 == 0 ? null : "u" + i));
    try (StoredTable first =
        table(
            schema(List.of(0), SqlType.INTEGER, SqlType.VARCHAR, SqlType.VARCHAR),
            rows.subList(0, Chunk.MAX_ROWS))) {
      StoredTable table = first.retain();
      for (int i = Chunk.MAX_ROWS; i < rows.size(); i++) {
        try (StoredTable earlier = table) {
          table = insert(earlier, rows.subList(i, i + 1));
        }
      }
      assertThat(rowsOf(table).equals(rows)).isTrue();
      assertThat(table.chunks().size()).isLessThan(7);
      assertThat(table.chunks().getFirst().column(0)).isSameAs(first.chunks().getFirst().column(0));
      assertThat(table.statistics(1).distinctCount()).isEqualTo(686);
      assertThat(rowsOf(first).equals(rows.subList(0, Chunk.MAX_ROWS))).isTrue();
      table.close();
    }
  }

  @Test
  void aBrokenConstraintLeavesTheOldVersion() {
    List<List<Object>> rows = rows(70_000, i -> row(i / 2L, i % 2 == 0 ? "x" : "y"));
    try (StoredTable table = table(schema(List.of(0, 1), SqlType.INTEGER, SqlType.VARCHAR), rows)) {
      assertThatThrownBy(() -> insert(table, List.of(row(5L, "y"))))
          .hasMessageContaining("duplicate key (c0 = 5, c1 = y)");
      assertThatThrownBy(() -> insert(table, List.of(row(-1L, "z"), row(-1L, "z"))))
          .hasMessageContaining("duplicate key");
      assertThatThrownBy(() -> insert(table, List.of(row(-1L, null))))
          .hasMessageContaining("\"c1\" of table \"t\" is NOT NULL");
      try (StoredTable next = insert(table, List.of(row(5L, "z")))) {
        assertThat(next.rowCount()).isEqualTo(70_001);
      }
      assertThat(rowsOf(table).equals(rows)).isTrue();
    }
  }

  @Test
  void runningOutOfMemoryAtAnyPointFreesEverything() {
    List<List<Object>> rows = TestTables.randomRows(2000, 3);
    int failures = 0;
    for (long limit = 0; limit < 1_200_000; limit += 9973) {
      pool.setLimit(limit);
      try (StoredTable table = table(TestTables.everyType(), rows)) {
        assertThat(pool.used()).isGreaterThanOrEqualTo(table.byteSize());
      } catch (SqlException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.OUT_OF_MEMORY);
        failures++;
      }
      assertThat(pool.used()).isZero();
    }
    assertThat(failures).isBetween(20, 115);
  }

  @Test
  void aClosedTableRefusesToReadItsMemory() {
    StoredTable table = table(schema(List.of(), SqlType.INTEGER), List.of(row(1L)));
    table.close();
    assertThatThrownBy(() -> table.sample(List.of(0))).hasMessageContaining("no longer open");
    assertThatThrownBy(() -> table.statistics(0)).hasMessageContaining("no longer open");
  }
}
