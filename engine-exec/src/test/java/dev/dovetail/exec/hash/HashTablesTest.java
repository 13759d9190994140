package dev.dovetail.exec.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashTablesTest {
  private static final MemoryAccount MEMORY = MemoryAccount.unlimited();
  private static final int[] THREAD_COUNTS = {1, 4, 32};

  private static Vector longs(long... values) {
    return new Vector(values, null, null, null);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 50, 100_000, Long.MAX_VALUE})
  void chainsListEachCodesRowsInOrder(long spread) {
    Random random = new Random(spread);
    int count = 90_000;
    long[] codes = random.longs(count, -spread, spread).toArray();
    boolean[] skipped = new boolean[count];
    for (int row = 0; row < count; row++) {
      skipped[row] = random.nextInt(10) == 0;
    }
    checkChains(codes, skipped, spread);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 50, 100_000})
  void codesThatAscendOrNearlyDoAreChainedAlike(long spread) {
    long[] ascending = new Random(spread).longs(100_000, -spread, spread).sorted().toArray();
    for (long[] codes : List.of(ascending, Arrays.stream(ascending).distinct().toArray())) {
      checkChains(codes, null, spread);
      codes[codes.length - 1] = -spread - 1;
      checkChains(codes, null, spread);
    }
    checkChains(new long[0], null, spread);
  }

  @Test
  void blocksThatEachAscendAreNotTakenForOneAscendingRun() {
    checkChains(
        LongStream.range(0, 3L * Blocks.SIZE).map(row -> row % Blocks.SIZE).toArray(),
        null,
        100_000);
  }

  @Test
  void anOutlierLeavesMostPartitionsEmpty() {
    long[] codes = LongStream.range(0, 70_000).map(row -> row / 3).toArray();
    codes[codes.length - 1] = 5_000_000;
    checkChains(codes, null, 100_000);
    codes[0] = 4_999_999;
    checkChains(codes, null, 100_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void partitionsHoldEachRowOnceHoweverManyTheThreads(int threads) {
    Workers workers = new Workers(threads, new Cancellation());
    long[] codes = new Random(threads).longs(300_000, 0, 1_000_000).toArray();
    KeyCodes keys = KeyCodes.measure(codes, null, codes.length, workers);
    for (KeyPartitions partitions :
        List.of(
            KeyPartitions.byHash(keys, workers, MEMORY),
            KeyPartitions.byRange(keys, 0, workers, MEMORY))) {
      assertThat(partitions.count()).isGreaterThanOrEqualTo(threads);
      int[] rows =
          IntStream.range(0, partitions.count())
              .boxed()
              .flatMap(partition -> partitions.slices(partition).stream())
              .flatMapToInt(slice -> IntStream.range(slice.from(), slice.to()).map(slice::rowAt))
              .sorted()
              .toArray();
      assertThat(Arrays.equals(rows, IntStream.range(0, codes.length).toArray())).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void codesAreNumberedInTheOrderOfTheirFirstAppearance(int threads) {
    long[] codes = new Random(threads).longs(200_000, 0, 70_000).map(KeyHasher::mix).toArray();
    Map<Long, Integer> seen = new HashMap<>();
    int[] expected =
        Arrays.stream(codes)
            .mapToInt(code -> seen.computeIfAbsent(code, _ -> seen.size()))
            .toArray();
    int[] numbers = CodeNumbers.of(codes, 1000, new Workers(threads, new Cancellation()), MEMORY);
    assertThat(Arrays.equals(numbers, expected)).isTrue();
  }

  @Test
  void aTableWhosePositionsLeaveOneBitOfTagStillTellsCodesApart() {
    long[] stored = new Random(1).longs(1000).toArray();
    CodeTable table = new CodeTable(500, Integer.MAX_VALUE, MEMORY);
    for (int position = 0; position < 500; position++) {
      assertThat(table.put(stored[position], position, stored)).isEqualTo(CodeTable.ABSENT);
    }
    int[] peeked = new int[stored.length];
    table.peek(stored, 0, stored.length, peeked);
    CodeTable.confirm(stored, stored, stored.length, peeked);
    for (int position = 0; position < stored.length; position++) {
      int expected = position < 500 ? position : CodeTable.ABSENT;
      assertThat(table.get(stored[position], stored)).isEqualTo(expected);
      assertThat(peeked[position]).isIn(expected, CodeTable.UNSURE);
    }
  }

  private static void checkChains(long[] codes, boolean[] skipped, long spread) {
    int count = codes.length;
    Map<Long, List<Integer>> expected = new HashMap<>();
    for (int row = 0; row < count; row++) {
      List<Integer> rows = expected.computeIfAbsent(codes[row], _ -> new ArrayList<>());
      if (skipped == null || !skipped[row]) {
        rows.add(row);
      }
    }
    expected.putIfAbsent(0L, List.of());
    expected.putIfAbsent(Long.MIN_VALUE, List.of());
    expected.putIfAbsent(spread, List.of());
    long[] wanted = expected.keySet().stream().mapToLong(Long::longValue).toArray();
    for (int variant = 0; variant < 2 * THREAD_COUNTS.length; variant++) {
      boolean fastPaths = variant % 2 == 0;
      Workers workers = new Workers(THREAD_COUNTS[variant / 2], new Cancellation());
      ChainIndex index =
          ChainIndex.build(
              KeyCodes.measure(codes, skipped, count, workers), fastPaths, workers, MEMORY);
      assertThat(index.next() != null)
          .isEqualTo(expected.values().stream().anyMatch(rows -> rows.size() > 1));
      assertThat(index instanceof DenseChainIndex).isEqualTo(fastPaths && spread < Long.MAX_VALUE);
      int[] heads = new int[wanted.length];
      index.find(wanted, wanted.length, heads);
      Map<Long, List<Integer>> found = new HashMap<>();
      for (int i = 0; i < wanted.length; i++) {
        List<Integer> rows = new ArrayList<>();
        for (int row = heads[i];
            row != ChainIndex.END;
            row = index.next() == null ? ChainIndex.END : index.next()[row]) {
          rows.add(row);
        }
        found.put(wanted[i], rows);
      }
      assertThat(found.equals(expected)).isTrue();
    }
  }

  @Test
  void everyGroupTableNumbersKeysInOrderOfArrival() {
    Random random = new Random(7);
    int count = 5000;
    boolean[] nulls = new boolean[count];
    for (int row = 0; row < count; row++) {
      nulls[row] = random.nextInt(5) == 0;
    }
    Rows keys =
        new Rows(
            List.of(
                new Vector(random.longs(count, -3, 5).toArray(), nulls, null, null),
                longs(random.longs(count, 100, 200).toArray())),
            count);
    List<ColumnShape> shapes =
        List.of(
            new ColumnShape(SqlType.INTEGER, true, new ColumnStatistics.Range(-3, 4), null),
            new ColumnShape(SqlType.BIGINT, false, new ColumnStatistics.Range(100, 199), null));
    Map<List<Object>, Integer> expected = new LinkedHashMap<>();
    int[] expectedGroups =
        IntStream.range(0, count)
            .map(row -> expected.computeIfAbsent(keyAt(keys, row), _ -> expected.size()))
            .toArray();

    for (GroupTable table :
        List.of(
            GroupTable.create(shapes, new GroupTable.Sizing(1 << 20, 0), true, MEMORY),
            GroupTable.create(shapes, GroupTable.Sizing.HASHED, true, MEMORY),
            GroupTable.create(shapes, GroupTable.Sizing.HASHED, false, MEMORY))) {
      int[] groups = new int[count];
      table.assign(keys, groups);
      assertThat(groups).isEqualTo(expectedGroups);
      Rows stored = new Rows(List.of(new Vector(), new Vector()), table.size());
      table.readKey(0, new Selection().setRange(0, table.size()), stored.column(0));
      table.readKey(1, new Selection().setRange(0, table.size()), stored.column(1));
      assertThat(IntStream.range(0, table.size()).mapToObj(group -> keyAt(stored, group)))
          .containsExactlyElementsOf(expected.keySet());
    }
  }

  private static List<Object> keyAt(Rows keys, int row) {
    return Arrays.asList(
        Boxing.get(keys.column(0), row, SqlType.BIGINT),
        Boxing.get(keys.column(1), row, SqlType.BIGINT));
  }

  @Test
  void runsOfOneKeyAreGroupedAsTheirRowsWouldBe() {
    Random random = new Random(11);
    List<ColumnShape> shapes =
        List.of(ColumnShape.of(SqlType.decimal(38, 0)), ColumnShape.of(SqlType.BIGINT));
    GroupTable byRuns = GroupTable.create(shapes, GroupTable.Sizing.HASHED, true, MEMORY);
    GroupTable byRows = GroupTable.create(shapes, GroupTable.Sizing.HASHED, false, MEMORY);
    for (int count = 0; count < 200; count++) {
      // Each of a row's slots changes now and then, and on its own.
      long[][] slots = new long[4][count];
      boolean[] nulls = new boolean[count];
      for (int row = 1; row < count; row++) {
        for (long[] slot : slots) {
          slot[row] = random.nextInt(12) == 0 ? random.nextInt(4) : slot[row - 1];
        }
        nulls[row] = slots[3][row] == 1;
      }
      Rows keys =
          new Rows(List.of(new Vector(slots[0], nulls, slots[1], null), longs(slots[2])), count);
      int[] expected = new int[count];
      int[] groups = new int[count];
      byRows.assign(keys, expected);
      byRuns.assign(keys, groups);
      assertThat(groups).isEqualTo(expected);
    }
  }

  @Test
  void differentKeysWithOneHashStayApart() {
    // The second column cancels what the first added, so all three keys hash alike.
    long[] first = {1, 2, 3, 2, 1};
    long[] second =
        Arrays.stream(first).map(value -> Long.rotateLeft(KeyHasher.mix(value), 29)).toArray();
    Rows keys = new Rows(List.of(longs(first), longs(second)), 5);
    GroupTable table =
        GroupTable.create(
            List.of(ColumnShape.of(SqlType.BIGINT), ColumnShape.of(SqlType.BIGINT)),
            GroupTable.Sizing.HASHED,
            true,
            MEMORY);
    int[] groups = new int[5];
    table.assign(keys, groups);
    assertThat(Arrays.stream(table.codes(), 0, 3).distinct()).hasSize(1);
    assertThat(groups).containsExactly(0, 1, 2, 1, 0);
  }

  @Test
  void textsThatDifferInAnyOneByteAreUnequal() {
    StringPool pool = new StringPool(MEMORY);
    List<Integer> left = new ArrayList<>();
    List<Integer> right = new ArrayList<>();
    for (int length = 0; length < 40; length++) {
      String text = "x".repeat(length);
      for (int changed = -1; changed <= length; changed++) {
        left.add(pool.add(text));
        pool.add("what follows a text is no part of it " + changed);
        right.add(
            pool.add(
                changed < 0
                    ? text
                    : new StringBuilder(text).replace(changed, changed + 1, "y").toString()));
      }
    }
    Rows texts =
        new Rows(
            List.of(new Vector(LongStream.range(0, pool.size()).toArray(), null, null, pool)),
            pool.size());
    long[] hashes = new long[pool.size()];
    KeyHasher.hash(texts, List.of(SqlType.VARCHAR), hashes);
    boolean[] differs =
        new KeyComparer(List.of(SqlType.VARCHAR))
            .differences(
                texts,
                left.stream().mapToInt(i -> i).toArray(),
                texts,
                right.stream().mapToInt(i -> i).toArray(),
                left.size());
    for (int i = 0; i < left.size(); i++) {
      boolean expected = !pool.get(left.get(i)).equals(pool.get(right.get(i)));
      assertThat(differs[i]).isEqualTo(expected);
      assertThat(hashes[left.get(i)] != hashes[right.get(i)]).isEqualTo(expected);
    }
  }

  @Test
  void regularlySpacedKeysSpreadOverTheSlots() {
    int count = 1 << 14;
    for (int shift = 0; shift <= 49; shift++) {
      BitSet slots = new BitSet();
      for (long i = 0; i < count; i++) {
        slots.set((int) (KeyHasher.mix(i << shift) >>> 49));
      }
      // Random slots would leave 79% of the keys one of their own.
      assertThat(slots.cardinality()).as("keys 2^%d apart", shift).isGreaterThan(count * 7 / 10);
    }
  }

  @Test
  void packingRejectsKeysOutsideTheRanges() {
    ColumnShape shape =
        new ColumnShape(SqlType.BIGINT, false, new ColumnStatistics.Range(10, 12), null);
    long[] codes = new long[5];
    KeyPacker.forShapes(List.of(shape, shape))
        .packOrReject(
            new Rows(
                List.of(
                    longs(12, 9, 14, Long.MIN_VALUE, 10), longs(11, 10, 10, 10, Long.MAX_VALUE)),
                5),
            codes);
    assertThat(codes)
        .containsExactly(
            6, KeyPacker.OUTSIDE, KeyPacker.OUTSIDE, KeyPacker.OUTSIDE, KeyPacker.OUTSIDE);
  }
}
