package dev.dovetail.exec.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Each kernel against the plain Java that it replaces. */
class KernelsTest {
  private static final long[] EDGES = {
    Long.MIN_VALUE,
    Long.MIN_VALUE + 1,
    -65,
    -15,
    -5,
    -1,
    0,
    1,
    4,
    5,
    63,
    64,
    Long.MAX_VALUE - 1,
    Long.MAX_VALUE
  };

  private final Random random = new Random(7);

  @Test
  void int128AgreesWithBigInteger() {
    for (int i = 0; i < 20_000; i++) {
      BigInteger a = signed(random.nextInt(127));
      BigInteger b = signed(random.nextInt(127));
      long aHigh = Int128.high(a);
      long bHigh = Int128.high(b);
      assertEquals(a, Int128.toBigInteger(aHigh, a.longValue()));
      assertEquals(
          Int128.high(a.add(b)), Int128.addHigh(aHigh, a.longValue(), bHigh, b.longValue()));
      assertEquals(
          Int128.high(a.subtract(b)),
          Int128.subtractHigh(aHigh, a.longValue(), bHigh, b.longValue()));
      assertEquals(
          Int128.high(a.multiply(b)),
          Int128.multiplyHigh(aHigh, a.longValue(), bHigh, b.longValue()));
      assertEquals(
          a.compareTo(b),
          Integer.signum(Int128.compare(aHigh, a.longValue(), bHigh, b.longValue())));
      int digits = 1 + random.nextInt(38);
      assertEquals(
          new BigDecimal(a).precision() <= digits,
          Int128.fitsPrecision(aHigh, a.longValue(), digits));
      assertEquals(
          Double.parseDouble(a + "e-" + digits), Int128.toDouble(aHigh, a.longValue(), digits));
    }
  }

  @Test
  void flagsHoldAtTheEdgesOfLong() {
    long[] out = new long[EDGES.length];
    long[] others = new long[EDGES.length];
    for (long other : EDGES) {
      Arrays.fill(others, other);
      Flags.less(EDGES, others, 0, out.length, out);
      assertThat(out).isEqualTo(LongStream.of(EDGES).map(x -> x < other ? 1 : 0).toArray());
      Flags.equal(EDGES, others, 1, out.length, out);
      assertThat(out).isEqualTo(LongStream.of(EDGES).map(x -> x != other ? 1 : 0).toArray());
      for (long max : LongStream.of(EDGES).filter(x -> x >= other).toArray()) {
        Flags.between(EDGES, other, max, 0, out.length, out);
        assertThat(out)
            .isEqualTo(LongStream.of(EDGES).map(x -> other <= x && x <= max ? 1 : 0).toArray());
      }
      assertEquals(
          BigDecimal.valueOf(other, 1).setScale(0, RoundingMode.HALF_UP).longValue(),
          LongArithmetic.divideRounding(other, 10));
    }
  }

  @Test
  void civilDatesAgreeWithLocalDate() {
    LongStream.concat(
            LongStream.range(-150_000, 50_000),
            LongStream.concat(
                random.ints(50_000).asLongStream(),
                LongStream.of(Integer.MIN_VALUE, Integer.MAX_VALUE)))
        .forEach(day ->
            assertEquals(
                LocalDate.ofEpochDay(day),
                LocalDate.of(
                    (int) CivilDates.year(day),
                    (int) CivilDates.month(day),
                    (int) CivilDates.dayOfMonth(day))));
  }

  @Test
  void scalarSearchFindsTheFirstPlace() {
    checkSearch(ByteSearch::indexOfByWords);
  }

  @Test
  void simdSearchFindsTheFirstPlace() {
    assumeTrue(Simd.isAvailable());
    checkSearch(SimdByteSearch::indexOf);
  }

  @Test
  void likeAgreesWithRegularExpressions() {
    for (int round = 0; round < 1_500; round++) {
      String like = text(random.nextInt(7), "a", "b", "é", "😀", "%", "%", "_", "!%", "!!", "!_");
      Pattern regex =
          Pattern.compile(
              Pattern.compile("!(.)|[%_]")
                  .matcher(like)
                  .replaceAll(token ->
                      token.group(1) != null
                          ? token.group(1)
                          : token.group().equals("%") ? ".*" : "."));
      LikePattern pattern = new LikePattern(like, '!', new Cancellation());
      StringPool pool = new StringPool(MemoryAccount.unlimited());
      long[] expected = new long[40];
      for (int i = 0; i < expected.length; i++) {
        String text = text(random.nextInt(9), "a", "a", "b", "é", "😀", "%", "!", "_");
        pool.add(text);
        expected[i] = regex.matcher(text).matches() ? 1 : 0;
        assertEquals(
            expected[i] == 1,
            pattern.matches(pool.bytes(i), pool.start(i), pool.end(i)),
            text + " LIKE " + like);
      }
      if (pattern.searches()) {
        long[] flags = new long[expected.length - 3];
        pattern.matchConsecutive(pool.bytes(2), pool.offsets(), 2, flags.length, flags);
        assertThat(flags).as(like).isEqualTo(Arrays.copyOfRange(expected, 2, expected.length - 1));
      }
    }
  }

  @Test
  void likeDoesNotBacktrack() {
    byte[] text = Arrays.copyOf("a".repeat(5_000).getBytes(UTF_8), 5_000 + StringPool.PADDING);
    assertThat(
            new LikePattern("%a_".repeat(500) + "%b%", LikePattern.NO_ESCAPE, new Cancellation())
                .matches(text, 0, 5_000))
        .isFalse();
  }

  private interface Search {
    int indexOf(byte[] bytes, int from, int to, byte[] needle, Cancellation cancellation);
  }

  private void checkSearch(Search search) {
    for (int round = 0; round < 4_000; round++) {
      String text = text(random.nextInt(300), "a", "b", "`", "c");
      String needle = text(1 + random.nextInt(6), "a", "b", "`");
      int to = random.nextInt(text.length() + 1);
      int from = random.nextInt(to + 1);
      byte[] bytes = Arrays.copyOf(text.getBytes(UTF_8), text.length() + StringPool.PADDING);
      assertEquals(
          text.indexOf(needle, from, to),
          search.indexOf(bytes, from, to, needle.getBytes(UTF_8), new Cancellation()));
    }
  }

  private String text(int length, String... symbols) {
    return random
        .ints(length, 0, symbols.length)
        .mapToObj(i -> symbols[i])
        .collect(Collectors.joining());
  }

  private BigInteger signed(int bits) {
    BigInteger size = new BigInteger(bits, random);
    return random.nextBoolean() ? size : size.negate();
  }
}
