package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks the invariants that every plan keeps: each column is defined once and read only where it
 * is available, types agree, and each shared scan lies within its definition's scope.
 */
public final class PlanVerifier {
  private final Set<Column> defined = new HashSet<>();
  private final Map<Integer, Set<Column>> sharedInScope = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  private PlanVerifier() {}

  /** What is wrong with the query; nothing, unless the engine has a bug. */
  public static List<String> problems(Query query) {
    PlanVerifier verifier = new PlanVerifier();
    Set<Column> output = verifier.check(query.plan(), Set.of());
    verifier.require(
        output.containsAll(query.columns()), query.plan(), "lacks a column of the result");
    return verifier.problems;
  }

  /** Checks a subtree that may read the {@code outer} columns, and returns its output. */
  private Set<Column> check(Plan node, Set<Column> outer) {
    Set<Column> fromInputs = checkInputs(node, outer);
    for (Expr expr : NodeExpressions.of(node)) {
      for (Column column : expr.columns()) {
        if (!fromInputs.contains(column) && !outer.contains(column)) {
          report(node, "reads " + column + ", which no input has");
        }
      }
      require(!expr.contains(PlanVerifier::comparesUnlikeTypes), node, "compares unlike types");
    }
    for (Column column : NodeExpressions.columnsDefined(node)) {
      if (!defined.add(column)) {
        report(node, "defines " + column + " a second time");
      }
    }
    checkOwnRules(node, fromInputs);
    List<Column> output = node.output();
    Set<Column> distinct = new HashSet<>(output);
    require(distinct.size() == output.size(), node, "outputs a column twice");
    return distinct;
  }

  private Set<Column> checkInputs(Plan node, Set<Column> outer) {
    Set<Column> available = new HashSet<>();
    switch (node) {
      case With with -> {
        sharedInScope.put(with.id(), check(with.definition(), outer));
        available.addAll(check(with.body(), outer));
        sharedInScope.remove(with.id());
      }
      case RecursiveUnion recursion -> {
        available.addAll(check(recursion.base(), outer));
        sharedInScope.put(recursion.id(), new HashSet<>(recursion.output()));
        available.addAll(check(recursion.step(), outer));
        sharedInScope.remove(recursion.id());
      }
      case DependentJoin dependent -> {
        available.addAll(check(dependent.join().left(), outer));
        Set<Column> visible = new HashSet<>(outer);
        visible.addAll(available);
        available.addAll(check(dependent.join().right(), visible));
      }
      default -> node.inputs().forEach(input -> available.addAll(check(input, outer)));
    }
    return available;
  }

  private void checkOwnRules(Plan node, Set<Column> fromInputs) {
    switch (node) {
      case Filter filter -> requireBoolean(node, filter.conditions());
      case Join _, DependentJoin _ -> requireBoolean(node, NodeExpressions.of(node));
      case Project project -> {
        for (Project.Assignment each : project.assignments()) {
          require(
              each.column().type().equals(each.value().type()), node, "changes a column's type");
          require(
              !each.isPassThrough() || fromInputs.contains(each.column()),
              node,
              "passes an outer column through");
        }
      }
      case Aggregate aggregate ->
          require(fromInputs.containsAll(aggregate.keys()), node, "groups by an outer column");
      case UnionAll union -> {
        for (int i = 0; i < union.inputs().size(); i++) {
          List<Column> supplied = union.inputColumns().get(i);
          require(
              new HashSet<>(union.inputs().get(i).output()).containsAll(supplied),
              node,
              "takes a column from the wrong input");
          requireSameTypes(node, supplied);
        }
      }
      case RecursiveUnion recursion -> {
        requireSameTypes(node, recursion.baseColumns());
        requireSameTypes(node, recursion.stepColumns());
      }
      case Series series ->
          require(fromInputs.containsAll(series.arguments()), node, "reads an outer column");
      case SharedScan scan -> {
        Set<Column> definition = sharedInScope.get(scan.id());
        require(
            definition != null && definition.containsAll(scan.sources()),
            node,
            "reads what no enclosing With defines");
        requireSameTypes(node, scan.sources());
      }
      case Values values -> values.rows().forEach(row -> requireSameTypes(node, row));
      case Scan _, Window _, Sort _, Limit _, With _ -> {}
    }
  }

  private static boolean comparesUnlikeTypes(Expr expr) {
    return expr instanceof Comparison c && !c.left().type().isComparableWith(c.right().type());
  }

  private void requireBoolean(Plan node, List<Expr> conditions) {
    require(
        conditions.stream().allMatch(each -> each.type().equals(SqlType.BOOLEAN)),
        node,
        "has a condition that is not boolean");
  }

  private void requireSameTypes(Plan node, List<? extends Expr> values) {
    require(
        values.stream()
            .map(Expr::type)
            .toList()
            .equals(node.output().stream().map(Column::type).toList()),
        node,
        "is given other types than it outputs");
  }

  private void require(boolean holds, Plan node, String otherwise) {
    if (!holds) {
      report(node, otherwise);
    }
  }

  private void report(Plan node, String problem) {
    problems.add("'" + new PlanPrinter(node).line(node) + "' " + problem);
  }
}
