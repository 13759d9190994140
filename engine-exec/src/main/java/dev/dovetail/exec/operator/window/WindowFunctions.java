package dev.dovetail.exec.operator.window;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.Aggregates;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/** Sends each call to the code that evaluates it. */
final class WindowFunctions {
  private static final ColumnStatistics.Range POSITIONS =
      new ColumnStatistics.Range(1, MemoryAccount.MAX_ARRAY_LENGTH);

  private WindowFunctions() {}

  static ColumnShape shape(WindowCall call, Layout input) {
    SqlType type = call.column().type();
    List<ColumnShape> arguments = call.arguments().stream().map(input::shapeOf).toList();
    return switch (call.kind()) {
      case ROW_NUMBER, RANK, DENSE_RANK -> new ColumnShape(type, false, POSITIONS, null);
      case PERCENT_RANK, CUME_DIST -> ColumnShape.of(type).withNullable(false);
      case NTILE -> new ColumnShape(type, arguments.getFirst().nullable(), POSITIONS, null);
      case LAG, LEAD ->
          arguments
              .getFirst()
              .union(arguments.get(arguments.size() > 2 ? 2 : 0))
              .withNullable(true);
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> arguments.getFirst().withNullable(true);
      case AGGREGATE ->
          Aggregates.resultShape(
              new AggregateCall(
                  call.column(),
                  Objects.requireNonNull(call.aggregate()),
                  List.copyOf(call.arguments())),
              input,
              MemoryAccount.MAX_ARRAY_LENGTH,
              true);
    };
  }

  static Vector evaluate(WindowCall call, Partitions partitions) {
    List<Vector> arguments = call.arguments().stream().map(partitions::column).toList();
    return switch (call.kind()) {
      case ROW_NUMBER -> Ranking.rowNumber(partitions);
      case RANK -> Ranking.rank(partitions);
      case DENSE_RANK -> Ranking.denseRank(partitions);
      case PERCENT_RANK -> Ranking.percentRank(partitions);
      case CUME_DIST -> Ranking.cumulativeDistribution(partitions);
      case NTILE -> Ranking.ntile(partitions, arguments.getFirst());
      case LAG -> Navigation.shift(partitions, call, arguments, -1);
      case LEAD -> Navigation.shift(partitions, call, arguments, 1);
      case FIRST_VALUE -> nth(call, partitions, _ -> 1);
      case LAST_VALUE -> nth(call, partitions, _ -> -1);
      case NTH_VALUE -> nth(call, partitions, row -> position(arguments.get(1), row));
      case AGGREGATE -> WindowAggregates.evaluate(call, partitions, arguments);
    };
  }

  private static Vector nth(WindowCall call, Partitions partitions, IntToLongFunction position) {
    return Navigation.nth(
        partitions,
        partitions.frames(call.frame()),
        partitions.column(call.arguments().getFirst()),
        call.frame().ignoresNulls(),
        position);
  }

  /** No frame has a row at a position that is NULL. */
  private static long position(Vector positions, int row) {
    long nth = positions.isNull(row) ? Long.MAX_VALUE : positions.values()[row];
    if (nth <= 0) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "nth_value counts from 1, not from " + nth);
    }
    return nth;
  }
}
