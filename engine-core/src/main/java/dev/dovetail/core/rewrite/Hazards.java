package dev.dovetail.core.rewrite;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.expr.FailureAnalysis;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells which expressions of a plan can raise an error, given the ranges of the stored columns. By
 * types alone {@code quantity + 1} can overflow; the statistics show that it does not, which frees
 * it to move.
 */
public final class Hazards {
  private static final BigDecimal MOST_ROWS = BigDecimal.TEN.pow(15);

  private final Plan root;
  private final Map<Column, BigDecimal> magnitudes = new HashMap<>();
  private final Set<Column> neverZero = new HashSet<>();
  private final FailureAnalysis analysis =
      new FailureAnalysis(magnitudes::get, neverZero::contains);
  private boolean surveyed;

  public Hazards(Plan root) {
    this.root = root;
  }

  public boolean canFail(Expr expr) {
    if (!surveyed) {
      if (!ExprCost.canFail(expr)) {
        return false;
      }
      PlanWalk.forEach(root, this::survey);
      surveyed = true;
    }
    return analysis.canFail(expr);
  }

  public boolean anyCanFail(List<Expr> exprs) {
    for (Expr expr : exprs) {
      if (canFail(expr)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether the expression may be evaluated more often, and on other rows, than where it stands.
   */
  public boolean isHarmless(Expr expr) {
    return !expr.isVolatile() && !canFail(expr);
  }

  private void survey(Plan node) {
    switch (node) {
      case Scan scan ->
          scan.output().forEach(column -> surveyStored(column, scan.statisticsOf(column).range()));
      case Project project ->
          project.assignments().forEach(each -> derive(each.column(), each.value()));
      case SharedScan scan -> {
        for (int i = 0; i < scan.output().size(); i++) {
          derive(scan.output().get(i), scan.sources().get(i));
        }
      }
      case UnionAll union -> {
        for (List<Column> supplied : union.inputColumns()) {
          for (int i = 0; i < supplied.size(); i++) {
            if (supplied.get(i).type().isExact()) {
              magnitudes.merge(
                  union.output().get(i), analysis.magnitude(supplied.get(i)), BigDecimal::max);
            }
          }
        }
      }
      case Aggregate aggregate -> aggregate.calls().forEach(this::surveyCall);
      default -> {}
    }
  }

  private void surveyStored(Column column, ColumnStatistics.@Nullable Range range) {
    if (range != null && (column.type().isExact() || column.type().equals(SqlType.DATE))) {
      int scale = column.type().scale();
      magnitudes.put(
          column,
          BigDecimal.valueOf(range.min(), scale)
              .abs()
              .max(BigDecimal.valueOf(range.max(), scale).abs()));
      if (range.min() > 0 || range.max() < 0) {
        neverZero.add(column);
      }
    }
  }

  private void surveyCall(AggregateCall call) {
    if (call.function().isCount()) {
      magnitudes.put(call.column(), MOST_ROWS);
    } else if (call.column().type().isExact()) {
      if (call.function().has(AggregateFunction.Property.ADDS)) {
        magnitudes.put(
            call.column(), analysis.magnitude(call.arguments().getFirst()).multiply(MOST_ROWS));
      } else if (call.function().has(AggregateFunction.Property.PICKS)) {
        magnitudes.put(call.column(), analysis.magnitude(call.arguments().getFirst()));
      }
    }
  }

  private void derive(Column column, Expr value) {
    if (column.type().isExact()) {
      magnitudes.put(column, analysis.magnitude(value));
    }
  }
}
