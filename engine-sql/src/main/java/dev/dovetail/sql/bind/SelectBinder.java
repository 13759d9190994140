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
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.OrderItem;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Binds one SELECT with its ORDER BY. The plan follows the order in which SQL defines the clauses:
 * FROM, WHERE, GROUP BY, HAVING, windows, QUALIFY, the SELECT list, DISTINCT, ORDER BY.
 */
final class SelectBinder {
  private final QueryNode.Select select;
  private final Environment environment;
  private final Relation from;
  private final Aggregation aggregation;
  private final Windows windows;
  private final ExpressionBinder itemBinder;
  private final SelectList list;
  private final List<SelectList.Item> items;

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
    list = new SelectList(select.items(), from.scope(), environment);
    items = list.items();
    aggregation = new Aggregation(environment, from.scope());
    windows = new Windows(environment, from.scope(), select.windows(), aggregation);
    windows.binder().fallBackOn(list);
    itemBinder = binder(SeriesBinder.SELECT_LIST).allow(aggregation).allow(windows);
  }

  Query bind(List<OrderItem> written) {
    Plan plan =
        select.where() == null
            ? from.plan()
            : Conditions.bind(select.where(), binder("WHERE")).filter(from.plan());
    List<ExprNode> groupBy = isAll(select.groupBy()) ? itemsToGroupBy() : select.groupBy();
    List<OrderItem> orderBy =
        isAll(written.stream().map(OrderItem::key).toList())
            ? orderByAll(written.getFirst())
            : written;
    if (!groupBy.isEmpty()) {
      bindGroupBy(groupBy);
    } else if (select.having() != null) {
      aggregation.groupBy(GroupBy.ALL_ROWS);
    }
    List<Expr> values = items.stream().map(item -> item.value(itemBinder)).toList();
    ExpressionBinder havingBinder = binder("HAVING").allow(aggregation);
    havingBinder.allowAliases(name -> list.rebindAlias(name, havingBinder));
    Expr having =
        select.having() == null ? Literal.TRUE : havingBinder.filter(select.having(), "HAVING");

    ExpressionBinder qualifyBinder = binder("QUALIFY").allow(aggregation).allow(windows);
    Expr qualify =
        select.qualify() == null ? Literal.TRUE : qualifyBinder.filter(select.qualify(), "QUALIFY");
    boolean sorts = !orderBy.isEmpty() || !select.distinctOn().isEmpty();

    // ORDER BY may add aggregates, so it is bound before the items have columns, with stand-ins.
    List<Column> standIns =
        !sorts
            ? List.of()
            : values.stream().map(value -> environment.ids().newColumn("", value.type())).toList();
    ExpressionBinder orderBinder = binder("ORDER BY").allow(aggregation).allow(windows);
    orderBinder.allowAliases(
        name -> list.indexOfAlias(name) < 0 ? null : standIns.get(list.indexOfAlias(name)));
    List<Ordering> order =
        Ordering.bind(orderBy, key -> sortKey(key, orderBinder, values, standIns));
    List<Expr> distinctOn =
        select.distinctOn().stream()
            .map(key -> sortKey(key, orderBinder, values, standIns))
            .toList();

    plan = havingBinder.prerequisites().attachTo(aggregation.attachTo(plan), aggregation);
    plan = windows.attachTo(Filter.of(plan, And.termsOf(aggregation.regroup(having))));
    plan =
        Filter.of(
            qualifyBinder.prerequisites().attachTo(plan, aggregation),
            And.termsOf(aggregation.regroup(qualify)));
    Query query = project(itemBinder.prerequisites().attachTo(plan, aggregation));
    return sorts ? sort(query, order, distinctOn, orderBinder.prerequisites(), standIns) : query;
  }

  private ExpressionBinder binder(String clause) {
    return new ExpressionBinder(environment, from.scope(), clause, new Prerequisites(environment))
        .fallBackOn(list);
  }

  private static boolean isAll(List<ExprNode> keys) {
    return keys.size() == 1
        && keys.getFirst() instanceof ExprNode.Star star
        && star.qualifier().isEmpty();
  }

  private ExprNode positionOf(int index) {
    return new ExprNode.Constant(Literal.integer(index + 1), items.get(index).node.at());
  }

  private List<OrderItem> orderByAll(OrderItem all) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> new OrderItem(positionOf(i), all.descending(), all.nullsFirst()))
        .toList();
  }

  /** GROUP BY ALL: the items that are not constant, and have no aggregate or window function. */
  private List<ExprNode> itemsToGroupBy() {
    List<ExprNode> keys = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      // Only binding tells what an item holds, so it is bound on trial, and the result is dropped.
      Aggregation aggregates = new Aggregation(environment, from.scope());
      Windows functions = new Windows(environment, from.scope(), select.windows(), aggregates);
      functions.binder().fallBackOn(list);
      Expr value =
          items.get(i).bind(binder(SeriesBinder.SELECT_LIST).allow(aggregates).allow(functions));
      if (!aggregates.isActive() && functions.isEmpty() && !Typing.isConstant(value)) {
        keys.add(positionOf(i));
      }
    }
    return keys;
  }

  private void bindGroupBy(List<ExprNode> keys) {
    ExpressionBinder binder =
        new ExpressionBinder(environment, from.scope(), "GROUP BY", aggregation.beneath())
            .fallBackOn(list);
    ExpressionBinder keyBinder =
        new ExpressionBinder(environment, from.scope(), "GROUP BY", aggregation.beneath())
            .allowAliases(name -> list.rebindAlias(name, binder));
    try {
      aggregation.groupBy(
          GroupBy.bind(
              keys,
              key -> {
                // A table's column wins over an alias here, and loses to it in ORDER BY.
                boolean isColumn =
                    key instanceof ExprNode.Name name
                        && from.scope().entries().stream()
                            .anyMatch(entry -> entry.name().equalsIgnoreCase(name.name()));
                int index = isColumn ? -1 : list.indexOfItem(key, "GROUP BY");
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

  private Expr sortKey(
      ExprNode key, ExpressionBinder binder, List<Expr> values, List<Column> standIns) {
    int index = list.indexOfItem(key, "ORDER BY");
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
    for (SelectList.Item item : items) {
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
      Query query,
      List<Ordering> order,
      List<Expr> distinctOn,
      Prerequisites prerequisites,
      List<Column> standIns) {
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
    List<Column> groups = projection.columnsOf(distinctOn.stream().map(finish).toList());
    Plan rows = groups.isEmpty() ? projection.plan() : firstOfEach(groups, keys, projection.plan());
    return query.withPlan(keys.isEmpty() ? rows : new Sort(rows, keys));
  }

  /** DISTINCT ON. Without an order of its own, it goes by that of a sorted subquery. */
  private Plan firstOfEach(List<Column> groups, List<SortKey> keys, Plan input) {
    List<SortKey> order = keys.isEmpty() ? InheritedOrder.of(input, true, environment) : keys;
    Window numbered =
        RowNumbers.over(
            input,
            WindowCall.Kind.ROW_NUMBER,
            groups,
            order.stream().filter(key -> !groups.contains(key.column())).toList(),
            environment.ids());
    return RowNumbers.atMost(numbered, Literal.bigint(1), environment.typing());
  }
}
