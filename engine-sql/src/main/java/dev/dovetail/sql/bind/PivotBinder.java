package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Binds PIVOT as one grouping. {@code PIVOT sales ON year USING sum(amount)} gets a column {@code
 * sum(amount) FILTER (WHERE year = 2024)} for each year. Unless the years are listed, a query that
 * runs during binding finds them.
 */
final class PivotBinder {
  private static final int MOST_COLUMNS = 2000;

  /** The rows of a group that go into one column, and the parts of that column's name. */
  private record Cell(List<Expr> conditions, List<String> labels) {}

  private record Value(Literal value, String label) {}

  private final FromNode.Pivoted node;
  private final Relation source;
  private final Environment environment;
  private final Typing typing;
  private final Aggregation aggregation;
  private final Set<Column> read = new HashSet<>();

  PivotBinder(FromNode.Pivoted node, Relation source, Environment environment) {
    this.node = node;
    this.source = source;
    this.environment = environment;
    typing = environment.typing();
    environment.context().properties().index(source.plan());
    aggregation = new Aggregation(environment, source.scope());
  }

  Query bind() {
    List<Cell> cells = List.of(new Cell(List.of(), List.of()));
    for (FromNode.PivotKey key : node.keys()) {
      cells = divide(cells, key);
    }
    ExpressionBinder binder =
        new ExpressionBinder(environment, source.scope(), "PIVOT", new Prerequisites(environment))
            .allow(aggregation);
    List<Expr> totals =
        node.aggregates().stream().map(each -> aggregate(each.value(), binder)).toList();
    List<Scope.Entry> groups = groups();
    List<Expr> values = new ArrayList<>(groups.stream().map(Scope.Entry::column).toList());
    List<String> names = new ArrayList<>(groups.stream().map(Scope.Entry::name).toList());
    aggregation.groupBy(GroupBy.ALL_ROWS.withKeysInAllSets(values.stream().distinct().toList()));
    for (Cell cell : cells) {
      for (int i = 0; i < totals.size(); i++) {
        values.add(aggregation.restricted(totals.get(i), And.of(cell.conditions())));
        names.add(nameOf(cell, node.aggregates().get(i)));
      }
    }
    if (values.isEmpty()) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "this PIVOT has no column: its key has no value, and it groups by nothing");
    }
    Plan grouped =
        binder.prerequisites().attachTo(aggregation.attachTo(source.plan()), aggregation);
    return Projection.query(
        grouped,
        values.stream().map(aggregation::regroup).toList(),
        madeUnique(names),
        environment.ids());
  }

  private Expr aggregate(ExprNode written, ExpressionBinder binder) {
    Expr total = binder.bind(written);
    if (total.columns().stream().allMatch(source.scope()::contains)) {
      throw environment.error(
          ErrorCode.GROUPING,
          "PIVOT needs an aggregate here, such as sum(x) or any_value(x)",
          written.at());
    }
    return total;
  }

  private List<Scope.Entry> groups() {
    if (node.groups().isEmpty()) {
      read.addAll(aggregation.columnsRead());
      return source.scope().under("").stream()
          .filter(entry -> !read.contains(entry.column()))
          .toList();
    }
    return node.groups().stream()
        .map(name ->
            source.scope().require(new ExprNode.Name("", name.text(), name.at()), environment))
        .toList();
  }

  /** Divides each cell by the values of one more key. */
  private List<Cell> divide(List<Cell> cells, FromNode.PivotKey written) {
    Expr key =
        new ExpressionBinder(environment, source.scope(), "the key of PIVOT", aggregation.beneath())
            .bind(written.key());
    key.collectColumns(read);
    List<Value> values =
        written.query() != null
            ? valuesOf(QueryBinder.bind(written.query(), environment), written.key().at())
            : written.values().isEmpty()
                ? valuesInData(written.key())
                : written.values().stream().map(this::listed).toList();
    if ((long) cells.size() * values.size() * node.aggregates().size() > MOST_COLUMNS) {
      throw environment.error(
          ErrorCode.TOO_COMPLEX,
          "PIVOT may make at most " + MOST_COLUMNS + " columns; list the values with IN",
          written.key().at());
    }
    List<Cell> divided = new ArrayList<>();
    for (Cell cell : cells) {
      for (Value each : values) {
        Expr test =
            each.value().isNull()
                ? new Is(key, Is.Test.NULL)
                : typing.compare(Comparison.Operator.EQUAL, key, each.value());
        divided.add(
            new Cell(
                Stream.concat(cell.conditions().stream(), Stream.of(test)).toList(),
                Stream.concat(cell.labels().stream(), Stream.of(each.label())).toList()));
      }
    }
    return divided;
  }

  /** A name in the list stands for its text, as in SQL Server's {@code IN ([2023], [2024])}. */
  private Value listed(FromNode.Labelled written) {
    Literal value =
        written.value() instanceof ExprNode.Name name
            ? Literal.text(name.name())
            : environment.constant(written.value(), "a value of PIVOT");
    return new Value(value, written.alias() != null ? written.alias() : textOf(value));
  }

  private List<Value> valuesInData(ExprNode written) {
    Prerequisites needs = new Prerequisites(environment);
    Expr key =
        new ExpressionBinder(environment, source.scope(), "the key of PIVOT", needs).bind(written);
    Projection projection = new Projection(needs.attachTo(source.plan()), environment.ids());
    Column column = projection.columnOf(key);
    Plan present = Filter.of(projection.plan(), List.of(new Is(column, Is.Test.NOT_NULL)));
    Plan sorted =
        new Sort(
            SetOperations.distinct(present, List.of(column)),
            List.of(new SortKey(column, false, false)));
    return valuesOf(new Query(sorted, List.of(column), List.of("value")), written.at());
  }

  private List<Value> valuesOf(Query query, int at) {
    if (query.columns().size() != 1) {
      throw environment.error(ErrorCode.SYNTAX, "the query after IN must have one column", at);
    }
    if (environment.context().sharedPlans().isCorrelated(query.plan())) {
      throw environment.error(
          ErrorCode.UNSUPPORTED,
          "a PIVOT that reads an outer query must list its values with IN",
          at);
    }
    Query enough = query.withPlan(new Limit(query.plan(), MOST_COLUMNS + 1, 0));
    List<Literal> found =
        environment.context().catalog().valuesOf(Binder.finish(enough, environment));
    // A list that was cut short keeps its repeats, so that it is refused as too long.
    return (found.size() > MOST_COLUMNS ? found.stream() : found.stream().distinct())
        .map(value -> new Value(value, textOf(value)))
        .toList();
  }

  private String textOf(Literal value) {
    Object text =
        typing.constant(typing.convert(value, SqlType.VARCHAR), "a value of PIVOT").value();
    return text == null ? "NULL" : text.equals("") ? "''" : text.toString();
  }

  private String nameOf(Cell cell, FromNode.Labelled aggregate) {
    List<String> parts = new ArrayList<>(cell.labels());
    if (aggregate.alias() != null || node.aggregates().size() > 1 || parts.isEmpty()) {
      parts.add(aggregate.alias() != null ? aggregate.alias() : aggregate.text());
    }
    return String.join("_", parts);
  }

  /** Names ignore case, so the values 'a' and 'A' give the columns a and A_1. */
  private static List<String> madeUnique(List<String> names) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> unique = new ArrayList<>();
    for (String name : names) {
      String chosen = name;
      for (int copy = 1; !taken.add(chosen); copy++) {
        chosen = name + "_" + copy;
      }
      unique.add(chosen);
    }
    return unique;
  }
}
