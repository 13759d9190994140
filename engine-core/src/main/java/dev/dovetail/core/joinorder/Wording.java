package dev.dovetail.core.joinorder;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprPrinter;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts a join graph's relations, joins and conflicts into words. */
final class Wording {
  private static final ExprPrinter QUALIFIED =
      new ExprPrinter(column ->
          column.qualifier().isEmpty() ? column.name() : column.qualifier() + "." + column.name());

  private final List<Plan> relations;
  private final List<String> names = new ArrayList<>();

  Wording(List<Plan> relations) {
    this.relations = relations;
    Map<String, Integer> uses = new HashMap<>();
    for (Plan relation : relations) {
      String name = nameOf(relation);
      int use = uses.merge(name, 1, Integer::sum);
      names.add(use == 1 ? name : name + "#" + use);
    }
  }

  List<String> names() {
    return Collections.unmodifiableList(names);
  }

  /**
   * The relation that has this name, or else the only one that holds a table of this name; -1 if
   * there is none. Case matters only if two names differ in nothing else.
   */
  int relationNamed(String name) {
    if (names.contains(name)) {
      return names.indexOf(name);
    }
    int named = only(i -> names.get(i).equalsIgnoreCase(name));
    return named >= 0
        ? named
        : only(i -> PlanWalk.contains(relations.get(i), node -> isCalled(node, name)));
  }

  private int only(IntPredicate test) {
    int[] found = IntStream.range(0, names.size()).filter(test).toArray();
    return found.length == 1 ? found[0] : -1;
  }

  private static boolean isCalled(Plan node, String name) {
    return node.inputs().isEmpty() && nameOf(node).equalsIgnoreCase(name);
  }

  /** Why the graph does not let two sets be joined. */
  String whyNot(JoinGraph graph, RelationSet a, RelationSet b) {
    String start = "joining %s with %s could change the result. ".formatted(of(a), of(b));
    Conflict conflict = graph.conflictAt(a, b);
    if (conflict != null) {
      return start + of(conflict).describe();
    }
    for (Edge edge : graph.edges()) {
      if (!edge.isInner()
          && !edge.required().isWithin(a)
          && !edge.required().isWithin(b)
          && (edge.required().overlaps(a) || edge.required().overlaps(b))) {
        return start
            + "The %s needs %s in one input and %s in the other."
                .formatted(of(edge.operator()), of(edge.left()), of(edge.right()));
      }
    }
    return start + "No condition connects them.";
  }

  String of(RelationSet set) {
    return set.members().stream().map(names::get).collect(Collectors.joining(", ", "{", "}"));
  }

  String of(JoinTree tree) {
    return switch (tree) {
      case JoinTree.Leaf leaf -> names.get(leaf.relation());
      case JoinTree.Branch join ->
          "%s %s %s"
              .formatted(
                  asInput(join.left()),
                  join.kind() == JoinKind.INNER ? "join" : kindOf(join.kind()),
                  asInput(join.right()));
    };
  }

  static String of(List<Expr> conditions) {
    return QUALIFIED.text(And.of(conditions));
  }

  JoinSearch.Refusal of(Conflict conflict) {
    JoinOperator upper = conflict.upper();
    JoinOperator lower = conflict.lower();
    boolean lowerIsFirst = lower.left().overlaps(upper.left());
    JoinOperator a = lowerIsFirst ? lower : upper;
    JoinOperator b = lowerIsFirst ? upper : lower;
    Property property = conflict.property();
    return new JoinSearch.Refusal(
        of(upper),
        of(lower),
        "%s(%s, %s)".formatted(property.title(), kindOf(a.kind()), kindOf(b.kind())),
        !property.neverHolds(a, b),
        of(conflict.ifAny()),
        of(conflict.thenAll()),
        Consequence.of(conflict, this));
  }

  private String of(JoinOperator operator) {
    if (operator.isFilter()) {
      return "filter " + of(operator.conditions());
    }
    String inputs = " of " + of(operator.left()) + " and " + of(operator.right());
    return operator.isInner() && operator.conditions().isEmpty()
        ? "cross join" + inputs
        : kindOf(operator.kind()) + " join" + inputs + " on " + of(operator.conditions());
  }

  private String asInput(JoinTree tree) {
    return tree instanceof JoinTree.Leaf ? of(tree) : "(" + of(tree) + ")";
  }

  private static String kindOf(JoinKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static String nameOf(Plan relation) {
    return switch (relation) {
      case Scan scan -> scan.alias();
      case SharedScan shared -> shared.name();
      case Values _ -> "values";
      case UnionAll _ -> "union";
      case RecursiveUnion recursion -> recursion.name();
      case Series series -> series.function();
      case Aggregate aggregate -> "grouped(" + nameOf(aggregate.input()) + ")";
      case Join _, DependentJoin _ -> firstTableOf(relation) + "+";
      case Filter _, Project _, Window _, Sort _, Limit _, With _ ->
          nameOf(relation.inputs().getLast());
    };
  }

  private static String firstTableOf(Plan plan) {
    return plan.inputs().isEmpty() ? nameOf(plan) : firstTableOf(plan.inputs().getFirst());
  }
}
