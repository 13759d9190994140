package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.DateOrder;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileOptions;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides each column's type and spelling from the evidence of the whole file. A column that could
 * follow either convention follows the file's other columns, then what its delimiter implies. If
 * that leaves a value with two meanings, the column is an error to read.
 */
public final class TypeInference {
  /** More decimals than these are the digits of a measurement rather than of an amount. */
  private static final int MAX_DECIMAL_SCALE = 6;

  /** A double is printed with up to 17 digits, and up to four zeros before them. */
  private static final int MAX_DOUBLE_DIGITS = 21;

  private static final int MAX_DOUBLE_SIGNIFICANT_DIGITS = 17;

  /** A column, and how to read it. */
  public record Decision(FileColumn column, Spelling spelling) {}

  private final byte delimiter;
  private final @Nullable Character chosenMark;
  private final @Nullable DateOrder chosenOrder;
  private final @Nullable Boolean serialDates;

  /** What the columns that do show a convention agree on: 1 for comma or day first, -1, or 0. */
  private final int fileMark;

  private final int fileOrder;

  public TypeInference(List<ColumnEvidence> all, byte delimiter, FileOptions options) {
    this.delimiter = delimiter;
    this.chosenMark = options.character("decimal_separator");
    this.chosenOrder = options.dateOrder();
    this.serialDates = options.flag("serial_dates");
    if (chosenMark != null && chosenMark != '.' && chosenMark != ',') {
      throw FileOptions.invalid("decimal_separator", "must be '.' or ','");
    }
    List<ColumnEvidence> typed = all.stream().filter(column -> !column.isTextOrCodes()).toList();
    // Points that only group digits may be those of an address, and prove nothing.
    this.fileMark =
        agreement(
            typed.stream()
                .filter(
                    column -> markOf(column) < 0 || column.withComma.scale > 0 || delimiter == ';')
                .mapToInt(TypeInference::markOf));
    this.fileOrder = agreement(typed.stream().mapToInt(TypeInference::orderOf));
  }

  private static int markOf(ColumnEvidence column) {
    return Long.signum(column.withComma.count - column.withPoint.count);
  }

  private static int orderOf(ColumnEvidence column) {
    return Long.signum(column.dayFirst - column.monthFirst);
  }

  private static int agreement(IntStream votes) {
    return votes.distinct().sum();
  }

  /**
   * @param declared the type that the column must have, or null to infer it
   */
  public Decision decide(String name, ColumnEvidence evidence, @Nullable SqlType declared) {
    int mark =
        chosenMark != null
            ? (chosenMark == ',' ? 1 : -1)
            : markOf(evidence) != 0 ? markOf(evidence) : fileMark;
    ColumnEvidence.Doubt number = evidence.doubtfulNumber;
    // Programs write 1.234 under any delimiter; only spreadsheets that use semicolons mean 1234.
    boolean pointImplied =
        delimiter == ',' || (delimiter != ';' && number != null && evidence.withComma.scale == 0);
    mark = mark == 0 && pointImplied ? -1 : mark;
    int order = orderOf(evidence) != 0 ? orderOf(evidence) : fileOrder;
    DateOrder dateOrder =
        chosenOrder != null || order == 0 ? chosenOrder : order > 0 ? DateOrder.DMY : DateOrder.MDY;
    SqlType type =
        declared != null
            ? declared
            : typeOf(evidence, mark > 0 ? evidence.withComma : evidence.withPoint);
    boolean mayBeSerial =
        declared == null
            && type.isNumeric()
            && (serialDates != null || evidence.recentSerials == evidence.values)
            && CellText.namesDates(name);
    if (mayBeSerial && Boolean.TRUE.equals(serialDates)) {
      type = type.isInteger() ? SqlType.DATE : SqlType.TIMESTAMP;
    }
    SqlException problem = null;
    if (mayBeSerial && serialDates == null) {
      problem = problem(name, evidence.firstSerial, Spelling::ambiguousSerial);
    } else if (type.isNumeric() && mark == 0) {
      problem = problem(name, number, Spelling::ambiguousNumber);
    } else if ((type.equals(SqlType.DATE) || type.equals(SqlType.TIMESTAMP)) && dateOrder == null) {
      problem = problem(name, evidence.doubtfulDate, Spelling::ambiguousDate);
    }
    return new Decision(
        new FileColumn(name, type, problem),
        new Spelling(
            (byte) (mark > 0 ? ',' : '.'),
            mark != 0,
            dateOrder,
            chosenOrder != null,
            Boolean.TRUE.equals(serialDates)));
  }

  /** Whether a column's own values settle its type and spelling, whatever the others hold. */
  boolean standsAlone(ColumnEvidence column) {
    ColumnEvidence.Numbers numbers = markOf(column) > 0 ? column.withComma : column.withPoint;
    boolean numbersSettled =
        chosenMark != null
            || ((markOf(column) != 0 || column.doubtfulNumber == null)
                && !(numbers.oddlyGrouped && numbers.scale == 0));
    boolean datesSettled = orderOf(column) != 0 || column.doubtfulDate == null;
    return column.isTextOrCodes() || (numbersSettled && datesSettled);
  }

  private static @Nullable SqlException problem(
      String column, ColumnEvidence.@Nullable Doubt doubt, UnaryOperator<String> wording) {
    return doubt == null
        ? null
        : FileErrors.inColumn(
            ErrorCode.BAD_FILE, doubt.file(), doubt.line(), column, wording.apply(doubt.text()));
  }

  private SqlType typeOf(ColumnEvidence evidence, ColumnEvidence.Numbers numbers) {
    if (evidence.values == 0 || evidence.codes > 0) {
      return SqlType.VARCHAR;
    }
    if (evidence.booleans == evidence.values) {
      return SqlType.BOOLEAN;
    }
    if (Math.max(evidence.dayFirst, evidence.monthFirst) == evidence.values) {
      return evidence.hasTime ? SqlType.TIMESTAMP : SqlType.DATE;
    }
    boolean groupingExpected =
        delimiter == ';' || fileMark > 0 || chosenMark != null || numbers.scale > 0;
    if (numbers.count == 0
        || numbers.count + evidence.specialNumbers < evidence.values
        || (numbers.oddlyGrouped && !groupingExpected)) {
      return SqlType.VARCHAR;
    }
    if (numbers.codeLike && !numbers.scientific && numbers.scale == 0) {
      return SqlType.VARCHAR;
    }
    return numbers.floating || evidence.specialNumbers > 0 ? SqlType.DOUBLE : typeOfPlain(numbers);
  }

  /** An exact type, unless the digits are those of printed doubles. No digit is ever dropped. */
  private static SqlType typeOfPlain(ColumnEvidence.Numbers numbers) {
    int digits = numbers.integerDigits + numbers.scale;
    if (numbers.scale == 0 && !numbers.pastLong) {
      return SqlType.BIGINT;
    }
    int doubleDigits =
        numbers.scale > MAX_DOUBLE_SIGNIFICANT_DIGITS - 1
            ? MAX_DOUBLE_DIGITS
            : MAX_DOUBLE_SIGNIFICANT_DIGITS;
    // Printed doubles vary in length, so numbers of one scale that a double would round are not
    // such.
    boolean longDecimals = numbers.leastScale == numbers.scale && numbers.pastDouble;
    if (numbers.scale > MAX_DECIMAL_SCALE && numbers.mostDigits <= doubleDigits && !longDecimals) {
      return SqlType.DOUBLE;
    }
    if (digits > SqlType.MAX_PRECISION) {
      return SqlType.VARCHAR;
    }
    return SqlType.decimal(
        digits <= SqlType.LONG_PRECISION ? SqlType.LONG_PRECISION : SqlType.MAX_PRECISION,
        numbers.scale);
  }
}
