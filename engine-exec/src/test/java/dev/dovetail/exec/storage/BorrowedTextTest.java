package dev.dovetail.exec.storage;

import static dev.dovetail.exec.storage.TestTables.rowsOf;
import static dev.dovetail.exec.storage.TestTables.schema;
import static dev.dovetail.exec.storage.TestTables.workers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Loads text as codes of a large frozen pool, and again from a pool that cannot be borrowed. */
class BorrowedTextTest {
  private static final TableSchema SCHEMA = schema(List.of(), SqlType.VARCHAR);
  private static final int ENTRIES = 70_000;
  private static final int NULL = -1;

  private final MemoryPool pool = new MemoryPool(1L << 30);
  private final Storage storage = new Storage(pool);

  /** Rows of one pool. {@code entry} gives each row's place in it, or NULL. */
  private record Part(IntFunction<String> text, int rows, IntUnaryOperator entry) {
    Rows batch(boolean frozen) {
      // Small pages put gaps between the codes, as a build side has.
      StringPool strings = new StringPool(100_000, MemoryAccount.unlimited());
      int[] codeOfEntry =
          IntStream.range(0, ENTRIES).map(i -> strings.add(text.apply(i))).toArray();
      long[] codes = new long[rows];
      boolean[] nulls = new boolean[rows];
      for (int row = 0; row < rows; row++) {
        nulls[row] = entry.applyAsInt(row) == NULL;
        codes[row] = nulls[row] ? Integer.MAX_VALUE : codeOfEntry[entry.applyAsInt(row)];
      }
      return new Rows(
          List.of(new Vector(codes, nulls, null, frozen ? strings.freeze() : strings)), rows);
    }
  }

  @AfterEach
  void nothingLeaks() {
    storage.close();
    assertThat(pool.used()).isZero();
  }

  private static int scattered(int row) {
    return row % 1000 == 0 ? NULL : row * 7919 % ENTRIES;
  }

  /** Each part is a statement of its own if {@code apart}, and otherwise all are one. */
  private StoredTable load(boolean frozen, boolean apart, Part... parts) {
    StoredTable table = null;
    TableBuilder builder = storage.newTable(SCHEMA, workers(2));
    for (int i = 0; i < parts.length; i++) {
      builder.append(parts[i].batch(frozen));
      if (apart || i == parts.length - 1) {
        try (StoredTable _ = table;
            TableBuilder finished = builder) {
          table = finished.finish();
        }
        builder = storage.append(table, workers(2));
      }
    }
    builder.close();
    return table;
  }

  /** Returns the dictionary's size, or -1 for plain text. */
  private int entriesAfter(boolean apart, Part... parts) {
    try (StoredTable borrowed = load(true, apart, parts);
        StoredTable copied = load(false, apart, parts)) {
      assertThat(rowsOf(borrowed).equals(rowsOf(copied))).isTrue();
      StringPool entries = borrowed.shape(0).dictionary();
      return entries == null ? -1 : entries.size();
    }
  }

  @Test
  void stringsThatRepeatBecomeTheDictionary() {
    assertThat(entriesAfter(false, new Part(i -> "w" + i, 200_000, BorrowedTextTest::scattered)))
        .isEqualTo(ENTRIES - ENTRIES / 1000);
  }

  @Test
  void equalStringsOfThePoolGetOneEntry() {
    assertThat(entriesAfter(false, new Part(i -> "w" + i % 50, ENTRIES, row -> row))).isEqualTo(50);
  }

  @Test
  void stringsThatNoRowUsesGetNoEntry() {
    for (int rows : List.of(3, 3000)) {
      assertThat(entriesAfter(false, new Part(i -> "w" + i, rows, row -> row % 3 * 500)))
          .isEqualTo(3);
      assertThat(entriesAfter(false, new Part(i -> "w" + i, rows, _ -> NULL))).isEqualTo(-1);
    }
  }

  @Test
  void stringsThatDoNotRepeatStayPlain() {
    assertThat(entriesAfter(false, new Part(i -> "w" + i, ENTRIES, BorrowedTextTest::scattered)))
        .isEqualTo(-1);
  }

  @Test
  void aChunkMayMixTwoPools() {
    Part first = new Part(i -> "a" + i, 100_000, row -> row % 10 == 0 ? NULL : row % 300);
    Part second = new Part(i -> "b" + i, 100_000, row -> row % 200);
    assertThat(entriesAfter(false, first, second)).isEqualTo(470);
  }

  @Test
  void anInsertExtendsTheTablesDictionary() {
    Part first = new Part(i -> "w" + (i - 5), 1000, row -> row % 10);
    Part second = new Part(i -> "w" + i, 200_000, row -> row % ENTRIES);
    assertThat(entriesAfter(true, first, second)).isEqualTo(ENTRIES + 5);
  }

  @Test
  void aChunkOfDistinctStringsKeepsTheDictionaryThatHasThem() {
    Part first = new Part(i -> "w" + i, 200_000, row -> row / 3 % 65_000);
    Part second = new Part(i -> "w" + i, Chunk.MAX_ROWS, row -> row % 65_000);
    try (StoredTable table = load(false, true, first, second)) {
      assertThat(table.dictionary(0)).isNotNull();
    }
  }

  @Test
  void columnsThatShareAPoolDoNotEachPayForIt() {
    Vector text = new Part(i -> "w".repeat(100) + i, 3, row -> row).batch(true).column(0);
    pool.setLimit(12 << 20);
    TableSchema twice = schema(List.of(), SqlType.VARCHAR, SqlType.VARCHAR);
    try (TableBuilder builder = storage.newTable(twice, workers(1))) {
      builder.append(new Rows(List.of(text, text), 3));
      try (StoredTable table = builder.finish()) {
        assertThat(table.rowCount()).isEqualTo(3);
      }
    }
  }

  @Test
  void textThatWasNotBorrowedTurnsPlainWithoutAPassingCopy() {
    // The rows hold 20 MB, so the limit leaves no room for a second copy.
    Part part = new Part(i -> i < 1100 ? "w".repeat(10_000) + i : "", 2000, row -> row % 1100);
    pool.setLimit(58 << 20);
    try (StoredTable table = load(false, false, part)) {
      assertThat(table.dictionary(0)).isNull();
    }
  }
}
