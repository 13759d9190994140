package dev.dovetail.exec.format.csv.parse;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads a number as people write it: {@code -1,234.5}, {@code 1.234,5}, {@code 1 234,5}, {@code
 * 1'234}, {@code (7.25)} or {@code 1e-3}. Thousands marks count only between groups of three
 * digits. One instance is reused for many values, and describes the last.
 */
public final class NumberSpelling {
  private static final int MAX_LENGTH = 1000;
  private static final int SHORTEST_PHONE_NUMBER = 7;
  private static final byte[] MINUS_SIGN = "\u2212".getBytes(StandardCharsets.UTF_8);
  private static final List<byte[]> SPACES =
      Stream.of("\u00A0", "\u202F", "\u2009", "\u2019")
          .map(mark -> mark.getBytes(StandardCharsets.UTF_8))
          .toList();

  /** The number with a point and no thousands marks, as Java reads it. */
  private final StringBuilder plain = new StringBuilder();

  private byte[] bytes = {};
  private int at;
  private int end;
  private int integerDigits;
  private int scale;
  private boolean exponent;
  private boolean bareExponent;
  private boolean codeLikeExponent;
  private boolean code;
  private byte thousandsMark;

  /** Whether the bytes are a number when {@code decimalMark} starts the fraction. */
  public boolean scan(byte[] source, int from, int to, byte decimalMark) {
    bytes = source;
    at = from;
    end = to;
    plain.setLength(0);
    if (to - from > MAX_LENGTH || from == to) {
      return false;
    }
    boolean bracketed = bytes[from] == '(' && bytes[to - 1] == ')';
    boolean accounting = bracketed || (bytes[to - 1] == '-' && bytes[from] != '-');
    at += bracketed ? 1 : 0;
    end -= accounting ? 1 : 0;
    boolean plus = !accounting && accept('+');
    if (accounting || (!plus && (accept('-') || accept(MINUS_SIGN)))) {
      plain.append('-');
    }
    boolean leadingZero = at < end && bytes[at] == '0';
    if (!scanIntegerPart(decimalMark == '.' ? (byte) ',' : (byte) '.')
        || (leadingZero && thousandsMark != 0)) {
      return false;
    }
    scale = 0;
    if (accept(decimalMark)) {
      plain.append('.');
      scale = copyDigits();
    }
    exponent = accept('e') || accept('E');
    bareExponent = exponent && at == from + integerDigits + 1 && at < end && bytes[at] >= '0';
    codeLikeExponent = bareExponent && (integerDigits > 1 || bytes[at - 1] == 'E');
    code =
        (leadingZero && integerDigits > 1)
            || (plus && scale == 0 && integerDigits >= SHORTEST_PHONE_NUMBER);
    // Without a fraction, (1) and 12- are more often labels than amounts.
    return integerDigits + scale > 0
        && (!exponent || scanExponent())
        && at == end
        && (!accounting || scale > 0);
  }

  private boolean scanIntegerPart(byte otherMark) {
    integerDigits = copyDigits();
    thousandsMark = 0;
    while (at < end && integerDigits > 0) {
      byte mark = bytes[at];
      if (!(accept(otherMark)
          || accept(' ')
          || accept('\'')
          || (mark < 0 && SPACES.stream().anyMatch(this::accept)))) {
        break;
      }
      if ((thousandsMark == 0 ? integerDigits > 3 : mark != thousandsMark) || copyDigits() != 3) {
        return false;
      }
      thousandsMark = mark;
      integerDigits += 3;
    }
    return true;
  }

  private boolean scanExponent() {
    plain.append(!accept('+') && accept('-') ? "e-" : "e");
    int digits = copyDigits();
    return digits >= 1 && digits <= 3;
  }

  private int copyDigits() {
    int start = at;
    while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
      plain.append((char) bytes[at++]);
    }
    return at - start;
  }

  private boolean accept(int character) {
    boolean found = at < end && bytes[at] == character;
    at += found ? 1 : 0;
    return found;
  }

  private boolean accept(byte[] character) {
    boolean found =
        Arrays.equals(
            bytes,
            at,
            Math.min(Math.max(at, end), at + character.length),
            character,
            0,
            character.length);
    at += found ? character.length : 0;
    return found;
  }

  public String plainText() {
    return plain.toString();
  }

  int integerDigits() {
    return integerDigits;
  }

  public int scale() {
    return scale;
  }

  boolean hasExponent() {
    return exponent;
  }

  /** Whether it is only digits around an E, with no sign or fraction to show it is a number. */
  boolean hasBareExponent() {
    return bareExponent;
  }

  /** As in 1E5 and 12e3. Programs write 1e5, 1.2E4 or 1E+05. */
  boolean hasCodeLikeExponent() {
    return codeLikeExponent;
  }

  /** Whether a number would lose something of it, as of the codes 01234 and +4930123456. */
  boolean looksLikeCode() {
    return code;
  }

  /** The first byte of the mark between thousands, or 0. */
  byte thousandsMark() {
    return thousandsMark;
  }
}
