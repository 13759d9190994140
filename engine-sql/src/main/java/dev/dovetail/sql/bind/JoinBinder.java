package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Joins two bound inputs. */
final class JoinBinder {
  private final Environment environment;
  private final FromNode.Joined node;
  private final JoinKind kind;
  private final boolean mirrored;
  private final Relation left;
  private final Relation right;
  private final boolean lateral;

  /** The join is {@code lateral} if its right input reads the left. */
  JoinBinder(
      Environment environment,
      FromNode.Joined node,
      Relation left,
      Relation right,
      boolean lateral) {
    this.environment = environment;
    this.node = node;
    this.left = left;
    this.right = right;
    this.lateral = lateral;
    kind = node.type().kind();
    mirrored = node.type().mirrored();
  }

  Relation bind() {
    if (lateral && (mirrored || kind == JoinKind.FULL)) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "a LATERAL subquery cannot read the other input of a RIGHT or FULL join");
    }
    checkTableNames();
    if (node.type().asOf()
        && (lateral
            || mirrored
            || node.type().natural()
            || node.type().cross()
            || (kind != JoinKind.INNER && kind != JoinKind.LEFT))) {
      throw environment.error(
          ErrorCode.UNSUPPORTED,
          "ASOF goes only with JOIN and LEFT JOIN, and not with LATERAL",
          node.at());
    }
    if (node.type().natural() || !node.using().isEmpty()) {
      return using(node.type().natural() ? commonNames() : node.using());
    }
    Scope both = left.scope().plus(right.scope());
    Plan plan =
        node.on() == null
            ? join(List.of())
            : on(
                Conditions.bind(
                    node.on(),
                    new ExpressionBinder(environment, both, "ON", new Prerequisites(environment))));
    return new Relation(plan, kind.outputsRight() ? both : preserved().scope());
  }

  /** The input that becomes the plan's left one. */
  private Relation preserved() {
    return mirrored ? right : left;
  }

  private Relation other() {
    return mirrored ? left : right;
  }

  private Plan join(List<Expr> conditions) {
    return join(preserved().plan(), other().plan(), conditions, lateral);
  }

  private Plan join(Plan first, Plan second, List<Expr> conditions, boolean dependent) {
    Join join = new Join(kind, first, second, conditions);
    if (node.type().asOf()) {
      return AsOfJoin.of(join, environment, node.at());
    }
    return dependent ? new DependentJoin(join) : join;
  }

  /**
   * Above an inner join, a subquery is a filter. That would lose an outer join's unmatched rows, so
   * there it is attached to the input that it reads. If it reads both, or can fail for a row that
   * has no partner, the whole ON filters the second input once for each row of the first.
   */
  private Plan on(Conditions on) {
    if (node.type().asOf() && !on.dependent().isEmpty()) {
      throw environment.error(
          ErrorCode.UNSUPPORTED, "the ON of an ASOF JOIN cannot have a subquery", node.at());
    }
    if (kind == JoinKind.INNER || on.dependent().isEmpty()) {
      return on.filterDependent(join(on.plain()));
    }
    Plan first = preserved().plan();
    Plan second = other().plan();
    PlanProperties properties = environment.context().properties();
    Prerequisites attacher = on.binder().prerequisites();
    List<Expr> conditions = new ArrayList<>(on.plain());
    for (Conditions.Dependent term : on.dependent()) {
      for (Prerequisites.Step step : term.steps()) {
        boolean readsFirst = !Collections.disjoint(step.reads(), first.output());
        boolean oncePerPair =
            !Collections.disjoint(step.reads(), second.output())
                || (step instanceof Prerequisites.Computed computed
                    && computed.value().isVolatile());
        boolean needsGuard = !step.guard().isEmpty() || step.risk(properties) == Risk.REAL;
        if ((readsFirst && oncePerPair) || (needsGuard && kind != JoinKind.FULL)) {
          return lateralFilter(on);
        }
        Prerequisites.Step guarded =
            needsGuard ? guardedWithout(readsFirst ? second : first, step, conditions) : step;
        if (readsFirst) {
          first = attacher.attach(first, List.of(guarded));
        } else {
          second = attacher.attach(second, List.of(guarded));
        }
      }
      conditions.addAll(term.conditions());
    }
    return join(first, second, conditions, lateral);
  }

  private Plan lateralFilter(Conditions on) {
    if (kind == JoinKind.FULL) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "in the ON of a FULL JOIN, a subquery that reads both inputs is not supported");
    }
    return join(preserved().plan(), on.filter(other().plan()), List.of(), true);
  }

  /** The step under those of its guards and the earlier terms that do not need the given input. */
  private Prerequisites.Step guardedWithout(
      Plan input, Prerequisites.Step step, List<Expr> earlier) {
    List<Expr> guard = new ArrayList<>();
    boolean complete = true;
    for (Expr test : Stream.concat(earlier.stream(), step.guard().stream()).toList()) {
      if (Collections.disjoint(test.columns(), input.output())
          && !test.isVolatile()
          && (complete || !environment.context().properties().canFail(test))) {
        guard.add(test);
      } else {
        complete = false;
      }
    }
    return step.withGuard(guard);
  }

  private List<Identifier> commonNames() {
    return left.scope().under("").stream()
        .filter(entry -> right.scope().find("", entry.name()) != null)
        .map(entry -> new Identifier(entry.name(), node.at()))
        .toList();
  }

  /**
   * Each pair of columns becomes one, which comes first; after a FULL join, whichever is present.
   */
  private Relation using(List<Identifier> names) {
    Typing typing = environment.typing();
    List<Expr> conditions = new ArrayList<>();
    Set<Scope.Entry> paired = new HashSet<>();
    Map<String, Expr> merged = new LinkedHashMap<>();
    for (Identifier name : names) {
      Scope.Entry first = find(preserved(), name);
      Scope.Entry second = find(other(), name);
      if (!paired.add(first)) {
        throw environment.error(
            ErrorCode.DUPLICATE_NAME, "USING names \"" + name.text() + "\" twice", name.at());
      }
      paired.add(second);
      boolean ordered = node.type().asOf() && conditions.size() == names.size() - 1;
      conditions.add(
          typing.compare(
              ordered ? Comparison.Operator.GREATER_OR_EQUAL : Comparison.Operator.EQUAL,
              first.column(),
              second.column()));
      List<Expr> values = typing.unify(List.of(first.column(), second.column()), "USING");
      merged.put(first.name(), kind == JoinKind.FULL ? new Coalesce(values) : values.getFirst());
    }
    if (!kind.outputsRight()) {
      return new Relation(join(conditions), preserved().scope());
    }
    Projection projection = new Projection(join(conditions), environment.ids());
    List<Scope.Entry> entries = new ArrayList<>();
    merged.forEach((name, value) ->
        entries.add(new Scope.Entry("", name, projection.columnOf(value, name), false)));
    for (Scope.Entry entry : left.scope().plus(right.scope()).entries()) {
      entries.add(
          paired.contains(entry)
              ? new Scope.Entry(entry.qualifier(), entry.name(), entry.column(), true)
              : entry);
    }
    return new Relation(projection.plan(), new Scope(entries));
  }

  private Scope.Entry find(Relation input, Identifier name) {
    Scope.Entry entry = input.scope().find("", name.text());
    if (entry == null) {
      String hint =
          Suggestions.didYouMean(
              name.text(), input.scope().under("").stream().map(Scope.Entry::name).toList());
      throw environment.error(
          ErrorCode.UNKNOWN_COLUMN,
          "the %s input of the join has no column \"%s\"%s"
              .formatted(input.equals(left) ? "left" : "right", name.text(), hint),
          name.at());
    }
    return entry;
  }

  private void checkTableNames() {
    Set<String> taken = left.scope().qualifiers();
    for (String name : right.scope().qualifiers()) {
      if (taken.contains(name)) {
        throw environment.error(
            ErrorCode.DUPLICATE_NAME,
            "the FROM clause has two tables named \"" + name + "\"; give one an alias",
            node.right().at());
      }
    }
  }
}
