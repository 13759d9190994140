package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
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
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Draws the consequences of equalities between columns. From {@code a.k = b.k AND b.k = c.k}
 * follows {@code a.k = c.k}, which lets a and c join first; and with {@code a.k < 10}, all three
 * scans can be filtered.
 *
 * <p>The equality of an outer or anti join holds only for the rows that match. It carries a bound
 * from the left input to the right, whose other rows could match nothing, and never the other way.
 */
public final class PropagateEqualities {
  /** A class of n columns has n(n-1)/2 equalities, each an edge for the join order search. */
  private static final int LARGEST_COMPLETED_CLASS = 12;

  private final PushFilters pushdown;

  // One instance serves one tree of joins. These hold for each row that comes out of that tree.
  private final ColumnClasses classes = new ColumnClasses();
  private final Map<Column, Plan> inputOf = new HashMap<>();

  private PropagateEqualities(PushFilters pushdown) {
    this.pushdown = pushdown;
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    return rewrite(plan, new PushFilters(context.properties(), context.cancellation()));
  }

  private static Plan rewrite(Plan plan, PushFilters pushdown) {
    if (!isPartOfTree(plan)) {
      return plan.mapInputs(input -> rewrite(input, pushdown));
    }
    PropagateEqualities tree = new PropagateEqualities(pushdown);
    tree.survey(plan);
    return tree.rebuild(plan);
  }

  private static boolean isPartOfTree(Plan plan) {
    return plan instanceof Join join && join.kind() != JoinKind.FULL;
  }

  private void survey(Plan plan) {
    if (!(plan instanceof Join join && isPartOfTree(join))) {
      plan.output().forEach(column -> inputOf.put(column, plan));
      return;
    }
    survey(join.left());
    if (join.kind().keepsUnmatchedLeft()) {
      return;
    }
    survey(join.right());
    for (Expr condition : join.conditions()) {
      ColumnClasses.Equality equality = ColumnClasses.Equality.of(condition);
      if (equality != null
          && inputOf.containsKey(equality.left())
          && inputOf.containsKey(equality.right())) {
        classes.add(equality);
      }
    }
  }

  private Plan rebuild(Plan plan) {
    if (!(plan instanceof Join join && isPartOfTree(join))) {
      List<Expr> bounds = new ArrayList<>();
      for (Column column : plan.output()) {
        if (classes.classOf(column).size() > 1) {
          bounds.addAll(newBounds(plan, column, column));
        }
      }
      return restrict(plan, bounds);
    }
    Join completed = join.kind() == JoinKind.INNER ? withImpliedEqualities(join) : join;
    return completed.mapInputs(input ->
        input == join.right() && join.kind().keepsUnmatchedLeft()
            ? restrict(input, boundsForRight(join))
            : rebuild(input));
  }

  private Plan restrict(Plan input, List<Expr> bounds) {
    return rewrite(bounds.isEmpty() ? input : pushdown.push(input, bounds), pushdown);
  }

  private Join withImpliedEqualities(Join join) {
    Set<Column> left = new HashSet<>(join.left().output());
    List<Expr> conditions = new ArrayList<>(join.conditions());
    for (Column right : join.right().output()) {
      List<Column> equals = classes.classOf(right);
      for (Column other : equals.size() <= LARGEST_COMPLETED_CLASS ? equals : List.<Column>of()) {
        if (left.contains(other)
            && !Conditions.includes(conditions, Comparison.equal(other, right))) {
          conditions.add(Comparison.equal(other, right));
        }
      }
    }
    return conditions.size() == join.conditions().size() ? join : join.withConditions(conditions);
  }

  private List<Expr> boundsForRight(Join join) {
    List<Column> right = join.right().output();
    List<Expr> bounds = new ArrayList<>();
    for (Expr condition : join.conditions()) {
      ColumnClasses.Equality equality = ColumnClasses.Equality.of(condition);
      if (equality != null && right.contains(equality.left()) != right.contains(equality.right())) {
        bounds.addAll(
            right.contains(equality.left())
                ? newBounds(join.right(), equality.left(), equality.right())
                : newBounds(join.right(), equality.right(), equality.left()));
      }
    }
    return bounds;
  }

  /** The bounds on the class of {@code equal} that the input does not yet put on {@code column}. */
  private List<Expr> newBounds(Plan input, Column column, Column equal) {
    Set<Expr> bounds = new LinkedHashSet<>();
    for (Column member : classes.classOf(equal)) {
      Plan source = inputOf.get(member);
      if (source != null) {
        collectBounds(source, member, column, bounds);
      }
    }
    Set<Expr> known = new HashSet<>();
    if (!bounds.isEmpty()) {
      collectBounds(input, column, column, known);
    }
    bounds.removeAll(known);
    return List.copyOf(bounds);
  }

  /**
   * Finds comparisons with constants that all the plan's values of a column pass, and restates them
   * of {@code subject}.
   */
  private static void collectBounds(Plan plan, Column column, Column subject, Set<Expr> into) {
    switch (plan) {
      case Filter filter -> {
        for (Expr condition : filter.conditions()) {
          if (isBound(condition) && condition.children().getFirst().equals(column)) {
            into.add(condition.substitute(Map.of(column, subject)));
          }
        }
        collectBounds(filter.input(), column, subject, into);
      }
      case Project project -> {
        if (column.substitute(Projections.values(project)) instanceof Column source) {
          collectBounds(project.input(), source, subject, into);
        }
      }
      case Aggregate _, Window _, Sort _, Limit _, With _, Series _ ->
          collectBounds(plan.inputs().getLast(), column, subject, into);
      case Join join -> {
        if (join.kind() != JoinKind.FULL) {
          collectBounds(join.left(), column, subject, into);
        }
        if (join.kind() == JoinKind.INNER) {
          collectBounds(join.right(), column, subject, into);
        }
      }
      case Scan _, Values _, SharedScan _, UnionAll _, DependentJoin _, RecursiveUnion _ -> {}
    }
  }

  private static boolean isBound(Expr condition) {
    return condition instanceof InList
        || (condition instanceof Comparison c
            && c.right() instanceof Literal
            && !c.operator().isNullSafe()
            && c.operator() != Comparison.Operator.NOT_EQUAL);
  }
}
