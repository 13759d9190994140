package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Binds one definition of WITH RECURSIVE. The queries of its UNION that read the definition's own
 * name are the step, and those before them the base. With no such query it is an ordinary
 * definition.
 *
 * <p>The step can be bound only when the working table has types, and those depend on what the step
 * gives. So they start as the base's, and the step is bound again for as long as it widens them.
 */
final class RecursionBinder {
  private final QueryNode.Definition definition;
  private final QueryNode.SetOperation union;
  private final Environment environment;
  private final SetOperations operations;
  private final int id;

  /** The working table's columns, which become the recursion's output. */
  private List<Column> columns = List.of();

  private int reads;

  private RecursionBinder(
      QueryNode.Definition definition, QueryNode.SetOperation union, Environment environment) {
    this.definition = definition;
    this.union = union;
    this.environment = environment;
    operations = new SetOperations(environment);
    id = environment.ids().nextId();
  }

  static Query bind(QueryNode.Definition definition, Environment outside) {
    String name = definition.name().text();
    Environment environment =
        outside.with(
            name,
            _ -> {
              throw new SqlException(
                  ErrorCode.SYNTAX,
                  "\""
                      + name
                      + "\" can read itself only in the form (first rows UNION [ALL] query that reads it), with no ORDER BY or LIMIT on the whole");
            });
    QueryNode query = definition.query();
    if (query instanceof QueryNode.WithClause with) {
      environment = CommonTables.define(with, environment);
      query = with.body();
    }
    return query instanceof QueryNode.SetOperation union
            && union.operator() == QueryNode.SetOperator.UNION
        ? new RecursionBinder(definition, union, environment).bindUnion()
        : environment.rename(QueryBinder.bind(query, environment), definition.columns());
  }

  private Query bindUnion() {
    List<QueryNode> operands = union.operands();
    List<Query> firstRows = new ArrayList<>();
    firstRows.add(
        environment.rename(
            QueryBinder.bind(operands.getFirst(), environment), definition.columns()));
    while (firstRows.size() < operands.size()) {
      Query base =
          firstRows.size() == 1 ? firstRows.getFirst() : operations.combine(union, firstRows);
      setTypes(base, base.columns().stream().map(Column::type).toList());
      Query next = bindOperand(operands.get(firstRows.size()), base);
      if (reads > 0) {
        return recursion(base, next, operands.subList(firstRows.size(), operands.size()));
      }
      firstRows.add(next);
    }
    return operations.combine(union, firstRows);
  }

  private Query recursion(Query base, Query firstStep, List<QueryNode> stepNodes) {
    List<Query> steps = new ArrayList<>(List.of(firstStep));
    while (true) {
      for (QueryNode node : stepNodes.subList(steps.size(), stepNodes.size())) {
        int readsBefore = reads;
        steps.add(bindOperand(node, base));
        if (reads == readsBefore) {
          throw environment.error(
              ErrorCode.SYNTAX,
              "the queries that do not read \""
                  + definition.name().text()
                  + "\" must come before those that do",
              node.at());
        }
      }
      List<SqlType> wider =
          IntStream.range(0, columns.size()).mapToObj(i -> typeToHold(i, base, steps)).toList();
      if (wider.equals(columns.stream().map(Column::type).toList())) {
        break;
      }
      setTypes(base, wider);
      steps.clear();
    }
    Query first = converted(base);
    Query step =
        steps.size() == 1
            ? converted(steps.getFirst())
            : operations.union(steps.stream().map(this::converted).toList());
    Plan plan =
        new RecursiveUnion(
            id,
            definition.name().text(),
            !union.all(),
            columns,
            first.plan(),
            first.columns(),
            step.plan(),
            step.columns());
    return new Query(environment.budget().check(plan), columns, base.names());
  }

  private void setTypes(Query base, List<SqlType> types) {
    columns =
        IntStream.range(0, types.size())
            .mapToObj(i ->
                environment
                    .ids()
                    .newColumn(Projection.displayName(base.names().get(i)), types.get(i)))
            .toList();
  }

  private Query bindOperand(QueryNode node, Query base) {
    Environment inStep =
        environment.with(definition.name().text(), alias -> readWorkingTable(alias, base.names()));
    Query query =
        environment.context().sharedPlans().inStepOf(id, () -> QueryBinder.bind(node, inStep));
    operations.checkWidth(union, node, base, query);
    return query;
  }

  private Query readWorkingTable(String alias, List<String> names) {
    reads++;
    List<Column> output =
        columns.stream()
            .map(column -> environment.ids().newColumn(alias, column.name(), column.type()))
            .toList();
    return new Query(new SharedScan(id, definition.name().text(), output, columns), output, names);
  }

  /** The type in which a column holds both what it does now and what the steps give. */
  private SqlType typeToHold(int index, Query base, List<Query> steps) {
    List<Expr> values = new ArrayList<>(List.of(columns.get(index)));
    steps.forEach(step -> values.add(SetOperations.valueOf(step, index)));
    SqlType present = columns.get(index).type();
    SqlType common = environment.typing().unify(values, "UNION").getFirst().type();
    if (common.equals(present)
        || (present.equals(SqlType.DATE) && common.equals(SqlType.TIMESTAMP))) {
      // A calendar that adds INTERVAL '1 day' stays one of dates, as in DuckDB.
      return present;
    }
    if (common.kind() != SqlType.Kind.DECIMAL) {
      return common;
    }
    // Each round of a sum may add a digit, and each round of a product decimal places without end.
    boolean gainsPlacesAgain =
        common.scale() > present.scale()
            && present.scale() > base.columns().get(index).type().scale();
    return gainsPlacesAgain
        ? SqlType.DOUBLE
        : SqlType.decimal(SqlType.MAX_PRECISION, common.scale());
  }

  private Query converted(Query query) {
    Projection projection = new Projection(query.plan(), environment.ids());
    List<Column> converted = new ArrayList<>();
    for (Column column : columns) {
      Expr value = SetOperations.valueOf(query, converted.size());
      converted.add(projection.columnOf(environment.typing().convert(value, column.type())));
    }
    return new Query(projection.plan(), converted, query.names());
  }
}
