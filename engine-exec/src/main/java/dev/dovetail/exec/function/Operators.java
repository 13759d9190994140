package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.DATE;
import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.INTEGER;
import static dev.dovetail.core.type.SqlType.INTERVAL;
import static dev.dovetail.core.type.SqlType.TIME;
import static dev.dovetail.core.type.SqlType.TIMESTAMP;
import static dev.dovetail.exec.eval.IntervalArithmetic.negated;
import static dev.dovetail.exec.eval.IntervalArithmetic.scaled;
import static dev.dovetail.exec.eval.IntervalArithmetic.sum;

import dev.dovetail.core.expr.Arithmetic.Operator;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.kernel.LongArithmetic;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Negation, and arithmetic on dates, times, timestamps and intervals. */
final class Operators {

  private Operators() {}

  static void define(Library library) {
    library
        .function("-")
        .takes("number", NumberFunctions::oneNumber)
        .mayFail()
        .compiled(Operators::negate);
    library.function("+").takes("number", NumberFunctions::oneNumber).means(List::getFirst);

    library
        .function("+")
        .takes(DATE, BIGINT)
        .mayFail()
        .compiled(site -> onSlots(Operator.ADD, site));
    library
        .function("+")
        .takes(BIGINT, DATE)
        .returns(DATE)
        .mayFail()
        .compiled(site -> onSlots(Operator.ADD, site));
    library
        .function("-")
        .takes(DATE, BIGINT)
        .mayFail()
        .compiled(site -> onSlots(Operator.SUBTRACT, site));
    library
        .function("-")
        .takes(DATE, DATE)
        .returns(INTEGER)
        .mayFail()
        .compiled(site -> onSlots(Operator.SUBTRACT, site));

    library
        .function("+")
        .takes(TIMESTAMP, INTERVAL)
        .mayFail()
        .compiled(site -> shift(site.argument(0), site.argument(1), 1, site.fastPaths()));
    library
        .function("+")
        .takes(INTERVAL, TIMESTAMP)
        .returns(TIMESTAMP)
        .mayFail()
        .compiled(site -> shift(site.argument(1), site.argument(0), 1, site.fastPaths()));
    library
        .function("-")
        .takes(TIMESTAMP, INTERVAL)
        .mayFail()
        .compiled(site -> shift(site.argument(0), site.argument(1), -1, site.fastPaths()));
    library
        .function("-")
        .takes(TIMESTAMP, TIMESTAMP)
        .returns(INTERVAL)
        .mayFail()
        .rows(row -> span(Math.subtractExact(row.slot(0), row.slot(1))));

    library.function("-").takes(INTERVAL).mayFail().rows(row -> negated((Interval) row.value(0)));
    library
        .function("+")
        .takes(INTERVAL, INTERVAL)
        .mayFail()
        .rows(row -> sum((Interval) row.value(0), (Interval) row.value(1)));
    library
        .function("-")
        .takes(INTERVAL, INTERVAL)
        .mayFail()
        .rows(row -> sum((Interval) row.value(0), negated((Interval) row.value(1))));
    library
        .function("*")
        .takes(INTERVAL, DOUBLE)
        .mayFail()
        .rows(row -> scaled((Interval) row.value(0), row.floating(1), 1));
    library
        .function("*")
        .takes(DOUBLE, INTERVAL)
        .returns(INTERVAL)
        .mayFail()
        .rows(row -> scaled((Interval) row.value(1), row.floating(0), 1));
    library
        .function("/")
        .takes(INTERVAL, DOUBLE)
        .mayFail()
        .rows(row -> scaled((Interval) row.value(0), 1, row.floating(1)));
    defineOnTimesOfDay(library);
  }

  private static void defineOnTimesOfDay(Library library) {
    library
        .function("+")
        .takes(TIME, INTERVAL)
        .rows(row -> later(row.slot(0), (Interval) row.value(1), 1));
    library
        .function("+")
        .takes(INTERVAL, TIME)
        .returns(TIME)
        .rows(row -> later(row.slot(1), (Interval) row.value(0), 1));
    library
        .function("-")
        .takes(TIME, INTERVAL)
        .rows(row -> later(row.slot(0), (Interval) row.value(1), -1));
    library
        .function("-")
        .takes(TIME, TIME)
        .returns(INTERVAL)
        .rows(row -> new Interval(0, 0, row.slot(0) - row.slot(1)));
    for (String sign : List.of("+", "-")) {
      library
          .function(sign)
          .takes(TIMESTAMP, TIME)
          .means(arguments -> shiftByTime(library, sign, arguments));
    }
    library
        .function("+")
        .takes(TIME, TIMESTAMP)
        .means(arguments -> shiftByTime(library, "+", arguments.reversed()));
  }

  /** A time of day goes round the clock, so whole days and months leave it as it is. */
  private static LocalTime later(long time, Interval by, int sign) {
    return TimeOfDay.afterMidnight(time + sign * (by.micros() % Interval.MICROS_PER_DAY));
  }

  private static Expr shiftByTime(Library library, String sign, List<Expr> dayAndTime) {
    return library.call(sign, dayAndTime.getFirst(), Cast.to(dayAndTime.getLast(), INTERVAL));
  }

  private static CompiledExpr negate(VectorFunction.Site site) {
    if (site.type().isFloating()) {
      return site.argument(0)
          .map(
              site.type(),
              null,
              (bits, count, out) -> LongArithmetic.xor(bits, Long.MIN_VALUE, count, out));
    }
    return ExactArithmetic.compile(
        Operator.SUBTRACT,
        CompiledExpr.of(Literal.bigint(0)),
        site.argument(0),
        site.type(),
        site.fastPaths());
  }

  private static CompiledExpr onSlots(Operator operator, VectorFunction.Site site) {
    return ExactArithmetic.compile(
        operator, site.argument(0), site.argument(1), site.type(), site.fastPaths());
  }

  private static CompiledExpr shift(
      CompiledExpr time, CompiledExpr interval, int sign, boolean fastPaths) {
    if (fastPaths && interval.constantValue() instanceof Interval fixed && fixed.months() == 0) {
      CompiledExpr micros = CompiledExpr.of(Literal.bigint(fixed.totalMicros()));
      return ExactArithmetic.compile(
          sign > 0 ? Operator.ADD : Operator.SUBTRACT, time, micros, TIMESTAMP, true);
    }
    List<CompiledExpr> arguments = List.of(time, interval);
    return CompiledExpr.strict(
        TIMESTAMP,
        null,
        false,
        arguments,
        context ->
            new RowKernel(
                context,
                arguments,
                TIMESTAMP,
                row -> {
                  Interval by = (Interval) row.value(1);
                  return ((LocalDateTime) row.value(0))
                      .plusMonths((long) sign * by.months())
                      .plusDays((long) sign * by.days())
                      .plus(Math.multiplyExact(by.micros(), sign), ChronoUnit.MICROS);
                }));
  }

  private static Interval span(long micros) {
    return new Interval(
        0, (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY);
  }
}
