package dev.dovetail.exec.operator.window;

import dev.dovetail.core.catalog.ColumnStatistics;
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
      case LAG, LEAD -> arguments.getFirst().union(arguments.get(2)).withNullable(true);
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
      case LAG -> Navigation.shift(partitions, arguments, -1, call.column().type());
      case LEAD -> Navigation.shift(partitions, arguments, 1, call.column().type());
      case FIRST_VALUE ->
          Navigation.edge(partitions, partitions.frames(call.frame()), arguments.getFirst(), false);
      case LAST_VALUE ->
          Navigation.edge(partitions, partitions.frames(call.frame()), arguments.getFirst(), true);
      case NTH_VALUE ->
          Navigation.nth(
              partitions, partitions.frames(call.frame()), arguments.getFirst(), arguments.get(1));
      case AGGREGATE -> WindowAggregates.evaluate(call, partitions, arguments);
    };
  }
}
