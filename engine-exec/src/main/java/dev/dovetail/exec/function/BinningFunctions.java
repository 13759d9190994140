package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.INTEGER;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.ValueCast;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.Stream;

/** WIDTH_BUCKET, which finds a number's bar in a histogram whose bars are equally wide. */
final class BinningFunctions {
  private BinningFunctions() {}

  static void define(Library library) {
    // Decimals are divided exactly, so that 0.3 starts the fourth of ten bars from 0 to 1.
    library
        .function("width_bucket")
        .takes(
            "number, number, number, INTEGER",
            arguments ->
                Stream.concat(arguments.stream().limit(3).map(Expr::type), Stream.of(INTEGER))
                    .toList())
        .when(arguments ->
            arguments.size() == 4
                && arguments.stream().allMatch(argument -> argument.type().isExact())
                && arguments.stream().anyMatch(argument -> argument.type().scale() > 0))
        .returns(INTEGER)
        .mayFail()
        .rows(BinningFunctions::ofDecimals);
    library
        .function("width_bucket")
        .takes(DOUBLE, DOUBLE, DOUBLE, INTEGER)
        .returns(INTEGER)
        .mayFail()
        .rows(BinningFunctions::ofDoubles);
  }

  private static long ofDecimals(RowKernel.Row row) {
    BigDecimal start = ValueCast.decimalOf(row.value(1));
    BigDecimal range = ValueCast.decimalOf(row.value(2)).subtract(start);
    BigDecimal bars = BigDecimal.valueOf(bars(row, range.signum() != 0));
    BigDecimal before =
        ValueCast.decimalOf(row.value(0))
            .subtract(start)
            .multiply(bars)
            .divide(range, 0, RoundingMode.FLOOR);
    return Math.toIntExact(before.min(bars).max(BigDecimal.ONE.negate()).longValue() + 1);
  }

  private static long ofDoubles(RowKernel.Row row) {
    double value = row.floating(0);
    double start = row.floating(1);
    double end = row.floating(2);
    long bars = bars(row, start != end && Double.isFinite(end - start) && !Double.isNaN(value));
    if (start < end ? value < start : value > start) {
      return 0;
    }
    if (start < end ? value >= end : value <= end) {
      return Math.toIntExact(bars + 1);
    }
    // Multiplying first keeps whole numbers exact, but can overflow.
    double before = bars * (value - start) / (end - start);
    before = Double.isFinite(before) ? before : (value - start) / (end - start) * bars;
    return Math.min(bars, (long) before + 1);
  }

  private static long bars(RowKernel.Row row, boolean numbersAreValid) {
    if (row.slot(3) <= 0 || !numbersAreValid) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "width_bucket needs a number, two different finite bounds and a count above 0");
    }
    return row.slot(3);
  }
}
