package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.OrderItem;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT with its ORDER BY. The plan follows the order in which SQL defines the clauses:
 * FROM, WHERE, GROUP BY, HAVING, windows, the SELECT list, DISTINCT, ORDER BY.
 */
final class SelectBinder {
  /** An output column. A star is one item for each column, with no syntax of its own. */
  private static final class Item {
    final String name;
    final ExprNode node;
    final @Nullable Column starred;
    @Nullable Expr value;
    boolean isGroupKey;

    Item(String name, ExprNode node, @Nullable Column starred) {
      this.name = name;
      this.node = node;
      this.starred = starred;
    }

    Expr bind(ExpressionBinder binder) {
      return starred == null ? binder.bind(node) : binder.read(starred, node.at());
    }

    /** The value, bound by whichever clause asks first, so that it is computed once. */
    Expr value(ExpressionBinder binder) {
      if (value == null) {
        value = bind(binder);
      }
      return value;
    }
  }

  private final QueryNode.Select select;
  private final Environment environment;
  private final Relation from;
  private final Aggregation aggregation;
  private final Windows windows;
  private final ExpressionBinder itemBinder;
  private final List<Item> items = new ArrayList<>();

  SelectBinder(QueryNode.Select select, Environment environment) {
    this(
        select,
        environment,
        select.from() == null
            ? new Relation(Values.singleRow(), Scope.EMPTY)
            : new FromBinder(environment).bind(select.from(), Scope.EMPTY));
  }

  /** Selects from the given rows, as RETURNING does. */
  SelectBinder(QueryNode.Select select, Environment environment, Relation from) {
    this.select = select;
    this.environment = environment;
    this.from = from;
    environment.context().properties().index(from.plan());
    aggregation = new Aggregation(environment, from.scope());
    windows = new Windows(environment, from.scope(), select.windows(), aggregation);
    itemBinder = binder("the SELECT list").allow(aggregation).allow(windows);
  }

  Query bind(List<OrderItem> orderBy) {
    Plan plan =
        select.where() == null
            ? from.plan()
            : Conditions.bind(select.where(), binder("WHERE")).filter(from.plan());
    select.items().forEach(this::addItem);
    if (!select.groupBy().isEmpty()) {
      bindGroupBy();
    } else if (select.having() != null) {
      aggregation.groupBy(GroupBy.ALL_ROWS);
    }
    List<Expr> values = items.stream().map(item -> item.value(itemBinder)).toList();
    ExpressionBinder havingBinder = binder("HAVING").allow(aggregation);
    havingBinder.allowAliases(name -> rebindAlias(name, havingBinder));
    Expr having =
        select.having() == null ? Literal.TRUE : havingBinder.filter(select.having(), "HAVING");

    // ORDER BY may add aggregates, so it is bound before the items have columns, with stand-ins.
    List<Column> standIns =
        orderBy.isEmpty()
            ? List.of()
            : values.stream().map(value -> environment.ids().newColumn("", value.type())).toList();
    ExpressionBinder orderBinder = binder("ORDER BY").allow(aggregation).allow(windows);
    orderBinder.allowAliases(
        name -> indexOfAlias(name) < 0 ? null : standIns.get(indexOfAlias(name)));
    List<Ordering> order =
        Ordering.bind(orderBy, key -> sortKey(key, orderBinder, values, standIns));

    plan = havingBinder.prerequisites().attachTo(aggregation.attachTo(plan), aggregation);
    plan = windows.attachTo(Filter.of(plan, And.termsOf(aggregation.regroup(having))));
    Query query = project(itemBinder.prerequisites().attachTo(plan, aggregation));
    return order.isEmpty() ? query : sort(query, order, orderBinder.prerequisites(), standIns);
  }

  private ExpressionBinder binder(String clause) {
    return new ExpressionBinder(environment, from.scope(), clause, new Prerequisites(environment));
  }

  private void addItem(QueryNode.Item item) {
    if (!(item.value() instanceof ExprNode.Star star)) {
      items.add(new Item(item.name(), item.value(), null));
      return;
    }
    List<Scope.Entry> entries = from.scope().under(star.qualifier());
    for (ExpressionBinder outer = environment.outer();
        entries.isEmpty() && !star.qualifier().isEmpty() && outer != null;
        outer = outer.environment().outer()) {
      entries = outer.scope().under(star.qualifier());
    }
    if (entries.isEmpty()) {
      throw environment.locate(
          star.qualifier().isEmpty()
              ? new SqlException(ErrorCode.SYNTAX, "SELECT * needs a FROM clause")
              : ExpressionBinder.unknownQualifier(star.qualifier(), from.scope()),
          star.at());
    }
    entries.forEach(entry -> items.add(new Item(entry.name(), star, entry.column())));
  }

  private void bindGroupBy() {
    ExpressionBinder binder =
        new ExpressionBinder(environment, from.scope(), "GROUP BY", aggregation.beneath());
    ExpressionBinder keyBinder =
        new ExpressionBinder(environment, from.scope(), "GROUP BY", aggregation.beneath())
            .allowAliases(name -> rebindAlias(name, binder));
    try {
      aggregation.groupBy(
          GroupBy.bind(
              select.groupBy(),
              key -> {
                // A table's column wins over an alias here, and loses to it in ORDER BY.
                boolean isColumn =
                    key instanceof ExprNode.Name name
                        && from.scope().entries().stream()
                            .anyMatch(entry -> entry.name().equalsIgnoreCase(name.name()));
                int index = isColumn ? -1 : indexOfItem(key, "GROUP BY");
                if (index < 0) {
                  return keyBinder.bind(key);
                }
                items.get(index).isGroupKey = true;
                return items.get(index).value(binder);
              }));
    } catch (SqlException e) {
      throw environment.locate(e, select.groupBy().getFirst().at());
    }
  }

  private @Nullable Expr rebindAlias(ExprNode.Name name, ExpressionBinder binder) {
    int index = indexOfAlias(name);
    if (index < 0) {
      return null;
    }
    Item item = items.get(index);
    return item.isGroupKey ? item.value(binder) : item.bind(binder);
  }

  /** The item that a bare name or a position stands for, or -1. */
  private int indexOfItem(ExprNode key, String clause) {
    if (key instanceof ExprNode.Constant(Literal(SqlType _, Long position), int at)) {
      if (position < 1 || position > items.size()) {
        throw environment.error(
            ErrorCode.UNKNOWN_COLUMN,
            "%s %d names no column; positions run from 1 to %d"
                .formatted(clause, position, items.size()),
            at);
      }
      return position.intValue() - 1;
    }
    return key instanceof ExprNode.Name name && name.qualifier().isEmpty()
        ? indexOfAlias(name)
        : -1;
  }

  private int indexOfAlias(ExprNode.Name name) {
    int found = -1;
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      if (item.name.equalsIgnoreCase(name.name())) {
        if (found >= 0 && (item.value == null || !item.value.equals(items.get(found).value))) {
          throw environment.error(
              ErrorCode.AMBIGUOUS_NAME,
              "the SELECT list has two columns named \"" + name.name() + "\"",
              name.at());
        }
        found = i;
      }
    }
    return found;
  }

  private Expr sortKey(
      ExprNode key, ExpressionBinder binder, List<Expr> values, List<Column> standIns) {
    int index = indexOfItem(key, "ORDER BY");
    if (index >= 0) {
      return standIns.get(index);
    }
    Expr value = binder.bind(key);
    if (values.contains(value)) {
      return standIns.get(values.indexOf(value));
    }
    // Rows that DISTINCT merges agree on whatever is computed from the SELECT list alone.
    Expr ofItems =
        select.distinct()
            ? inTermsOfItems(
                ExactQuotients.withoutMarks(value),
                values.stream().map(ExactQuotients::withoutMarks).toList(),
                standIns)
            : value;
    if (select.distinct()
        && (!binder.prerequisites().isEmpty() || !standIns.containsAll(ofItems.columns()))) {
      throw environment.error(
          ErrorCode.GROUPING,
          "with SELECT DISTINCT, ORDER BY may use only what the SELECT list has",
          key.at());
    }
    return ofItems;
  }

  private static Expr inTermsOfItems(Expr expr, List<Expr> values, List<Column> standIns) {
    int index = expr instanceof Literal ? -1 : values.indexOf(expr);
    return index >= 0
        ? standIns.get(index)
        : expr.mapChildren(child -> inTermsOfItems(child, values, standIns));
  }

  private Query project(Plan input) {
    Projection projection = new Projection(input, environment.ids());
    List<Column> columns = new ArrayList<>();
    for (Item item : items) {
      Expr value = item.value(itemBinder);
      columns.add(
          projection.columnOf(
              item.isGroupKey ? aggregation.regroupKey(value) : aggregation.regroup(value),
              Projection.displayName(item.name)));
    }
    Plan plan =
        select.distinct() ? SetOperations.distinct(projection.plan(), columns) : projection.plan();
    return new Query(plan, columns, items.stream().map(item -> item.name).toList());
  }

  private Query sort(
      Query query, List<Ordering> order, Prerequisites prerequisites, List<Column> standIns) {
    Map<Column, Column> itemColumns = new HashMap<>();
    for (int i = 0; i < standIns.size(); i++) {
      itemColumns.put(standIns.get(i), query.columns().get(i));
    }
    UnaryOperator<Expr> finish = expr -> aggregation.regroup(expr).substitute(itemColumns);
    Plan input =
        prerequisites.attach(
            query.plan(), prerequisites.drain().stream().map(step -> step.map(finish)).toList());
    Projection projection = new Projection(input, environment.ids());
    List<SortKey> keys = Ordering.sortKeys(order, key -> projection.columnOf(finish.apply(key)));
    return query.withPlan(new Sort(projection.plan(), keys));
  }
}
