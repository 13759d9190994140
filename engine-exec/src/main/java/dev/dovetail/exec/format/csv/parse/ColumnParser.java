package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.DateOrder;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.text.PlainNumbers;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Converts one field of a grid's rows to a vector, on one thread. Plainly written numbers and dates
 * are read straight from the bytes. Any other spelling goes the general way, through a string.
 */
public final class ColumnParser {
  private static final long NOT_PLAIN = PlainNumbers.NOT_PLAIN;

  private static final String TOTALS_HINT =
      "; if this is a row of totals, the option SKIP_FOOTER 1 drops it";

  private final TableSchema.Field column;
  private final SqlType type;
  private final Spelling spelling;
  private final int field;
  private final long min;
  private final long max;
  private final NumberSpelling number = new NumberSpelling();
  private final Vector out = new Vector();

  public ColumnParser(TableSchema.Field column, Spelling spelling, int field) {
    this.column = column;
    this.type = column.type();
    this.spelling = spelling;
    this.field = field;
    ColumnStatistics.Range range = ColumnShape.of(type).range();
    this.min = Math.max(NOT_PLAIN + 1, range == null ? Long.MIN_VALUE : range.min());
    this.max = range == null ? Long.MAX_VALUE : range.max();
  }

  /** The result of the last {@link #parse}. */
  public Vector vector() {
    return out;
  }

  /** Parses all rows. One with a bad value is an error, or under IGNORE_ERRORS is noted as such. */
  public static void parseAll(List<ColumnParser> parsers, FieldGrid grid) {
    try {
      parsers.forEach(parser -> parser.parse(grid, 0, grid.rowCount()));
    } catch (SqlException e) {
      // Row by row, the first bad value to be met is the first in the file.
      for (int row = 0; row < grid.rowCount(); row++) {
        parseRow(parsers, grid, row);
      }
      if (grid.dialect().rejects() == null) {
        throw e;
      }
    }
  }

  private static void parseRow(List<ColumnParser> parsers, FieldGrid grid, int row) {
    try {
      parsers.forEach(parser -> parser.parse(grid, row, row + 1));
    } catch (SqlException e) {
      Rejects rejects = grid.dialect().rejects();
      // A value with two readings is not bad. It waits for the option that settles it.
      if (rejects == null || e.code() == ErrorCode.BAD_FILE) {
        throw e;
      }
      rejects.add(grid.line(row), e);
    }
  }

  /** Parses the rows from {@code from} up to {@code to}, each into the slot of its own number. */
  public void parse(FieldGrid grid, int from, int to) {
    long[] values = out.reset(grid.rowCount());
    if (type.isText()) {
      parseText(grid, from, to, values);
      return;
    }
    boolean nullMayLookPlain = !grid.dialect().nullText().isEmpty();
    for (int row = from; row < to; row++) {
      int cell = grid.cell(row, field);
      long value =
          nullMayLookPlain && grid.isNullText(cell)
              ? NOT_PLAIN
              : plainValue(grid.bytes(), grid.start(cell), grid.end(cell));
      if (value < min || value > max || out.high() != null) {
        parseAnySpelling(grid, row, cell);
      } else {
        values[row] = value;
      }
    }
  }

  private void parseText(FieldGrid grid, int from, int to, long[] codes) {
    StringPool pool = out.resetStrings();
    boolean trim = grid.dialect().trim();
    for (int row = from; row < to; row++) {
      int cell = grid.cell(row, field);
      if (trim && !grid.isQuoted(cell)) {
        grid.trim(cell);
      }
      if (grid.isNullText(cell)) {
        setNull(grid, row);
      } else {
        codes[row] = pool.add(grid.bytes(), grid.start(cell), grid.end(cell) - grid.start(cell));
      }
    }
  }

  private long plainValue(byte[] bytes, int from, int to) {
    if (from == to) {
      return NOT_PLAIN;
    }
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT, DECIMAL ->
          PlainNumbers.unscaled(bytes, from, to, spelling.decimalMark(), type.scale());
      case DATE -> DateParser.plainDays(bytes, from, to);
      case TIMESTAMP -> DateParser.plainMicros(bytes, from, to);
      case DOUBLE -> PlainNumbers.doubleBits(bytes, from, to, spelling.decimalMark());
      case NULL, BOOLEAN, REAL, VARCHAR, TIME, INTERVAL -> NOT_PLAIN;
    };
  }

  private void parseAnySpelling(FieldGrid grid, int row, int cell) {
    if (!grid.trimToValue(cell)) {
      setNull(grid, row);
      return;
    }
    try {
      Object value = boxedValue(grid, cell);
      long low = Boxing.low(value);
      long high = Boxing.high(value);
      out.values()[row] = low;
      if (out.high() != null || high != low >> 63) {
        out.writableHigh(grid.rowCount())[row] = high;
      }
    } catch (SqlException e) {
      String problem =
          switch (e.code()) {
            case BAD_FILE -> e.getMessage();
            case OUT_OF_RANGE -> FileErrors.quote(grid.text(cell)) + " is out of range for " + type;
            default ->
                FileErrors.quote(grid.text(cell)) + " is not a valid " + type + hint(grid, row);
          };
      throw FileErrors.inColumn(
          e.code(), grid.dialect().file(), grid.line(row), column.name(), problem);
    }
  }

  private String hint(FieldGrid grid, int row) {
    int cell = grid.cell(row, field);
    if (grid.dialect().header() == null && grid.line(row) == grid.dialect().skipLines() + 1) {
      return "; if this line is a header, add the option HEADER";
    }
    if (CellText.isTotal(grid.row(row).firstFilled())) {
      return TOTALS_HINT;
    }
    if (isPointInTime() && SerialDates.isRecent(grid.bytes(), grid.start(cell), grid.end(cell))) {
      return "; if it counts days as a spreadsheet does, add the option SERIAL_DATES";
    }
    if (CellText.meansMissing(grid.text(cell))) {
      return "; if it stands for NULL, add the option NULL " + FileErrors.quote(grid.text(cell));
    }
    return type.isNumeric()
            && spelling.decimalMark() == '.'
            && number.scan(grid.bytes(), grid.start(cell), grid.end(cell), (byte) ',')
            && number.scale() > 0
        ? "; for decimal commas, add the option DECIMAL_SEPARATOR ','"
        : "";
  }

  private Object boxedValue(FieldGrid grid, int cell) {
    String text = grid.text(cell);
    if (type.isNumeric()) {
      return numberValue(
          text,
          number.scan(grid.bytes(), grid.start(cell), grid.end(cell), spelling.decimalMark()));
    }
    if (isPointInTime()) {
      DateParser date =
          DateParser.matchAnySpelling(
              text.length() == 8
                  ? text.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3")
                  : text);
      LocalDateTime time = date == null ? serialDate(grid, cell) : pointInTime(date, text);
      if (time != null) {
        return type.equals(SqlType.DATE) ? time.toLocalDate() : time;
      }
    }
    return ValueCast.convert(text, SqlType.VARCHAR, type);
  }

  private boolean isPointInTime() {
    return type.equals(SqlType.DATE) || type.equals(SqlType.TIMESTAMP);
  }

  private @Nullable LocalDateTime serialDate(FieldGrid grid, int cell) {
    return spelling.serialDates()
            && number.scan(grid.bytes(), grid.start(cell), grid.end(cell), spelling.decimalMark())
        ? SerialDates.read(new BigDecimal(number.plainText()))
        : null;
  }

  private Object numberValue(String text, boolean scanned) {
    if (!scanned) {
      // What is left for a cast to accept is NaN and its like, never a number with the other mark.
      if (text.contains(".") && spelling.decimalMark() != '.') {
        throw new SqlException(ErrorCode.INVALID_TEXT, text);
      }
      return ValueCast.convert(text, SqlType.VARCHAR, type);
    }
    if (!spelling.markKnown()
        && number.thousandsMark() == ','
        && number.scale() == 0
        && number.integerDigits() <= 6) {
      throw new SqlException(ErrorCode.BAD_FILE, Spelling.ambiguousNumber(text));
    }
    if (type.equals(SqlType.DOUBLE)
        && !number.hasExponent()
        && number.integerDigits() < Double.MAX_EXPONENT / 4) {
      return Double.parseDouble(number.plainText());
    }
    if (type.isFloating()) {
      return ValueCast.convert(number.plainText(), SqlType.VARCHAR, type);
    }
    BigDecimal value = new BigDecimal(number.plainText());
    if (type.isInteger() && value.stripTrailingZeros().scale() > 0) {
      throw new SqlException(ErrorCode.INVALID_TEXT, text);
    }
    return ValueCast.toExact(value, type);
  }

  private @Nullable LocalDateTime pointInTime(DateParser date, String text) {
    DateOrder order = spelling.dateOrder();
    if (order != null) {
      return date.read(order, spelling.orderChosen());
    }
    // The order is unknown, and one value must not settle it for itself alone.
    LocalDateTime dayFirst = date.read(DateOrder.DMY, false);
    if (!Objects.equals(dayFirst, date.read(DateOrder.MDY, false))) {
      throw new SqlException(
          ErrorCode.BAD_FILE,
          "the column does not show whether day or month comes first in %s; add the option DATEFORMAT 'DMY' or DATEFORMAT 'MDY'"
              .formatted(FileErrors.quote(text)));
    }
    return dayFirst;
  }

  private void setNull(FieldGrid grid, int row) {
    if (column.notNull()) {
      throw FileErrors.inColumn(
          ErrorCode.NOT_NULL_VIOLATION,
          grid.dialect().file(),
          grid.line(row),
          column.name(),
          "the value is missing, but the column is NOT NULL"
              + (CellText.isTotal(grid.row(row).firstFilled()) ? TOTALS_HINT : ""));
    }
    out.values()[row] = 0;
    out.writableNulls(grid.rowCount())[row] = true;
  }
}
