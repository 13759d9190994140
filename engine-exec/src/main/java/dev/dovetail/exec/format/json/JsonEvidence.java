package dev.dovetail.exec.format.json;

import dev.dovetail.core.type.DateOrder;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.Guess;
import dev.dovetail.exec.vector.Boxing;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** What the values of one key have been, and so which type fits all of them. */
final class JsonEvidence {
  private static final int BOOLEAN = 1;
  private static final int INTEGER = 2;
  private static final int FRACTION = 4;

  /** Has an exponent, or is NaN or infinite. */
  private static final int FLOATING = 8;

  /** NaN or an infinity in quotes, as COPY TO writes it. */
  private static final int QUOTED_FLOATING = 16;

  private static final int DATE = 32;
  private static final int TIMESTAMP = 64;
  private static final int TEXT = 128;
  private static final int NESTED = 256;

  private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");
  private static final int DATE_LENGTH = 10;

  /** A double keeps any number of so many characters. */
  private static final int SAFE_DOUBLE_LENGTH = 15;

  /** No program prints a double with more digits. */
  private static final int MAX_DOUBLE_DIGITS = 17;

  private int kinds;
  private int integerDigits;
  private int scale;
  private boolean pastLong;
  private boolean pastDouble;

  /** Adds a well-formed value. */
  void add(byte[] bytes, int from, int to) {
    kinds |=
        switch (bytes[from]) {
          case 'n' -> 0;
          case 't', 'f' -> BOOLEAN;
          case '"' -> (kinds & TEXT) != 0 ? TEXT : kindOfString(bytes, from + 1, to - 1);
          case '{', '[' -> NESTED;
          default -> addNumber(bytes, from, to);
        };
  }

  private int addNumber(byte[] bytes, int from, int to) {
    int point = to;
    for (int at = from; at < to; at++) {
      if (bytes[at] > '9') {
        return FLOATING;
      }
      point = bytes[at] == '.' ? at : point;
    }
    integerDigits = Math.max(integerDigits, point - from - (bytes[from] == '-' ? 1 : 0));
    scale = Math.max(scale, to - point - 1);
    if (to - from > SAFE_DOUBLE_LENGTH) {
      BigDecimal value = new BigDecimal(text(bytes, from, to));
      pastLong |= point == to && value.unscaledValue().bitLength() >= Long.SIZE;
      pastDouble |= value.precision() > (point == to ? SAFE_DOUBLE_LENGTH : MAX_DOUBLE_DIGITS);
    }
    return point == to ? INTEGER : FRACTION;
  }

  private static int kindOfString(byte[] bytes, int from, int to) {
    if (to - from < DATE_LENGTH) {
      return NON_FINITE.contains(text(bytes, from, to)) ? QUOTED_FLOATING : TEXT;
    }
    return micros(bytes, from, to) == DateParser.NOT_PLAIN
        ? TEXT
        : to - from == DATE_LENGTH ? DATE : TIMESTAMP;
  }

  /** An ISO date or timestamp as microseconds in UTC, or else {@link DateParser#NOT_PLAIN}. */
  static long micros(byte[] bytes, int from, int to) {
    long days = DateParser.plainDays(bytes, from, from + DATE_LENGTH);
    if (days == DateParser.NOT_PLAIN) {
      return days;
    }
    long micros =
        to - from == DATE_LENGTH
            ? TimeUnit.DAYS.toMicros(days)
            : DateParser.plainMicros(bytes, from, bytes[to - 1] == 'Z' ? to - 1 : to);
    if (micros != DateParser.NOT_PLAIN) {
      return micros;
    }
    DateParser date = DateParser.matchAnySpelling(text(bytes, from, to));
    LocalDateTime time = date == null ? null : date.read(DateOrder.YMD, true);
    return time == null ? DateParser.NOT_PLAIN : Boxing.low(time);
  }

  static String text(byte[] bytes, int from, int to) {
    return new String(bytes, from, to - from, StandardCharsets.UTF_8);
  }

  JsonEvidence merge(JsonEvidence other) {
    kinds |= other.kinds;
    integerDigits = Math.max(integerDigits, other.integerDigits);
    scale = Math.max(scale, other.scale);
    pastLong |= other.pastLong;
    pastDouble |= other.pastDouble;
    return this;
  }

  /** Merges evidence that a scan has found after a guess, and fails if it changes the column. */
  synchronized void mergeIfAgreeing(JsonEvidence other) {
    JsonEvidence both = new JsonEvidence().merge(this).merge(other);
    if (!both.type().equals(type()) || both.isNested() != isNested()) {
      throw Guess.failed();
    }
    merge(other);
  }

  /** Whether the column is JSON text, in which strings keep their quotes. */
  boolean isNested() {
    return (kinds & NESTED) != 0;
  }

  SqlType type() {
    if (kinds == BOOLEAN) {
      return SqlType.BOOLEAN;
    }
    if (isOnly(DATE | TIMESTAMP)) {
      return kinds == DATE ? SqlType.DATE : SqlType.TIMESTAMP;
    }
    if (kinds == INTEGER && !pastLong) {
      return SqlType.BIGINT;
    }
    if (isOnly(INTEGER | FRACTION) && pastDouble) {
      return integerDigits + scale <= SqlType.MAX_PRECISION
          ? SqlType.decimal(SqlType.MAX_PRECISION, scale)
          : SqlType.VARCHAR;
    }
    return isOnly(INTEGER | FRACTION | FLOATING | QUOTED_FLOATING) && kinds != QUOTED_FLOATING
        ? SqlType.DOUBLE
        : SqlType.VARCHAR;
  }

  private boolean isOnly(int allowed) {
    return kinds != 0 && (kinds & ~allowed) == 0;
  }
}
