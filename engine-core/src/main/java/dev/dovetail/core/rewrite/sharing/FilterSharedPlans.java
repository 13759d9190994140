package dev.dovetail.core.rewrite.sharing;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.rewrite.expression.FactorDisjunctions;
import dev.dovetail.core.rewrite.expression.SimplifyExpressions;
import dev.dovetail.core.rewrite.filter.DeriveFilters;
import dev.dovetail.core.rewrite.filter.PushFilters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a shared definition from computing rows that none of its readers wants, by pushing the OR
 * of their filters into it. Each reader still applies its own.
 */
public final class FilterSharedPlans {
  private final PlanProperties properties;
  private final DeriveFilters derivation;
  private final PushFilters pushdown;

  /** For each definition, what each reader met so far asks of its rows. */
  private final Map<Integer, List<Expr>> wanted = new HashMap<>();

  private FilterSharedPlans(Plan plan, RewriteContext context) {
    properties = context.properties();
    derivation = new DeriveFilters(plan, properties);
    pushdown = new PushFilters(properties, context.cancellation());
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    return new FilterSharedPlans(plan, context).rewrite(plan);
  }

  private Plan rewrite(Plan plan) {
    return switch (plan) {
      case With with -> with(with);
      case SharedScan scan -> noteReader(plan, scan, List.of());
      case Filter filter when filter.input() instanceof SharedScan scan ->
          noteReader(plan, scan, filter.conditions());
      default -> plan.mapInputs(this::rewrite);
    };
  }

  private Plan noteReader(Plan reader, SharedScan scan, List<Expr> conditions) {
    Expr filter = And.of(conditions.stream().filter(properties::isMovable).toList());
    wanted
        .computeIfAbsent(scan.id(), _ -> new ArrayList<>())
        .add(filter.substitute(Projections.pair(scan.output(), scan.sources())));
    return reader;
  }

  private Plan with(With with) {
    Plan body = rewrite(with.body());
    Expr any = SimplifyExpressions.simplify(Or.of(wanted.getOrDefault(with.id(), List.of())));
    List<Expr> conditions =
        derivation.withImplied(And.termsOf(FactorDisjunctions.factor(any, properties)));
    Plan definition =
        rewrite(
            conditions.isEmpty()
                ? with.definition()
                : pushdown.push(with.definition(), conditions));
    return body == with.body() && definition == with.definition()
        ? with
        : with.withInputs(List.of(definition, body));
  }
}
