package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.OuterColumns;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each subquery by ordinary joins, so that it runs once and not once per outer row. The
 * innermost go first, and each takes the first of three ways that fits:
 *
 * <ol>
 *   <li>A subquery that reads no outer column is already an ordinary join.
 *   <li>{@link ConditionLifting} moves the conditions that read outer columns up into the join.
 *   <li>{@link DomainJoin} handles every other case, at the price of one more join.
 * </ol>
 *
 * <p>The method is that of Neumann and Kemper, "Unnesting Arbitrary Queries" (BTW 2015). The second
 * way gives the plans that they reach by substituting equal columns for the domain.
 *
 * <p>A subquery must raise no error on behalf of a row that never asks for it. The join's leading
 * conditions on the left row alone are its <em>guards</em>, and the domain holds only the rows that
 * pass them. What can fail whatever the outer row holds is left to {@link GateSubqueries}.
 */
public final class Decorrelate {
  private final RewriteContext context;
  private final PlanProperties properties;

  private Decorrelate(RewriteContext context) {
    this.context = context;
    this.properties = context.properties();
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    Decorrelate rule = new Decorrelate(context);
    Plan unnested =
        PlanWalk.bottomUp(
            plan, node -> node instanceof DependentJoin(Join join) ? rule.unnest(join) : node);
    return GateSubqueries.apply(unnested, context);
  }

  private Plan unnest(Join written) {
    context.cancellation().check();
    boolean asksOnlyForARow =
        written.mark() != null
            && written.mark().test().equals(Literal.TRUE)
            && written.guards().equals(written.conditions());
    Join join =
        asksOnlyForARow ? withRight(written, whatDecidesExistence(written.right())) : written;
    if (needsGate(join, properties.riskOf(join.right()))) {
      join = readingOnlyLeft(join);
    }
    Correlation correlation = new Correlation(join);
    if (!correlation.reaches(join.right())) {
      return gateIfNeeded(asksOnlyForARow ? withRight(join, new Limit(join.right(), 1, 0)) : join);
    }
    if (join.kind() == JoinKind.INNER
        && join.guards().isEmpty()
        && attachSeries(join.left(), join.right(), correlation) instanceof Plan expanded) {
      return Filter.of(expanded, join.conditions());
    }
    if (properties.hasExactlyOneRow(join.right())) {
      if ((join.kind() == JoinKind.INNER && !isGuardedRisk(join.right(), join))
          || (join.kind().padsRight() && join.conditions().isEmpty())) {
        return Filter.of(
            attachOneRow(join.left(), join.right(), List.of(), correlation), join.conditions());
      }
      if (join.kind() == JoinKind.SINGLE
          && !isGuardedRisk(beneathProjections(join.right()), join)) {
        return attachOneRow(join.left(), join.right(), join.conditions(), correlation);
      }
    }
    if (join.kind() == JoinKind.SINGLE && properties.isKey(join.right(), List.of())) {
      // A LIMIT 1 is about to become a row number, in which the proof of one match would be lost.
      join = new Join(JoinKind.LEFT, join.left(), join.right(), join.conditions());
    }
    ConditionLifting.Lifted lifted =
        new ConditionLifting(correlation, properties, context.ids()).lift(join.right());
    // A lifted equality becomes a hash key, which is computed whatever the guards say.
    if (lifted == null || isGuardedRisk(lifted.conditions(), join)) {
      return joinWithDomain(join, correlation);
    }
    Plan joined =
        gateIfNeeded(withRight(join.withConditionsAfterGuards(lifted.conditions()), lifted.plan()));
    // A gate would take a lifted condition on the left row alone for a guard, and run it early.
    return joined instanceof DependentJoin && properties.anyCanFail(lifted.conditions())
        ? joinWithDomain(join, correlation)
        : joined;
  }

  /**
   * Passes the columns of queries further out through the left input. Read directly, they would
   * come with every value that they have out there, also those that no guarded left row meets.
   */
  private Join readingOnlyLeft(Join join) {
    Set<Column> distant = OuterColumns.of(join.right());
    join.left().output().forEach(distant::remove);
    if (distant.isEmpty()) {
      return join;
    }
    Map<Column, Column> copies = new HashMap<>();
    List<Project.Assignment> assignments = new ArrayList<>();
    for (Column column : distant) {
      Column copy = context.ids().copyOf(column);
      copies.put(column, copy);
      assignments.add(new Project.Assignment(copy, column));
    }
    Plan left = Project.extend(join.left(), assignments);
    properties.index(left);
    return join.withInputs(
        List.of(left, PlanWalk.bottomUp(join.right(), new ColumnRenaming(copies)::of)));
  }

  /**
   * A subquery with exactly one row only adds columns. Its projections are computed above the join,
   * under the guards, after an aggregate that found no rows has been given its value for none.
   */
  private Plan attachOneRow(Plan left, Plan right, List<Expr> guards, Correlation correlation) {
    if (right instanceof Project project) {
      return Project.extend(
          attachOneRow(left, project.input(), guards, correlation),
          NodeExpressions.mapAll(
              Projections.defined(project),
              each -> new Project.Assignment(each.column(), Case.onlyWhere(guards, each.value()))));
    }
    if (right instanceof Values && right.output().isEmpty()) {
      return left;
    }
    Join join = new Join(JoinKind.INNER, left, right, List.of());
    if (!correlation.reaches(right)) {
      return gateIfNeeded(join);
    }
    if (right instanceof Aggregate aggregate && !needsGate(join, properties.riskOf(right))) {
      ConditionLifting.Lifted grouped =
          new ConditionLifting(correlation, properties, context.ids()).liftAsGroups(aggregate);
      if (grouped != null && grouped.plan() instanceof Aggregate groups) {
        return PerBinding.aggregate(left, groups, grouped.conditions(), context.ids());
      }
    }
    return joinWithDomain(join, correlation);
  }

  /** A lateral series needs no join: it can expand the left rows. Null for any other subquery. */
  private @Nullable Plan attachSeries(Plan left, Plan right, Correlation correlation) {
    return switch (right) {
      case Series series when properties.hasExactlyOneRow(series.input()) ->
          series.withInputs(List.of(attachOneRow(left, series.input(), List.of(), correlation)));
      case Filter filter
          when attachSeries(left, filter.input(), correlation) instanceof Plan expanded ->
          Filter.of(expanded, filter.conditions());
      default -> null;
    };
  }

  private Plan joinWithDomain(Join join, Correlation correlation) {
    return DomainJoin.unnest(
        join, needsGate(join, riskWithoutBindings(join.right(), correlation)), context);
  }

  /** For a join whose right input reads no outer column. */
  private Plan gateIfNeeded(Join join) {
    List<Column> left = join.left().output();
    Risk risk =
        properties
            .riskOf(join.right())
            .or(riskOfKeys(join, key -> !Conditions.readsAny(key, left)));
    return needsGate(join, risk) ? new DependentJoin(join) : join;
  }

  private boolean needsGate(Join join, Risk risk) {
    return join.guards().isEmpty()
        ? risk == Risk.REAL && !properties.hasRows(join.left())
        : risk != Risk.NONE;
  }

  /** The risk of the parts that run even if the domain is empty. */
  private Risk riskWithoutBindings(Plan plan, Correlation correlation) {
    if (!correlation.reaches(plan)) {
      return properties.riskOf(plan);
    }
    // A join may be moved beneath the one with the domain.
    Risk risk =
        plan instanceof Join
            ? properties.ownRiskOf(plan)
            : riskOfKeys(plan, key -> !correlation.isReadBy(key));
    for (Plan input : plan.inputs()) {
      risk = risk.or(riskWithoutBindings(input, correlation));
    }
    return risk;
  }

  /** The risk of those operands of the node's equalities that pass the test. */
  private Risk riskOfKeys(Plan node, Predicate<Expr> test) {
    return NodeExpressions.of(node).stream()
        .filter(Conditions::isEquality)
        .flatMap(equality -> equality.children().stream())
        .filter(test)
        .map(properties::riskOf)
        .reduce(Risk.NONE, Risk::or);
  }

  private boolean isGuardedRisk(Plan part, Join join) {
    return !join.guards().isEmpty() && properties.riskOf(part) != Risk.NONE;
  }

  private boolean isGuardedRisk(List<Expr> conditions, Join join) {
    return !join.guards().isEmpty() && properties.riskOf(And.of(conditions)) != Risk.NONE;
  }

  private static Plan beneathProjections(Plan plan) {
    return plan instanceof Project project ? beneathProjections(project.input()) : plan;
  }

  /** Strips the nodes that have a row exactly when their input has one. */
  private static Plan whatDecidesExistence(Plan plan) {
    boolean transparent =
        switch (plan) {
          case Project _, Sort _, Window _ -> true;
          case Limit limit -> limit.count() > 0 && limit.offset() == 0;
          case Aggregate aggregate -> !aggregate.keys().isEmpty();
          default -> false;
        };
    return transparent ? whatDecidesExistence(plan.inputs().getFirst()) : plan;
  }

  private static Join withRight(Join join, Plan right) {
    return join.withInputs(List.of(join.left(), right));
  }
}
