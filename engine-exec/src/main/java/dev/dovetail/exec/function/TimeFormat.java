package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.exec.eval.Kernel;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.kernel.Utf8;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.temporal.IsoFields;

/** The kernel of strftime: writes timestamps by a format, in English, straight into UTF-8 bytes. */
final class TimeFormat implements Kernel {
  private static final long MICROS_PER_SECOND = 1_000_000;

  /** No field is longer. */
  private static final int FIELD_BYTES = 16;

  private final int timeArgument;
  private final int formatArgument;

  /** The time being written. Its date is worked out again only when its day changes. */
  private LocalDate date = LocalDate.EPOCH;

  private long day;
  private int secondOfDay;
  private int microOfSecond;

  /** The shortest unit of time that the last text shows, in microseconds. */
  private long finestUnit;

  /** The page being written, and the position in it. */
  private byte[] page = {};

  private int end;

  TimeFormat(int timeArgument, int formatArgument) {
    this.timeArgument = timeArgument;
    this.formatArgument = formatArgument;
  }

  @Override
  public void apply(Vector[] arguments, int count, Vector out) {
    StringPool target = out.resetStrings();
    StringPool formats = arguments[formatArgument].strings();
    long[] times = arguments[timeArgument].values();
    // Neighbouring rows of a log mostly give the same text, and then share it.
    int lastFormat = -1;
    long lastTime = 0;
    int lastText = 0;
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      int format = (int) arguments[formatArgument].values()[i];
      if (format != lastFormat || times[i] < lastTime || times[i] >= lastTime + finestUnit) {
        setTime(times[i]);
        finestUnit = Interval.MICROS_PER_DAY;
        lastText = write(formats.bytes(format), formats.start(format), formats.end(format), target);
        lastFormat = format;
        lastTime = times[i] - Math.floorMod(times[i], finestUnit);
      }
      out.values()[i] = lastText;
    }
  }

  private void setTime(long micros) {
    long newDay = Math.floorDiv(micros, Interval.MICROS_PER_DAY);
    if (newDay != day) {
      day = newDay;
      date = LocalDate.ofEpochDay(day);
    }
    long microOfDay = Math.floorMod(micros, Interval.MICROS_PER_DAY);
    secondOfDay = (int) (microOfDay / MICROS_PER_SECOND);
    microOfSecond = (int) (microOfDay % MICROS_PER_SECOND);
  }

  /** Adds the formatted time to the pool, and returns its code. */
  private int write(byte[] format, int from, int to, StringPool target) {
    long mostBytes = (long) FIELD_BYTES * (to - from) / 2 + 1;
    RowKernel.checkTextSize((double) target.byteCount() + mostBytes);
    target.ensureRoom(1, mostBytes);
    page = target.lastPage();
    end = target.byteCount();
    int position = from;
    while (position < to) {
      if (format[position] != '%') {
        page[end++] = format[position++];
        continue;
      }
      boolean unpadded = position + 1 < to && format[position + 1] == '-';
      int letter = position + (unpadded ? 2 : 1);
      if (letter >= to || !field(format[letter], unpadded ? 0 : 1)) {
        int length = Utf8.forward(format, letter, to, 1) - position;
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT,
            "strftime does not know "
                + new String(format, position, length, StandardCharsets.UTF_8));
      }
      position = letter + 1;
    }
    return target.commit(end - target.byteCount());
  }

  /** Returns false for an unknown letter. Numbers take {@code padding} times their usual width. */
  private boolean field(int letter, int padding) {
    finestUnit = Math.min(finestUnit, unitOf(letter));
    int hour = secondOfDay / 3600;
    switch (letter) {
      case 'Y' -> number(date.getYear(), date.getYear() < 0 ? 0 : 4 * padding);
      case 'y' -> number(Math.floorMod(date.getYear(), 100), 2 * padding);
      case 'G' -> number(date.get(IsoFields.WEEK_BASED_YEAR), 0);
      case 'm' -> number(date.getMonthValue(), 2 * padding);
      case 'd' -> number(date.getDayOfMonth(), 2 * padding);
      case 'j' -> number(date.getDayOfYear(), 3 * padding);
      case 'V' -> number(date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2 * padding);
      case 'u' -> number(date.getDayOfWeek().getValue(), 0);
      case 'w' -> number(date.getDayOfWeek().getValue() % 7, 0);
      case 'H' -> number(hour, 2 * padding);
      case 'I' -> number((hour + 11) % 12 + 1, 2 * padding);
      case 'M' -> number(secondOfDay / 60 % 60, 2 * padding);
      case 'S' -> number(secondOfDay % 60, 2 * padding);
      case 'g' -> number(microOfSecond / 1000, 3);
      case 'f' -> number(microOfSecond, 6);
      case 'p' -> {
        page[end++] = (byte) (hour < 12 ? 'A' : 'P');
        page[end++] = 'M';
      }
      case 'A', 'a' -> name(date.getDayOfWeek().name(), letter == 'a');
      case 'B', 'b' -> name(date.getMonth().name(), letter == 'b');
      case 'F' -> fields("Ymd", '-');
      case 'T' -> fields("HMS", ':');
      case '%' -> page[end++] = '%';
      default -> {
        return false;
      }
    }
    return true;
  }

  private static long unitOf(int letter) {
    return switch (letter) {
      case 'H', 'I', 'p' -> 3600 * MICROS_PER_SECOND;
      case 'M' -> 60 * MICROS_PER_SECOND;
      case 'S' -> MICROS_PER_SECOND;
      case 'g', 'f' -> 1;
      default -> Interval.MICROS_PER_DAY;
    };
  }

  private void fields(String letters, char separator) {
    for (int i = 0; i < letters.length(); i++) {
      if (i > 0) {
        page[end++] = (byte) separator;
      }
      field(letters.charAt(i), 1);
    }
  }

  private void number(int value, int width) {
    if (value < 0) {
      page[end++] = '-';
    }
    int rest = Math.abs(value);
    int digits = 1;
    for (int limit = 10; limit <= rest; limit *= 10) {
      digits++;
    }
    int start = end;
    end += Math.max(digits, width);
    for (int at = end - 1; at >= start; at--) {
      page[at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
  }

  private void name(String upperCase, boolean abbreviated) {
    page[end++] = (byte) upperCase.charAt(0);
    for (int i = 1; i < (abbreviated ? 3 : upperCase.length()); i++) {
      page[end++] = (byte) Character.toLowerCase(upperCase.charAt(i));
    }
  }
}
