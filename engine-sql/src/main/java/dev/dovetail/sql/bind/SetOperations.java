package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds UNION, INTERSECT and EXCEPT from simpler operators. The last two are semi and anti joins
 * in which NULL equals NULL. Their ALL forms first number the copies of each row on both sides, so
 * that the third copy on the left matches only a third copy on the right.
 */
final class SetOperations {
  private final Environment environment;

  SetOperations(Environment environment) {
    this.environment = environment;
  }

  static Plan distinct(Plan plan, List<Column> columns) {
    return new Aggregate(plan, columns.stream().distinct().toList(), List.of());
  }

  Query bind(QueryNode.SetOperation node) {
    boolean byName = node.operator() == QueryNode.SetOperator.UNION_BY_NAME;
    List<Query> operands = new ArrayList<>();
    for (QueryNode operand : node.operands()) {
      operands.add(QueryBinder.bind(operand, environment));
      if (!byName) {
        checkWidth(node, operand, operands.getFirst(), operands.getLast());
      }
    }
    return combine(node, byName ? alignedByName(operands) : operands);
  }

  /** Gives each operand all the names that any has, with NULL for those that it lacks. */
  private List<Query> alignedByName(List<Query> operands) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names =
        operands.stream().flatMap(operand -> operand.names().stream()).filter(seen::add).toList();
    List<Query> aligned = new ArrayList<>();
    for (Query operand : operands) {
      Scope scope = Scope.of(operand, "");
      List<Expr> values =
          names.stream()
              .map(name ->
                  scope.find("", name) instanceof Scope.Entry entry
                      ? valueOf(operand, operand.columns().indexOf(entry.column()))
                      : Literal.nullOf(SqlType.NULL))
              .toList();
      aligned.add(Projection.query(operand.plan(), values, names, environment.ids()));
    }
    return aligned;
  }

  /**
   * Checks that one operand of the node, which is bound as {@code query}, is as wide as the first.
   */
  void checkWidth(QueryNode.SetOperation node, QueryNode operand, Query first, Query query) {
    if (query.columns().size() != first.columns().size()) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "the queries of %s must have equally many columns, not %d and %d"
              .formatted(node.operator(), first.columns().size(), query.columns().size()),
          operand.at());
    }
  }

  /** Applies the node's operator to operands that have been bound. */
  Query combine(QueryNode.SetOperation node, List<Query> operands) {
    List<Query> unified = unify(operands, node.operator().name().replace('_', ' '));
    Query result =
        switch (node.operator()) {
          case UNION, UNION_BY_NAME -> union(unified);
          case INTERSECT -> match(JoinKind.SEMI, unified, node.all());
          case EXCEPT -> match(JoinKind.ANTI, unified, node.all());
        };
    return node.all() ? result : result.withPlan(distinct(result.plan(), result.columns()));
  }

  private List<Query> unify(List<Query> operands, String operator) {
    List<List<Expr>> byColumn = new ArrayList<>();
    for (int i = 0; i < operands.getFirst().columns().size(); i++) {
      int column = i;
      byColumn.add(
          environment
              .typing()
              .unify(
                  operands.stream().map(operand -> valueOf(operand, column)).toList(), operator));
    }
    List<Query> unified = new ArrayList<>();
    for (Query operand : operands) {
      Projection projection = new Projection(operand.plan(), environment.ids());
      List<Column> columns =
          projection.columnsOf(
              byColumn.stream().map(values -> values.get(unified.size())).toList());
      unified.add(new Query(projection.plan(), columns, operand.names()));
    }
    return unified;
  }

  /** A literal in the SELECT list adapts to the other queries' type, as it would in a CASE. */
  static Expr valueOf(Query query, int index) {
    Column column = query.columns().get(index);
    if (query.plan() instanceof Project project) {
      for (Project.Assignment assignment : project.assignments()) {
        if (assignment.column().equals(column) && assignment.value() instanceof Literal literal) {
          return literal;
        }
      }
    }
    return column;
  }

  /** UNION ALL of operands whose types agree. */
  Query union(List<Query> operands) {
    Query first = operands.getFirst();
    List<Column> output = new ArrayList<>();
    for (Column column : first.columns()) {
      output.add(
          environment
              .ids()
              .newColumn(Projection.displayName(first.names().get(output.size())), column.type()));
    }
    return new Query(
        new UnionAll(
            operands.stream().map(Query::plan).toList(),
            output,
            operands.stream().map(Query::columns).toList()),
        output,
        first.names());
  }

  private Query match(JoinKind kind, List<Query> operands, boolean all) {
    Query result = operands.getFirst();
    for (Query operand : operands.subList(1, operands.size())) {
      Query left = all ? numberCopies(result) : result;
      Query right = all ? numberCopies(operand) : operand;
      List<Expr> conditions =
          IntStream.range(0, left.columns().size())
              .mapToObj(i ->
                  environment
                      .typing()
                      .compare(
                          Comparison.Operator.NOT_DISTINCT,
                          left.columns().get(i),
                          right.columns().get(i)))
              .toList();
      result =
          result.withPlan(
              environment.budget().check(new Join(kind, left.plan(), right.plan(), conditions)));
    }
    return result;
  }

  private Query numberCopies(Query query) {
    Column copy = environment.ids().newColumn("copy", SqlType.BIGINT);
    WindowCall number =
        new WindowCall(copy, WindowCall.Kind.ROW_NUMBER, null, List.of(), WindowFrame.DEFAULT);
    Plan plan =
        new Window(
            query.plan(), query.columns().stream().distinct().toList(), List.of(), List.of(number));
    List<Column> columns = Stream.concat(query.columns().stream(), Stream.of(copy)).toList();
    return new Query(plan, columns, columns.stream().map(Column::name).toList());
  }
}
