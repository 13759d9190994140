package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.DATE;
import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.INTERVAL;
import static dev.dovetail.core.type.SqlType.TIME;
import static dev.dovetail.core.type.SqlType.TIMESTAMP;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.Vector;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Functions that build, round and move points in time. */
final class TimeFunctions {
  private static final double BUCKET_COST = 10;

  /** PostgreSQL counts time from 2000, and rounds halves away from that. */
  private static final long MICROS_TO_2000 =
      LocalDate.of(2000, 1, 1).toEpochDay() * Interval.MICROS_PER_DAY;

  private TimeFunctions() {}

  static void define(Library library) {
    library
        .function("make_time")
        .takes(BIGINT, BIGINT, DOUBLE)
        .returns(TIME)
        .mayFail()
        .rows(TimeFunctions::makeTime);
    library
        .function("round_seconds")
        .takes(TIMESTAMP, BIGINT)
        .mayFail()
        .rows(row -> roundSeconds(row, MICROS_TO_2000));
    library
        .function("round_seconds")
        .takes(TIME, BIGINT)
        .mayFail()
        .rows(row -> roundSeconds(row, 0));
    for (SqlType type : List.of(TIMESTAMP, TIME)) {
      library.function("date_add").takes(type, INTERVAL).means(operator(library, "+"));
      library.function("date_subtract").takes(type, INTERVAL).means(operator(library, "-"));
    }
    library.function("date_add").takes(DATE, BIGINT).means(operator(library, "+"));
    defineBuckets(library);
    defineShorthands(library);
  }

  private static Function<List<Expr>, Expr> operator(Library library, String symbol) {
    return arguments -> library.call(symbol, arguments.getFirst(), arguments.getLast());
  }

  private static void defineBuckets(Library library) {
    library
        .function("date_bin")
        .takes(INTERVAL, TIMESTAMP, TIMESTAMP)
        .returns(TIMESTAMP)
        .mayFail()
        .cost(BUCKET_COST)
        .kernel((arguments, count, out) -> buckets(arguments, false, count, out));
    // The bucket of a DATE is a DATE.
    Predicate<List<Expr>> isOfDate = arguments -> arguments.get(1).type().equals(DATE);
    for (List<SqlType> rest : List.of(List.<SqlType>of(), List.of(TIMESTAMP), List.of(INTERVAL))) {
      SqlType[] types =
          Stream.concat(Stream.of(INTERVAL, TIMESTAMP), rest.stream()).toArray(SqlType[]::new);
      library
          .function("time_bucket")
          .takes(types)
          .when(isOfDate)
          .means(arguments ->
              Cast.to(library.call("time_bucket", arguments.toArray(Expr[]::new)), DATE));
    }
    library
        .function("time_bucket")
        .takes(INTERVAL, TIMESTAMP, TIMESTAMP)
        .optional(1)
        .returns(TIMESTAMP)
        .mayFail()
        .cost(BUCKET_COST)
        .kernel((arguments, count, out) -> buckets(arguments, true, count, out));
    library
        .function("time_bucket")
        .takes(INTERVAL, TIMESTAMP, INTERVAL)
        .means(arguments -> {
          Expr offset = arguments.getLast();
          Expr shifted = library.call("-", arguments.get(1), offset);
          return library.call(
              "+", library.call("time_bucket", arguments.getFirst(), shifted), offset);
        });
  }

  /**
   * DuckDB's names for parts of dates, for intervals of one unit and for milliseconds since 1970.
   */
  private static void defineShorthands(Library library) {
    for (String part :
        List.of("millennium", "century", "decade", "isoyear", "weekofyear", "weekday")) {
      library
          .function(part)
          .takes(TIMESTAMP)
          .means(arguments -> library.call("date_part", Literal.text(part), arguments.getFirst()));
    }
    for (String unit : List.of("years", "months", "weeks", "days", "hours", "minutes", "seconds")) {
      library
          .function("to_" + unit)
          .takes(unit.equals("seconds") ? DOUBLE : BIGINT)
          .means(arguments ->
              library.call(
                  "*",
                  new Literal(INTERVAL, ValueCast.convert("1 " + unit, VARCHAR, INTERVAL)),
                  arguments.getFirst()));
    }
    library.function("epoch_ms").takes(TIMESTAMP).returns(BIGINT).rows(row -> row.slot(0) / 1000);
    library
        .function("epoch_ms")
        .takes(BIGINT)
        .returns(TIMESTAMP)
        .mayFail()
        .rows(row -> Math.multiplyExact(row.slot(0), 1000));
  }

  /**
   * The start of the bucket in which each time lies, given a width and perhaps an origin. The
   * default origin is a Monday, or for months the first of January.
   */
  private static void buckets(Vector[] arguments, boolean allowsMonths, int count, Vector out) {
    Vector widths = arguments[0];
    for (int row = 0; row < count; row++) {
      if (out.isNull(row)) {
        continue;
      }
      long width = widths.values()[row];
      long months = widths.highAt(row) >> Integer.SIZE;
      if (width <= 0
          || (months != 0 && (!allowsMonths || width != months * 30 * Interval.MICROS_PER_DAY))) {
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT,
            "a bucket's width must be positive, and "
                + (allowsMonths
                    ? "not mix months with shorter units"
                    : "have no months; time_bucket takes those"));
      }
      long time = arguments[1].values()[row];
      long origin =
          arguments.length > 2
              ? arguments[2].values()[row]
              : MICROS_TO_2000 + 2 * Interval.MICROS_PER_DAY;
      try {
        out.values()[row] =
            months == 0
                ? Math.subtractExact(time, Math.floorMod(Math.subtractExact(time, origin), width))
                : bucketOfMonths(time, origin, months);
      } catch (ArithmeticException e) {
        throw ExactArithmetic.outOfRange(TIMESTAMP);
      }
    }
  }

  private static long bucketOfMonths(long time, long origin, long months) {
    LocalDate month = monthOf(time);
    long elapsed = monthOf(origin).until(month, ChronoUnit.MONTHS);
    return Math.multiplyExact(
        month.minusMonths(Math.floorMod(elapsed, months)).toEpochDay(), Interval.MICROS_PER_DAY);
  }

  private static LocalDate monthOf(long micros) {
    return LocalDate.ofEpochDay(Math.floorDiv(micros, Interval.MICROS_PER_DAY)).withDayOfMonth(1);
  }

  private static LocalTime makeTime(RowKernel.Row row) {
    long hour = row.slot(0);
    long minute = row.slot(1);
    double second = row.floating(2);
    if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || !(second >= 0 && second <= 60)) {
      throw ExactArithmetic.outOfRange(TIME);
    }
    return TimeOfDay.ofMicros((hour * 60 + minute) * 60_000_000 + (long) Math.rint(second * 1e6));
  }

  private static long roundSeconds(RowKernel.Row row, long origin) {
    if (row.slot(1) < 0) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "the digits of a second must not be negative");
    }
    long unit = Int128.powerOfTen((int) Math.max(0, TimeOfDay.SECOND_DIGITS - row.slot(1)));
    long units = LongArithmetic.divideRounding(Math.subtractExact(row.slot(0), origin), unit);
    return Math.addExact(Math.multiplyExact(units, unit), origin);
  }
}
