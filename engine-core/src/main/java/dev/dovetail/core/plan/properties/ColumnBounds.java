package dev.dovetail.core.plan.properties;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Bounds;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.FailureAnalysis;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Bounds each column by following it down to the statistics of the tables. */
final class ColumnBounds {
  private static final Bounds ROW_COUNT = Bounds.of(0, 1_000_000_000_000_000L);

  private final Function<Column, @Nullable Plan> definerOf;
  private final Map<Column, Bounds> known = new HashMap<>();
  private final FailureAnalysis analysis = new FailureAnalysis(this::of);

  /** The function finds the node at which a column comes into being. */
  ColumnBounds(Function<Column, @Nullable Plan> definerOf) {
    this.definerOf = definerOf;
  }

  /** The analysis that knows these bounds. */
  FailureAnalysis analysis() {
    return analysis;
  }

  private @Nullable Bounds of(Column column) {
    Bounds bounds = known.get(column);
    if (bounds == null && definerOf.apply(column) instanceof Plan definer) {
      bounds = Objects.requireNonNullElse(derive(column, definer), Bounds.of(column.type()));
      known.put(column, bounds);
    }
    return bounds;
  }

  private @Nullable Bounds derive(Column column, Plan definer) {
    int index = definer.output().indexOf(column);
    return switch (definer) {
      case Scan scan ->
          scan.statisticsOf(column).range() instanceof Range range ? Bounds.of(range) : null;
      case Project project -> analysis.boundsOf(project.assignments().get(index).value());
      case SharedScan scan -> analysis.boundsOf(scan.sources().get(index));
      case Values values -> ofAny(values.rows(), index);
      case UnionAll union -> ofAny(union.inputColumns(), index);
      case Aggregate aggregate -> ofCall(aggregate.calls().get(index - aggregate.keys().size()));
      case Window window ->
          switch (window.calls().get(index - window.input().output().size()).kind()) {
            case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> ROW_COUNT;
            default -> null;
          };
      case RecursiveUnion _, Series _ -> null;
      case Filter _, Join _, DependentJoin _, Sort _, Limit _, With _ -> null;
    };
  }

  private @Nullable Bounds ofAny(List<? extends List<? extends Expr>> rows, int index) {
    return rows.stream()
        .map(row -> analysis.boundsOf(row.get(index)))
        .reduce(Bounds::union)
        .orElse(null);
  }

  private @Nullable Bounds ofCall(AggregateCall call) {
    if (call.function().isCount()) {
      return ROW_COUNT;
    }
    if (call.function().has(AggregateFunction.Property.ADDS)) {
      return analysis
          .boundsOf(call.arguments().getFirst())
          .apply(Arithmetic.Operator.MULTIPLY, ROW_COUNT);
    }
    return call.function().has(AggregateFunction.Property.PICKS)
        ? analysis.boundsOf(call.arguments().getFirst())
        : null;
  }
}
