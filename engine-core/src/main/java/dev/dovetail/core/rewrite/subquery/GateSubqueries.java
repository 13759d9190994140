package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.PlanWalk;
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
import dev.dovetail.core.rewrite.projection.PruneColumns;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Keeps a subquery that can fail from running when no row asks for it. As a join's input, the
 * subquery of {@code coalesce(x, (SELECT sum(60 / n) FROM u))} would run even if no x is NULL. So
 * its tables are read through a <em>gate</em>, which has a row only if some left row passes the
 * guards:
 *
 * <pre>
 * With gate = SELECT FROM t WHERE x IS NULL LIMIT 1
 *   t JOIN (SELECT sum(60 / n) FROM (u SEMI JOIN gate)) ON x IS NULL
 * </pre>
 *
 * <p>This is the last step of {@link Decorrelate}. It replaces the dependent joins that are left,
 * none of which reads an outer column any more.
 */
final class GateSubqueries {
  private static final String GATE = "gate";

  private final RewriteContext context;
  private final Map<Integer, With> definitions = new LinkedHashMap<>();

  private GateSubqueries(RewriteContext context) {
    this.context = context;
  }

  static Plan apply(Plan plan, RewriteContext context) {
    return new GateSubqueries(context).rewrite(plan);
  }

  private Plan rewrite(Plan plan) {
    if (plan instanceof With with) {
      Plan definition = rewrite(with.definition());
      definitions.put(with.id(), new With(with.id(), with.name(), definition, with.body()));
      Plan body = rewrite(with.body());
      definitions.remove(with.id());
      return definition == with.definition() && body == with.body()
          ? with
          : with.withInputs(List.of(definition, body));
    }
    Plan node = plan.mapInputs(this::rewrite);
    return node instanceof DependentJoin(Join join) ? gate(join) : node;
  }

  private Plan gate(Join join) {
    context.cancellation().check();
    // A copy stops at its first row, and leaves the original free to be reordered with the join.
    // It needs none of the other subqueries that only add columns.
    Plan rows =
        PruneColumns.keeping(List.copyOf(NodeExpressions.columnsOf(join.guards())), join.left());
    if (!PlanWalk.contains(rows, GateSubqueries::isUnfitToRepeat)) {
      PlanCopier copier = new PlanCopier(context.ids());
      return gate(join, join.left(), copier.copy(rows), copier::copyOf);
    }
    SharedInput shared = new SharedInput(join.left(), context.ids());
    Map<Column, Column> names = new HashMap<>();
    join.left().output().forEach(column -> names.put(column, context.ids().copyOf(column)));
    ColumnRenaming renaming = new ColumnRenaming(names);
    return shared.defineAbove(gate(join, shared.read(), shared.read(names), renaming::of));
  }

  /** The gate reads {@code again}, which has the left input's rows under other names. */
  private Plan gate(Join join, Plan left, Plan again, UnaryOperator<Column> nameOf) {
    List<Column> columns = left.output();
    List<Expr> guards =
        Conditions.substitute(
            join.guards(), Projections.pair(columns, NodeExpressions.mapAll(columns, nameOf)));
    int id = context.ids().nextId();
    Plan right = behindGate(withOwnDefinitions(join), id);
    return new With(
        id, GATE, new Limit(Filter.of(again, guards), 1, 0), join.withInputs(List.of(left, right)));
  }

  /** Whether the node may give other rows a second time, or holds a gate that would be doubled. */
  private static boolean isUnfitToRepeat(Plan node) {
    return switch (node) {
      case Scan _, SharedScan _, Values _, Filter _, Project _, Join _, UnionAll _, Series _ ->
          Projections.isVolatile(node);
      case Aggregate _, Window _, Sort _, Limit _, With _, DependentJoin _, RecursiveUnion _ ->
          true;
    };
  }

  /**
   * The right input with copies of the shared definitions that can fail, so that they can go behind
   * the gate too. Those that the left input reads run in any case.
   */
  private Plan withOwnDefinitions(Join join) {
    Set<Integer> exposed = definitionsReadBy(join.right());
    exposed.removeAll(definitionsReadBy(join.left()));
    Plan right = join.right();
    for (With with : List.copyOf(definitions.values()).reversed()) {
      if (exposed.contains(with.id())
          && context.properties().riskOf(with.definition()) != Risk.NONE
          && !PlanWalk.contains(with.definition(), Projections::isVolatile)) {
        right = with.withInputs(List.of(with.definition(), right));
      }
    }
    if (right == join.right()) {
      return right;
    }
    PlanCopier copier = new PlanCopier(context.ids());
    Plan copy = copier.copy(right);
    List<Column> output = right.output();
    return Projections.restore(
        copy, output, Projections.pair(output, NodeExpressions.mapAll(output, copier::copyOf)));
  }

  private Set<Integer> definitionsReadBy(Plan plan) {
    Set<Integer> ids = new HashSet<>();
    collectReads(plan, ids);
    return ids;
  }

  private void collectReads(Plan plan, Set<Integer> ids) {
    if (plan instanceof SharedScan scan
        && ids.add(scan.id())
        && definitions.get(scan.id()) instanceof With with) {
      collectReads(with.definition(), ids);
    }
    plan.inputs().forEach(input -> collectReads(input, ids));
  }

  /** Gates every source of rows. An aggregate without keys is one, as it makes a row of none. */
  private static Plan behindGate(Plan plan, int gateId) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            node.inputs().isEmpty() || (node instanceof Aggregate total && total.keys().isEmpty())
                ? new Join(
                    JoinKind.SEMI,
                    node,
                    new SharedScan(gateId, GATE, List.of(), List.of()),
                    List.of())
                : node);
  }
}
