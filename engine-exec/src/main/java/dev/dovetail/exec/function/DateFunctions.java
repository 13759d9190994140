package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.DATE;
import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.INTERVAL;
import static dev.dovetail.core.type.SqlType.TIME;
import static dev.dovetail.core.type.SqlType.TIMESTAMP;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.Casts;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.kernel.CivilDates;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Functions of dates, timestamps and intervals. A part or unit is named by a constant. */
final class DateFunctions {
  private static final double PART_COST = 5;
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final List<String> PARTS_THAT_ARE_FUNCTIONS =
      List.of(
          "year",
          "quarter",
          "month",
          "week",
          "day",
          "dayofmonth",
          "dayofweek",
          "isodow",
          "dayofyear",
          "hour",
          "minute",
          "second",
          "epoch");

  private DateFunctions() {}

  static void define(Library library) {
    for (SqlType type : List.of(DATE, TIMESTAMP, INTERVAL, TIME)) {
      library
          .function("date_part", "datepart")
          .takes(VARCHAR, type)
          .returns(arguments -> checkedPart(arguments).type())
          .cost(PART_COST)
          .compiled(site -> extract(partOf(site), site.argument(1), site.fastPaths()));
    }
    for (String name : PARTS_THAT_ARE_FUNCTIONS) {
      for (SqlType type : List.of(DATE, TIMESTAMP, INTERVAL, TIME)) {
        library
            .function(name)
            .takes(type)
            .means(
                arguments -> library.call("date_part", Literal.text(name), arguments.getFirst()));
      }
    }
    library
        .function("date_trunc", "datetrunc")
        .takes(VARCHAR, TIMESTAMP)
        .returns(arguments -> withUnit(arguments, TIMESTAMP))
        .mayOverflow()
        .cost(30)
        .compiled(DateFunctions::truncate);
    for (SqlType type : List.of(TIMESTAMP, TIME)) {
      library
          .function("date_diff", "datediff")
          .takes(VARCHAR, type, type)
          .returns(arguments -> withUnit(arguments, BIGINT))
          .mayOverflow()
          .cost(30)
          .compiled(site -> {
            DatePart unit = partOf(site);
            return byRows(
                site.arguments(), BIGINT, row -> unit.difference(time(row, 1), time(row, 2)));
          });
    }
    library
        .function("make_date")
        .takes(BIGINT, BIGINT, BIGINT)
        .returns(DATE)
        .mayFail()
        .rows(DateFunctions::makeDate);
    library
        .function("make_timestamp")
        .takes(BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE)
        .returns(TIMESTAMP)
        .mayFail()
        .rows(DateFunctions::makeTimestamp);
    library
        .function("to_timestamp")
        .takes(DOUBLE)
        .returns(TIMESTAMP)
        .mayFail()
        .rows(row -> EPOCH.plus(micros(row.floating(0)), ChronoUnit.MICROS));
    FormatFunctions.defineToTimestamp(library);
    library
        .function("last_day")
        .takes(TIMESTAMP)
        .returns(DATE)
        .rows(row -> time(row, 0).toLocalDate().with(TemporalAdjusters.lastDayOfMonth()));
    library
        .function("dayname")
        .takes(TIMESTAMP)
        .returns(VARCHAR)
        .cost(30)
        .compiled(site -> formatted(site, "%A"));
    library
        .function("monthname")
        .takes(TIMESTAMP)
        .returns(VARCHAR)
        .cost(30)
        .compiled(site -> formatted(site, "%B"));
    library
        .function("strftime")
        .takes(TIMESTAMP, VARCHAR)
        .returns(VARCHAR)
        .mayFail()
        .cost(30)
        .kernels(_ -> new TimeFormat(0, 1));
    library
        .function("strftime")
        .takes(VARCHAR, TIMESTAMP)
        .returns(VARCHAR)
        .mayFail()
        .cost(30)
        .kernels(_ -> new TimeFormat(1, 0));
    defineConversions(library);
  }

  private static void defineConversions(Library library) {
    library.function("date").takes(DATE).means(List::getFirst);
    library
        .function("date")
        .takes(TIMESTAMP)
        .means(arguments -> Cast.to(arguments.getFirst(), DATE));
    library.function("date").takes(VARCHAR).means(arguments -> Cast.to(arguments.getFirst(), DATE));
    library
        .function("strptime")
        .takes(VARCHAR, VARCHAR)
        .returns(TIMESTAMP)
        .mayFail()
        .rows(row -> TimeParser.parse(row.text(0), row.text(1)));
    library
        .function("age")
        .takes(TIMESTAMP, TIMESTAMP)
        .returns(INTERVAL)
        .mayFail()
        .rows(row -> age(time(row, 0), time(row, 1)));
  }

  /**
   * Subtracts field by field. A borrowed month is as long as the earlier time's, as in PostgreSQL.
   */
  private static Interval age(LocalDateTime later, LocalDateTime earlier) {
    if (later.isBefore(earlier)) {
      Interval reversed = age(earlier, later);
      return new Interval(-reversed.months(), -reversed.days(), -reversed.micros());
    }
    int months =
        12 * (later.getYear() - earlier.getYear())
            + later.getMonthValue()
            - earlier.getMonthValue();
    int days = later.getDayOfMonth() - earlier.getDayOfMonth();
    long micros = ChronoUnit.MICROS.between(earlier.toLocalTime(), later.toLocalTime());
    if (micros < 0) {
      micros += TimeUnit.DAYS.toMicros(1);
      days--;
    }
    if (days < 0) {
      days += earlier.toLocalDate().lengthOfMonth();
      months--;
    }
    return new Interval(months, days, micros);
  }

  /** Tries the part on a sample value, so that a wrong one is refused before the query runs. */
  private static DatePart checkedPart(List<Expr> arguments) {
    DatePart part = namedPart(arguments);
    if (arguments.get(1).type().equals(INTERVAL)) {
      part.of(new Interval(0, 0, 0));
    }
    if (arguments.get(1).type().equals(TIME) && !part.isOfClock()) {
      throw new SqlException(ErrorCode.INVALID_ARGUMENT, "a time of day has no " + part);
    }
    return part;
  }

  private static SqlType withUnit(List<Expr> arguments, SqlType result) {
    checkedPart(arguments).truncate(EPOCH);
    return result;
  }

  private static DatePart namedPart(List<Expr> arguments) {
    if (arguments.getFirst() instanceof Literal(_, String name)) {
      return DatePart.named(name);
    }
    throw new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "the part of a date must be named by a constant, such as 'year'");
  }

  private static DatePart partOf(VectorFunction.Site site) {
    return DatePart.named((String) Objects.requireNonNull(site.argument(0).constantValue()));
  }

  private static CompiledExpr formatted(VectorFunction.Site site, String format) {
    List<CompiledExpr> arguments = List.of(site.argument(0), CompiledExpr.of(Literal.text(format)));
    return CompiledExpr.strict(VARCHAR, null, false, arguments, _ -> new TimeFormat(0, 1));
  }

  /** A unit of fixed length needs no calendar, if no time is so early that it could overflow. */
  private static CompiledExpr truncate(VectorFunction.Site site) {
    DatePart unit = partOf(site);
    long length = unit.fixedMicros();
    Range times = site.argument(1).range();
    if (!site.fastPaths()
        || length == 0
        || times == null
        || times.min() < Long.MIN_VALUE + length) {
      return byRows(site.arguments(), TIMESTAMP, row -> unit.truncate(time(row, 1)));
    }
    Range starts = new Range(times.min() - Math.floorMod(times.min(), length), times.max());
    return site.argument(1)
        .map(
            TIMESTAMP,
            starts,
            (micros, count, out) -> {
              for (int i = 0; i < count; i++) {
                out[i] = micros[i] - Math.floorMod(micros[i], length);
              }
            });
  }

  private static CompiledExpr extract(DatePart part, CompiledExpr source, boolean fastPaths) {
    if (source.type().equals(INTERVAL)) {
      return byRows(List.of(source), part.type(), row -> part.of((Interval) row.value(0)));
    }
    if (source.type().equals(TIME)) {
      return byRows(List.of(source), part.type(), row -> part.of(new Interval(0, 0, row.slot(0))));
    }
    if (fastPaths
        && source.type().equals(TIMESTAMP)
        && (part == DatePart.HOUR || part == DatePart.MINUTE)) {
      long length = part.fixedMicros();
      long cycle = (part == DatePart.HOUR ? DatePart.DAY : DatePart.HOUR).fixedMicros();
      return source.map(
          BIGINT,
          rangeOf(part),
          (micros, count, out) -> {
            for (int i = 0; i < count; i++) {
              out[i] = Math.floorMod(micros[i], cycle) / length;
            }
          });
    }
    CompiledExpr fromDays =
        fastPaths ? extractFromDays(part, Casts.compile(source, DATE, false, true)) : null;
    if (fromDays != null) {
      return fromDays;
    }
    List<CompiledExpr> arguments = List.of(source);
    return CompiledExpr.strict(
        part.type(),
        rangeOf(part),
        false,
        arguments,
        context -> new RowKernel(context, arguments, part.type(), row -> part.of(time(row, 0))));
  }

  private static @Nullable CompiledExpr extractFromDays(DatePart part, CompiledExpr date) {
    return switch (part) {
      case YEAR -> {
        Range days =
            Objects.requireNonNullElse(
                date.range(), new Range(Integer.MIN_VALUE, Integer.MAX_VALUE));
        Range years =
            new Range(
                DatePart.skippingZero(CivilDates.year(days.min())),
                DatePart.skippingZero(CivilDates.year(days.max())));
        yield date.map(
            BIGINT, years, years.min() > 0 ? CivilDates::years : DateFunctions::yearsOfEitherEra);
      }
      case MONTH -> date.map(BIGINT, rangeOf(part), CivilDates::months);
      case DAY -> date.map(BIGINT, rangeOf(part), CivilDates::daysOfMonth);
      default -> null;
    };
  }

  private static void yearsOfEitherEra(long[] days, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = DatePart.skippingZero(CivilDates.year(days[i]));
    }
  }

  private static @Nullable Range rangeOf(DatePart part) {
    return switch (part) {
      case QUARTER -> new Range(1, 4);
      case MONTH -> new Range(1, 12);
      case WEEK -> new Range(1, 53);
      case DAY -> new Range(1, 31);
      case DOW, ISODOW -> new Range(0, 7);
      case DOY -> new Range(1, 366);
      case HOUR, MINUTE -> new Range(0, 59);
      default -> null;
    };
  }

  private static LocalDate makeDate(RowKernel.Row row) {
    long year = row.slot(0);
    try {
      if (year != 0) {
        return LocalDate.of(
            Math.toIntExact(year < 0 ? year + 1 : year),
            Math.toIntExact(row.slot(1)),
            Math.toIntExact(row.slot(2)));
      }
    } catch (DateTimeException e) {
      throw noSuchDate(row);
    }
    throw noSuchDate(row);
  }

  private static SqlException noSuchDate(RowKernel.Row row) {
    return new SqlException(
        ErrorCode.OUT_OF_RANGE,
        "there is no date with year "
            + row.slot(0)
            + ", month "
            + row.slot(1)
            + " and day "
            + row.slot(2));
  }

  private static LocalDateTime makeTimestamp(RowKernel.Row row) {
    double seconds = row.floating(5);
    if (seconds < 0 || seconds > 60) {
      throw ExactArithmetic.outOfRange(TIMESTAMP);
    }
    return makeDate(row)
        .atTime(Math.toIntExact(row.slot(3)), Math.toIntExact(row.slot(4)))
        .plus(micros(seconds), ChronoUnit.MICROS);
  }

  private static long micros(double seconds) {
    return (Long) ValueCast.convert(seconds * 1e6, DOUBLE, BIGINT);
  }

  private static LocalDateTime time(RowKernel.Row row, int argument) {
    Object value = row.value(argument);
    return switch (value) {
      case LocalDate date -> date.atStartOfDay();
      case LocalTime _ -> EPOCH.plus(row.slot(argument), ChronoUnit.MICROS);
      default -> (LocalDateTime) value;
    };
  }

  private static CompiledExpr byRows(
      List<CompiledExpr> arguments, SqlType type, RowKernel.Body body) {
    return CompiledExpr.strict(
        type, null, false, arguments, context -> new RowKernel(context, arguments, type, body));
  }
}
