package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.NullRejection;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Stops an outer join from making rows that are thrown away above it. Under {@code WHERE r.x > 0}
 * no padded row survives, so a left join is an inner join; under {@code WHERE r.key IS NULL} only
 * the padded rows do, so it is an anti join.
 */
public final class SimplifyOuterJoins {
  private final RewriteContext context;

  private SimplifyOuterJoins(RewriteContext context) {
    this.context = context;
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.contains(plan, node -> node instanceof Join join && join.kind().padsRight())
        ? new SimplifyOuterJoins(context).rewrite(plan, List.of())
        : plan;
  }

  /** Rows of the plan that fail any of the {@code required} conditions do not affect the result. */
  private Plan rewrite(Plan plan, List<Expr> required) {
    return switch (plan) {
      case Filter filter ->
          toAntiJoin(
              filter.mapInputs(
                  input -> rewrite(input, Conditions.concat(required, filter.conditions()))));
      case Project project -> {
        Map<Column, Expr> renames = Projections.values(project);
        renames.values().removeIf(value -> !(value instanceof Column));
        yield project.mapInputs(input -> rewrite(input, Conditions.substitute(required, renames)));
      }
      // Of an aggregate's input only the keys can be mentioned above, and they reject whole groups.
      case Sort _, Aggregate _ -> plan.mapInputs(input -> rewrite(input, required));
      case With with ->
          with.mapInputs(input -> rewrite(input, input == with.body() ? required : List.of()));
      case Join join -> join(strengthen(join, required), required);
      default -> plan.mapInputs(input -> rewrite(input, List.of()));
    };
  }

  private static Join strengthen(Join join, List<Expr> required) {
    if (join.kind() != JoinKind.LEFT && join.kind() != JoinKind.FULL) {
      return join;
    }
    boolean padsRight = !NullRejection.anyIsStrict(required, new HashSet<>(join.right().output()));
    boolean padsLeft =
        join.kind() == JoinKind.FULL
            && !NullRejection.anyIsStrict(required, new HashSet<>(join.left().output()));
    if (padsLeft) {
      return padsRight
          ? join
          : new Join(JoinKind.LEFT, join.right(), join.left(), join.conditions());
    }
    JoinKind kind = padsRight ? JoinKind.LEFT : JoinKind.INNER;
    return kind == join.kind()
        ? join
        : new Join(kind, join.left(), join.right(), join.conditions());
  }

  private Plan join(Join join, List<Expr> required) {
    List<Expr> all = Conditions.concat(required, join.conditions());
    List<Expr> ofLeft =
        switch (join.kind()) {
          case INNER, SEMI -> all;
          case LEFT, SINGLE, ANTI, MARK -> required;
          case FULL -> List.of();
        };
    List<Expr> ofRight =
        switch (join.kind()) {
          case INNER -> all;
          case SEMI, LEFT, SINGLE, ANTI, MARK -> join.conditions();
          case FULL -> List.of();
        };
    return join.mapInputs(input -> rewrite(input, input == join.left() ? ofLeft : ofRight));
  }

  private Plan toAntiJoin(Plan node) {
    if (!(node instanceof Filter filter
        && filter.input() instanceof Join join
        && join.kind() == JoinKind.LEFT)) {
      return node;
    }
    List<Column> right = join.right().output();
    Join matches = new Join(JoinKind.INNER, join.left(), join.right(), join.conditions());
    for (Expr condition : filter.conditions()) {
      if (condition instanceof Is is
          && is.test() == Is.Test.NULL
          && is.operand() instanceof Column column
          && right.contains(column)
          && context.properties().isNeverNull(matches, column)) {
        List<Expr> others = new ArrayList<>(filter.conditions());
        others.remove(condition);
        // The right columns become constant NULLs, so the right input needs new ids for its own.
        PlanCopier copier = new PlanCopier(context.ids());
        Plan copy = copier.copy(join.right());
        List<Expr> conditions =
            Conditions.substitute(
                join.conditions(),
                Projections.pair(right, NodeExpressions.mapAll(right, copier::copyOf)));
        return Filter.of(
            Projections.padWithNulls(new Join(JoinKind.ANTI, join.left(), copy, conditions), right),
            others);
      }
    }
    return node;
  }
}
