package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The grouping of one SELECT. Its clauses are bound against the ungrouped columns, collecting
 * aggregates here, for only then is it known whether the query groups at all. Afterwards {@link
 * #regroup} restates each expression in terms of the keys.
 */
final class Aggregation {
  /** An aggregate that has no place in a plan yet. Equal ones are computed once. */
  record Pending(
      AggregateSignature signature, boolean distinct, Expr filter, List<Ordering> order) {
    List<Expr> inputs() {
      return Stream.of(
              signature.arguments().stream(), Stream.of(filter), order.stream().map(Ordering::key))
          .flatMap(Function.identity())
          .toList();
    }

    boolean inheritsOrder() {
      return order.isEmpty() && signature.function().has(AggregateFunction.Property.ORDERED);
    }

    /** With DISTINCT, only the argument itself can order the values. */
    List<SortKey> usablePartOf(List<SortKey> inherited) {
      return inherited.stream()
          .takeWhile(key -> !distinct || key.column().equals(signature.arguments().getFirst()))
          .toList();
    }

    Set<Column> columns() {
      return NodeExpressions.columnsOf(inputs());
    }
  }

  private final Environment environment;
  private final Scope scope;
  private final Prerequisites beneath;
  private final Map<Column, Pending> calls = new LinkedHashMap<>();
  private final Map<Pending, Column> columnOfCall = new HashMap<>();
  private final Map<List<Integer>, Column> groupings = new LinkedHashMap<>();
  private final Map<Column, Integer> firstMentions = new LinkedHashMap<>();
  private final Map<Expr, Column> keyOutputs = new HashMap<>();
  private @Nullable GroupBy groupBy;

  Aggregation(Environment environment, Scope scope) {
    this.environment = environment;
    this.scope = scope;
    beneath = new Prerequisites(environment);
  }

  /** What the keys and the aggregates' arguments need. */
  Prerequisites beneath() {
    return beneath;
  }

  void groupBy(GroupBy clause) {
    groupBy = clause;
  }

  boolean isActive() {
    return groupBy != null || !calls.isEmpty();
  }

  /** Notes where a column is read outside any aggregate. */
  void noteMention(Column column, int at) {
    firstMentions.putIfAbsent(column, at);
  }

  Column add(Pending call) {
    Column column = columnOfCall.get(call);
    if (column == null) {
      column = environment.ids().newColumn(call.signature().displayName(), call.signature().type());
      calls.put(column, call);
      if (call.inputs().stream().noneMatch(Expr::isVolatile)) {
        columnOfCall.put(call, column);
      }
    }
    return column;
  }

  /** The expression with its aggregates confined to the rows that pass the condition. */
  Expr restricted(Expr expr, Expr condition) {
    Map<Column, Column> confined = new HashMap<>();
    for (Column column : expr.columns()) {
      if (calls.get(column) instanceof Pending call) {
        confined.put(
            column,
            add(
                new Pending(
                    call.signature(),
                    call.distinct(),
                    And.of(List.of(condition, call.filter())),
                    call.order())));
      }
    }
    return expr.substitute(confined);
  }

  /** The columns that the aggregates so far read. */
  Set<Column> columnsRead() {
    return NodeExpressions.columnsOf(
        calls.values().stream().flatMap(call -> call.inputs().stream()).toList());
  }

  /** {@code GROUPING(a, b)}: a bit for each argument, set in the rows that do not group by it. */
  Expr grouping(List<Expr> arguments) {
    GroupBy clause = Objects.requireNonNullElse(groupBy, GroupBy.ALL_ROWS);
    List<Integer> keys = arguments.stream().map(clause.keys()::indexOf).toList();
    if (keys.contains(-1)) {
      throw new SqlException(ErrorCode.GROUPING, "each argument of GROUPING must be in GROUP BY");
    }
    return clause.sets().size() == 1
        ? Literal.integer(0)
        : groupings.computeIfAbsent(
            keys, _ -> environment.ids().newColumn("grouping", SqlType.INTEGER));
  }

  /** Groups the plan, if the query does. */
  Plan attachTo(Plan input) {
    if (!isActive()) {
      return input;
    }
    GroupBy written = Objects.requireNonNullElse(groupBy, GroupBy.ALL_ROWS);
    GroupBy clause = written.withKeysInAllSets(fixedByPrimaryKeys(written));
    Plan rows = beneath.attachTo(input);
    Projection projection = new Projection(rows, environment.ids());
    List<Expr> values = clause.keys();
    List<Column> keys = projection.columnsOf(values);
    List<SortKey> inherited =
        InheritedOrder.always(rows, !keys.isEmpty(), environment.context().sharedPlans());
    List<AggregateCall> planned = new ArrayList<>();
    calls.forEach((column, call) ->
        planned.add(
            new AggregateCall(
                column,
                call.signature().function(),
                call.signature().arguments(),
                call.distinct(),
                call.filter(),
                call.inheritsOrder()
                    ? call.usablePartOf(inherited)
                    : Ordering.sortKeys(call.order(), projection::columnOf))));
    List<Column> outputs =
        clause.sets().size() == 1 ? keys : keys.stream().map(environment.ids()::copyOf).toList();
    for (int i = 0; i < values.size(); i++) {
      keyOutputs.put(values.get(i), outputs.get(i));
      keyOutputs.putIfAbsent(ExactQuotients.withoutMarks(values.get(i)), outputs.get(i));
    }
    return clause.sets().size() == 1
        ? new Aggregate(projection.plan(), keys, planned)
        : new GroupingSets(environment.context(), planned, groupings)
            .plan(projection.plan(), keys, clause.sets(), outputs);
  }

  /** The expression over grouped rows. It is an error if it reads a column that was not kept. */
  Expr regroup(Expr expr) {
    // GROUP BY 1 may name a constant, which is no reason to replace every equal constant.
    return !isActive() || expr instanceof Literal ? expr : regroupKey(expr);
  }

  /** Like {@link #regroup}, for an item that GROUP BY names, be it a constant. */
  Expr regroupKey(Expr expr) {
    Column key = keyOutputs.get(expr);
    if (key == null && !ExactQuotients.isMark(expr)) {
      key = keyOutputs.get(ExactQuotients.withoutMarks(expr));
    }
    if (key != null) {
      return key;
    }
    if (expr instanceof Column column && scope.contains(column)) {
      throw environment.error(
          ErrorCode.GROUPING,
          "the column \"" + nameOf(column) + "\" must be in GROUP BY or inside an aggregate",
          firstMentions.getOrDefault(column, environment.source().start()));
    }
    return expr.mapChildren(this::regroup);
  }

  /** Whoever groups by a table's primary key may read its other columns, as in PostgreSQL. */
  private List<Column> fixedByPrimaryKeys(GroupBy clause) {
    List<Expr> inAllSets = clause.keysInAllSets();
    return firstMentions.keySet().stream()
        .filter(column -> {
          List<Column> primaryKey = environment.context().primaryKeyOf(column);
          return primaryKey != null
              && !clause.keys().contains(column)
              && inAllSets.containsAll(primaryKey);
        })
        .toList();
  }

  private String nameOf(Column column) {
    return scope.entries().stream()
        .filter(entry -> entry.column().equals(column))
        .findFirst()
        .orElseThrow()
        .name();
  }
}
