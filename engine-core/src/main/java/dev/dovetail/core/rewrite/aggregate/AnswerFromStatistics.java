package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Bounds;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes MIN and MAX of a whole table from its {@link Table#extremes extremes}, and any {@code
 * count(*)} beside them from its number of rows, so that it is not scanned.
 */
public final class AnswerFromStatistics {
  private AnswerFromStatistics() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Aggregate aggregate
                    && aggregate.keys().isEmpty()
                    && aggregate.input() instanceof Scan scan
                    && aggregate.calls().stream().anyMatch(AnswerFromStatistics::isExtreme)
                ? answer(aggregate, scan)
                : node);
  }

  private static boolean isExtreme(AggregateCall call) {
    return call.function().has(AggregateFunction.Property.EXTREME);
  }

  private static Plan answer(Aggregate aggregate, Scan scan) {
    List<Expr> row = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      Literal value = call.filter().equals(Literal.TRUE) ? valueOf(call, scan) : null;
      if (value == null) {
        return aggregate;
      }
      row.add(value);
    }
    return new Values(aggregate.output(), List.of(row));
  }

  private static @Nullable Literal valueOf(AggregateCall call, Scan scan) {
    if (call.function() == AggregateFunction.COUNT_ROWS) {
      return Literal.bigint(scan.table().rowCount());
    }
    if (!isExtreme(call)
        || !(call.arguments().getFirst() instanceof Column column)
        || !scan.output().contains(column)
        || !Bounds.exist(column.type())) {
      return null;
    }
    ColumnStatistics.Range extremes = scan.table().extremes(scan.ordinalOf(column));
    if (extremes == null) {
      return null;
    }
    long value = call.function().name().equals("min") ? extremes.min() : extremes.max();
    SqlType type = column.type();
    return new Literal(
        type,
        switch (type.kind()) {
          case DECIMAL -> BigDecimal.valueOf(value, type.scale());
          case DATE -> LocalDate.ofEpochDay(value);
          case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay().plus(value, ChronoUnit.MICROS);
          case TIME -> TimeOfDay.ofMicros(value);
          default -> value;
        });
  }
}
