package dev.dovetail.exec.joinfilter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFilterTest {
  private static final int KEYS = 20_000;

  private static OperatorContext context(double rate) {
    return OperatorContext.standalone(
        Settings.DEFAULT.with("bloom_false_positive_rate", String.valueOf(rate)));
  }

  /** The keys numbered {@code [from, to)}, with a column for each type. */
  private static Rows keys(List<SqlType> types, long from, long to) {
    List<Vector> columns = new ArrayList<>();
    for (SqlType type : types) {
      LongFunction<Object> value =
          n ->
              type.isText()
                  ? "key " + n
                  : type.isFloating() ? (Object) (n / 8.0) : (Object) (n << 20);
      columns.add(new Vector());
      Boxing.fill(columns.getLast(), LongStream.range(from, to).mapToObj(value).toList(), type);
    }
    return new Rows(columns, (int) (to - from));
  }

  private static int passing(KeyFilter filter, Rows keys) {
    return filter.select(keys, new long[keys.rowCount()], new int[keys.rowCount()]);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.2, 0.05, 0.01, 0.001})
  void bloomFiltersPassEveryKeyAndAboutTheAskedShareOfOthers(double rate) {
    for (List<SqlType> types :
        List.of(
            List.of(SqlType.BIGINT),
            List.of(SqlType.VARCHAR),
            List.of(SqlType.DOUBLE, SqlType.BIGINT))) {
      Rows members = keys(types, 0, KEYS);
      KeyFilter filter = KeyFilter.of(members, types, 0, context(rate));
      assertThat(filter).isInstanceOf(BloomFilter.class);
      assertThat(passing(filter, members)).isEqualTo(KEYS);
      assertThat(passing(filter, keys(types, KEYS, 11 * KEYS)) / (10.0 * KEYS))
          .as("%s", types)
          .isBetween(0.7 * rate, 1.3 * rate);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 32})
  void filtersAreTheSameOnAnyNumberOfThreads(int threads) {
    Random random = new Random(threads);
    List<SqlType> types = List.of(SqlType.BIGINT);
    for (long step : new long[] {1, 1L << 30}) {
      long[] values = random.longs(150_000, 0, 400_000).map(value -> value * step).toArray();
      Rows members = new Rows(List.of(new Vector(values, null, null, null)), values.length);
      long[] all = LongStream.range(0, 400_000).map(value -> value * step).toArray();
      Rows candidates = new Rows(List.of(new Vector(all, null, null, null)), all.length);
      KeyFilter alone = KeyFilter.of(members, types, 0, RandomRows.context(1, 2048, true));
      KeyFilter shared = KeyFilter.of(members, types, 0, RandomRows.context(threads, 2048, true));
      assertThat(shared).isInstanceOf(step == 1 ? BitmapFilter.class : BloomFilter.class);
      assertThat(shared.keyCount()).isEqualTo(alone.keyCount());
      assertThat(passing(shared, members)).isEqualTo(values.length);
      assertThat(passing(shared, candidates)).isEqualTo(passing(alone, candidates));
    }
  }

  @Test
  void theAndOfTwoFiltersKeepsTheOverlapAndLittleElse() {
    List<SqlType> types = List.of(SqlType.VARCHAR);
    OperatorContext context = context(0.01);
    Rows left = keys(types, 0, KEYS);
    Rows right = keys(types, KEYS - 100, 2 * KEYS - 100);
    BloomFilter both =
        BloomFilter.of(left, types, KEYS, context)
            .and(BloomFilter.of(right, types, KEYS, context), context.memory());
    assertThat(passing(both, keys(types, KEYS - 100, KEYS))).isEqualTo(100);
    assertThat(passing(both, left)).isLessThan(100 + KEYS / 70);
    assertThat(passing(both, right)).isLessThan(100 + KEYS / 70);
  }

  @Test
  void aBitmapIsExactAtAnyPlaceInTheLongs() {
    for (long base : new long[] {Long.MIN_VALUE, -70, 0, Long.MAX_VALUE - 200}) {
      Random random = new Random(base);
      long[] members = random.longs(60, 0, 201).map(offset -> base + offset).toArray();
      KeyFilter filter =
          KeyFilter.of(
              new Rows(List.of(new Vector(members, null, null, null)), 60),
              List.of(SqlType.BIGINT),
              0,
              context(0.01));
      assertThat(filter).isInstanceOf(BitmapFilter.class);
      for (long value :
          LongStream.concat(
                  LongStream.range(-300, 500).map(offset -> base + offset), random.longs(100))
              .toArray()) {
        boolean member = Arrays.stream(members).anyMatch(each -> each == value);
        assertThat(
                passing(
                    filter, new Rows(List.of(new Vector(new long[] {value}, null, null, null)), 1)))
            .isEqualTo(member ? 1 : 0);
        assertThat(filter.mayOverlap(value, value) || !member).isTrue();
      }
    }
  }
}
