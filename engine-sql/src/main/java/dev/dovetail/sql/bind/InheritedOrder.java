package dev.dovetail.sql.bind;

import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import java.util.ArrayList;
import java.util.List;

/**
 * Spells out an order that a clause would only inherit from its input. In {@code SELECT
 * string_agg(name, '-') FROM (SELECT ... ORDER BY pos)} the aggregate sees sorted rows, as in
 * PostgreSQL. But threads aggregate their rows apart, so the aggregate is given {@code ORDER BY
 * pos} of its own. Window functions and LIMIT need that only where a subquery becomes a join, which
 * keeps no order.
 */
final class InheritedOrder {
  private static final WindowFrame.Bound FIRST_ROW =
      new WindowFrame.Bound(WindowFrame.Edge.UNBOUNDED_PRECEDING, 0, null);
  private static final WindowFrame.Bound LAST_ROW =
      new WindowFrame.Bound(WindowFrame.Edge.UNBOUNDED_FOLLOWING, 0, null);

  private InheritedOrder() {}

  /**
   * The order of the plan's rows, if decorrelation could lose it.
   *
   * @param grouped whether the order matters only within groups of rows
   */
  static List<SortKey> of(Plan plan, boolean grouped, Environment environment) {
    SharedPlans shared = environment.context().sharedPlans();
    return availableIn(plan, orderOf(plan, grouped, environment.outer() != null, shared));
  }

  /** The order of the plan's rows, whether or not decorrelation could lose it. */
  static List<SortKey> always(Plan plan, boolean grouped, SharedPlans shared) {
    return availableIn(plan, orderOf(plan, grouped, true, shared));
  }

  private static List<SortKey> availableIn(Plan plan, List<SortKey> order) {
    return order.isEmpty()
        ? order
        : order.stream().distinct().takeWhile(key -> plan.output().contains(key.column())).toList();
  }

  /** Gives the order to the calls of a window that has none. */
  static Plan applyTo(Window window, List<SortKey> order) {
    if (order.isEmpty() || !window.order().isEmpty()) {
      return window;
    }
    // Without ORDER BY all rows are peers, and for ranks, RANGE and EXCLUDE they must stay so.
    List<WindowCall> ranks = new ArrayList<>();
    List<WindowCall> others = new ArrayList<>();
    for (WindowCall call : window.calls()) {
      WindowFrame written = call.frame();
      if (written.exclusion() == WindowFrame.Exclusion.GROUP
          || written.exclusion() == WindowFrame.Exclusion.TIES) {
        ranks.add(call);
        continue;
      }
      WindowFrame frame =
          written.unit() == WindowFrame.Unit.RANGE
              ? new WindowFrame(
                  WindowFrame.Unit.ROWS,
                  FIRST_ROW,
                  LAST_ROW,
                  written.exclusion(),
                  written.ignoresNulls())
              : written;
      switch (call.kind()) {
        case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> ranks.add(call);
        default ->
            others.add(
                new WindowCall(
                    call.column(), call.kind(), call.aggregate(), call.arguments(), frame));
      }
    }
    Plan ranked =
        ranks.isEmpty()
            ? window.input()
            : new Window(window.input(), window.partition(), List.of(), ranks);
    return others.isEmpty() ? ranked : new Window(ranked, window.partition(), order, others);
  }

  private static List<SortKey> orderOf(
      Plan plan, boolean grouped, boolean atRisk, SharedPlans shared) {
    return switch (plan) {
      case Sort sort -> atRisk ? sort.keys() : List.of();
      case Project _, Filter _, Limit _ ->
          orderOf(plan.inputs().getFirst(), grouped, atRisk, shared);
      case Window window when window.partition().isEmpty() && window.order().isEmpty() ->
          orderOf(window.input(), grouped, atRisk, shared);
      case SharedScan scan -> atRisk ? shared.orderOf(scan) : List.of();
      case DependentJoin(Join join) -> {
        // A LATERAL subquery orders the rows of one left row, which a group is likely to be.
        boolean lateral = join.kind() == JoinKind.INNER || join.kind() == JoinKind.LEFT;
        List<SortKey> order = new ArrayList<>(orderOf(join.left(), grouped, true, shared));
        if (lateral && (grouped || !order.isEmpty())) {
          order.addAll(orderOf(join.right(), grouped, true, shared));
        }
        yield order;
      }
      default -> List.of();
    };
  }
}
