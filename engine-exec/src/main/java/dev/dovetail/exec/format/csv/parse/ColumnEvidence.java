package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.type.DateOrder;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts, for one column, the values that each way of reading would accept. A type fits if its
 * count is all of them. Where two conventions both fit but disagree, as on 1,234 or 03/04/2026, it
 * keeps the first such value, for the message if nothing else in the file decides.
 */
public final class ColumnEvidence {
  private static final Set<String> SPECIAL_NUMBERS =
      Set.of("nan", "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity");

  /** A double keeps any number of so many digits. */
  private static final int SAFE_DOUBLE_DIGITS = 15;

  /** A value that can be read in two ways. {@code order} sorts the files. */
  record Doubt(int order, Path file, long line, String text) {
    static Doubt at(int order, FieldGrid grid, int row, int cell) {
      return new Doubt(order, grid.dialect().file(), grid.line(row), grid.text(cell));
    }

    static @Nullable Doubt earlier(@Nullable Doubt a, @Nullable Doubt b) {
      return a == null
              || (b != null && (b.order < a.order || (b.order == a.order && b.line < a.line)))
          ? b
          : a;
    }
  }

  /** The values that are numbers under one decimal mark. */
  static final class Numbers {
    long count;
    int integerDigits;
    int scale;
    int leastScale = Integer.MAX_VALUE;
    int mostDigits;
    boolean floating;

    /** Whether some are written as 12E3, which among whole numbers is more likely a code. */
    boolean codeLike;

    /** Whether some have an exponent as no code has, such as 1E+05 or 1.5e3. */
    boolean scientific;

    boolean pastLong;

    /** Whether a double would round one. It is looked for only while all have the same scale. */
    boolean pastDouble;

    /**
     * Whether points or plain spaces group digits, as they also do in addresses and phone numbers.
     */
    boolean oddlyGrouped;

    private void add(int digitsBefore, int digitsAfter) {
      count++;
      integerDigits = Math.max(integerDigits, digitsBefore);
      scale = Math.max(scale, digitsAfter);
      leastScale = Math.min(leastScale, digitsAfter);
      mostDigits = Math.max(mostDigits, digitsBefore + digitsAfter);
    }

    private void add(NumberSpelling number) {
      add(number.integerDigits(), number.scale());
      floating |= number.hasExponent();
      scientific |= number.hasExponent() && !number.hasBareExponent();
      codeLike |= number.hasCodeLikeExponent();
      oddlyGrouped |= number.thousandsMark() == '.' || number.thousandsMark() == ' ';
      pastLong |=
          number.integerDigits() > SqlType.LONG_PRECISION
              && !number.hasExponent()
              && new BigDecimal(number.plainText()).toBigInteger().bitLength() >= Long.SIZE;
    }

    private void merge(Numbers other) {
      count += other.count;
      integerDigits = Math.max(integerDigits, other.integerDigits);
      scale = Math.max(scale, other.scale);
      mostDigits = Math.max(mostDigits, other.mostDigits);
      leastScale = Math.min(leastScale, other.leastScale);
      floating |= other.floating;
      codeLike |= other.codeLike;
      scientific |= other.scientific;
      pastLong |= other.pastLong;
      pastDouble |= other.pastDouble;
      oddlyGrouped |= other.oddlyGrouped;
    }
  }

  final Numbers withPoint = new Numbers();
  final Numbers withComma = new Numbers();
  public long values;
  long booleans;
  long codes;
  long specialNumbers;
  long recentSerials;
  long dayFirst;
  long monthFirst;
  boolean hasTime;
  @Nullable Doubt doubtfulNumber;
  @Nullable Doubt doubtfulDate;
  @Nullable Doubt firstSerial;

  private final NumberSpelling number = new NumberSpelling();
  private final @Nullable DateOrder chosenOrder;

  public ColumnEvidence(@Nullable DateOrder chosenOrder) {
    this.chosenOrder = chosenOrder;
  }

  /** Whether a cell holds a number, a date or a truth value, and so is unlikely to be a name. */
  public static boolean looksTyped(String cell) {
    ColumnEvidence evidence = new ColumnEvidence(null);
    evidence.add(cell);
    return evidence.values > 0 && !evidence.isText() && evidence.specialNumbers == 0;
  }

  /** Whether this one value makes its column text. */
  public static boolean provesText(String cell) {
    ColumnEvidence evidence = new ColumnEvidence(null);
    evidence.add(cell);
    return evidence.isTextOrCodes();
  }

  public boolean mayBeTyped() {
    return values > 0 && !isTextOrCodes();
  }

  public boolean isTextOrCodes() {
    return codes > 0 || isText();
  }

  /** Whether some value rules out every other type. */
  public boolean isText() {
    return values
        > Math.max(
            Math.max(booleans, Math.max(dayFirst, monthFirst)),
            specialNumbers + Math.max(withPoint.count, withComma.count));
  }

  /**
   * Weighs one field of the grid's rows; with {@code untilText}, only until it proves to be text.
   */
  public void addAll(FieldGrid grid, int field, int fileOrder, boolean untilText) {
    if (untilText && isText()) {
      return;
    }
    for (int row = 0; row < grid.rowCount(); row++) {
      int cell = grid.cell(row, field);
      if (untilText && grid.isQuoted(cell) && grid.dialect().quotesMeanText()) {
        values++;
        return;
      }
      if (!grid.trimToValue(cell)) {
        continue;
      }
      if (recentSerials == values
          && !grid.dialect().exact()
          && SerialDates.isRecent(grid.bytes(), grid.start(cell), grid.end(cell))) {
        recentSerials++;
        firstSerial = firstSerial != null ? firstSerial : Doubt.at(fileOrder, grid, row, cell);
      }
      long numbers = withPoint.count;
      if (add(grid.bytes(), grid.start(cell), grid.end(cell))) {
        boolean isNumber = withPoint.count > numbers;
        if ((isNumber ? doubtfulNumber : doubtfulDate) == null) {
          Doubt doubt = Doubt.at(fileOrder, grid, row, cell);
          doubtfulNumber = isNumber ? doubt : doubtfulNumber;
          doubtfulDate = isNumber ? doubtfulDate : doubt;
        }
      }
      if (untilText && withPoint.count == numbers && isText()) {
        return;
      }
    }
  }

  public void add(String cell) {
    byte[] bytes = CellText.strip(cell).getBytes(StandardCharsets.UTF_8);
    if (bytes.length > 0) {
      add(bytes, 0, bytes.length);
    }
  }

  /** Returns whether the value has two readings that differ. */
  private boolean add(byte[] bytes, int from, int to) {
    values++;
    boolean plainTime = DateParser.plainMicros(bytes, from, to) != DateParser.NOT_PLAIN;
    if (plainTime || DateParser.plainDays(bytes, from, to) != DateParser.NOT_PLAIN) {
      dayFirst++;
      monthFirst++;
      hasTime |= plainTime;
      return false;
    }
    if (addPlainNumber(bytes, from, to)) {
      return false;
    }
    int pointScale = addNumber(bytes, from, to, (byte) '.', withPoint);
    int commaScale = addNumber(bytes, from, to, (byte) ',', withComma);
    if (pointScale >= 0 || commaScale >= 0) {
      return pointScale >= 0 && commaScale >= 0 && pointScale != commaScale;
    }
    String text = new String(bytes, from, to - from, StandardCharsets.UTF_8);
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      booleans++;
    } else if (SPECIAL_NUMBERS.contains(text.toLowerCase(Locale.ROOT))) {
      specialNumbers++;
    } else {
      return addDate(DateParser.matchAnySpelling(text));
    }
    return false;
  }

  /** A short cut for digits with at most a point, where that point cannot be a thousands mark. */
  private boolean addPlainNumber(byte[] bytes, int from, int to) {
    int first = bytes[from] == '-' ? from + 1 : from;
    int point = to;
    for (int at = first; at < to; at++) {
      if (bytes[at] == '.' && point == to) {
        point = at;
      } else if (bytes[at] < '0' || bytes[at] > '9') {
        return false;
      }
    }
    int digits = point - first;
    int scale = Math.max(0, to - point - 1);
    if (digits == 0
        || digits > SqlType.LONG_PRECISION
        || scale == 3
        || scale > SqlType.MAX_PRECISION
        || (digits > 1 && bytes[first] == '0')) {
      return false;
    }
    withPoint.add(digits, scale);
    if (scale > 0
        && digits + scale > SAFE_DOUBLE_DIGITS
        && withPoint.leastScale == withPoint.scale
        && !withPoint.pastDouble) {
      BigDecimal value = new BigDecimal(new String(bytes, from, to - from, StandardCharsets.UTF_8));
      withPoint.pastDouble = BigDecimal.valueOf(value.doubleValue()).compareTo(value) != 0;
    }
    if (point == to) {
      withComma.add(digits, 0);
    }
    return true;
  }

  /** Returns the number's scale, or -1 if it is none. */
  private int addNumber(byte[] bytes, int from, int to, byte decimalMark, Numbers tally) {
    if (!number.scan(bytes, from, to, decimalMark)) {
      return -1;
    }
    tally.add(number);
    // A code such as 12E999 is past the range of a double.
    codes +=
        number.looksLikeCode()
                || (number.hasExponent()
                    && Double.isInfinite(Double.parseDouble(number.plainText())))
            ? 1
            : 0;
    return number.scale();
  }

  private boolean addDate(@Nullable DateParser date) {
    if (date == null) {
      return false;
    }
    LocalDateTime dmy =
        date.read(Objects.requireNonNullElse(chosenOrder, DateOrder.DMY), chosenOrder != null);
    LocalDateTime mdy = chosenOrder != null ? dmy : date.read(DateOrder.MDY, false);
    dayFirst += dmy == null ? 0 : 1;
    monthFirst += mdy == null ? 0 : 1;
    hasTime |= date.hasTime();
    return dmy != null && mdy != null && !dmy.equals(mdy);
  }

  public void merge(ColumnEvidence other) {
    withPoint.merge(other.withPoint);
    withComma.merge(other.withComma);
    values += other.values;
    booleans += other.booleans;
    codes += other.codes;
    specialNumbers += other.specialNumbers;
    recentSerials += other.recentSerials;
    firstSerial = Doubt.earlier(firstSerial, other.firstSerial);
    dayFirst += other.dayFirst;
    monthFirst += other.monthFirst;
    hasTime |= other.hasTime;
    doubtfulNumber = Doubt.earlier(doubtfulNumber, other.doubtfulNumber);
    doubtfulDate = Doubt.earlier(doubtfulDate, other.doubtfulDate);
  }
}
