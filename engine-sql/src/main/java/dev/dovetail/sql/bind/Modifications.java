package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds INSERT, UPDATE and DELETE, each as a query of the rows that it adds or affects. */
final class Modifications {
  private final Environment environment;
  private final Table table;
  private final List<TableSchema.Field> fields;

  Modifications(Environment environment, Table table) {
    this.environment = environment;
    this.table = table;
    fields = table.schema().fields();
  }

  /** The value in the type of the column that it is stored in. */
  static Expr assign(Expr value, TableSchema.Field field, int at, Environment environment) {
    try {
      return environment.typing().convert(value, field.type());
    } catch (SqlException e) {
      throw environment.error(
          e.code(), "for the column \"" + field.name() + "\": " + e.getMessage(), at);
    }
  }

  Query insert(StatementNode.Insert insert) {
    Query rows =
        insert.rows() instanceof QueryNode.Rows values
            ? new ValuesBinder(environment)
                .bindInto(values, targets(insert, values.rows().getFirst().size()))
            : QueryBinder.bind(insert.rows(), environment);
    List<TableSchema.Field> targets = targets(insert, rows.columns().size());
    int at = insert.rows().at();
    if (rows.columns().size() != targets.size()) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "the query has %d values for %d columns".formatted(rows.columns().size(), targets.size()),
          at);
    }
    List<Expr> values = new ArrayList<>();
    for (TableSchema.Field field : fields) {
      int index = targets.indexOf(field);
      values.add(
          index < 0
              ? Literal.nullOf(field.type())
              : assign(rows.columns().get(index), field, at, environment));
    }
    return project(rows.plan(), values, fields.stream().map(TableSchema.Field::name).toList());
  }

  /** The columns listed, or else the table's first, as many as there are values. */
  private List<TableSchema.Field> targets(StatementNode.Insert insert, int values) {
    return insert.columns().isEmpty()
        ? fields.subList(0, Math.min(values, fields.size()))
        : fieldsNamed(insert.columns());
  }

  List<Integer> assigned(List<StatementNode.Assignment> assignments) {
    return Schemas.ordinals(
        table.schema(),
        assignments.stream().flatMap(each -> each.columns().stream()).toList(),
        environment);
  }

  /** The new values of each row that passes the condition, and then its address. */
  Query affectedRows(
      String alias, List<StatementNode.Assignment> assignments, @Nullable ExprNode where) {
    Query scan =
        environment.context().scan(environment.context().catalog().withRowAddresses(table), alias);
    Scope scope =
        Scope.of(
            new Query(
                scan.plan(),
                scan.columns().subList(0, fields.size()),
                scan.names().subList(0, fields.size())),
            alias);
    Plan affected =
        where == null
            ? scan.plan()
            : Conditions.bind(
                    where,
                    new ExpressionBinder(
                        environment, scope, "WHERE", new Prerequisites(environment)))
                .filter(scan.plan());
    Prerequisites prerequisites = new Prerequisites(environment);
    ExpressionBinder binder = new ExpressionBinder(environment, scope, "UPDATE", prerequisites);
    List<Integer> targets = assigned(assignments);
    List<Expr> values = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (StatementNode.Assignment assignment : assignments) {
      for (Expr written : valuesOf(assignment, binder)) {
        TableSchema.Field field = fields.get(targets.get(values.size()));
        values.add(assign(written, field, assignment.value().at(), environment));
        names.add(field.name());
      }
    }
    values.add(scan.columns().getLast());
    names.add(scan.names().getLast());
    return project(prerequisites.attachTo(affected), values, names);
  }

  private List<Expr> valuesOf(StatementNode.Assignment assignment, ExpressionBinder binder) {
    List<Expr> values = new Predicates(binder).fields(assignment.value());
    if (values.size() != assignment.columns().size()) {
      throw environment.error(
          ErrorCode.SYNTAX,
          "SET has %d values for %d columns".formatted(values.size(), assignment.columns().size()),
          assignment.value().at());
    }
    return values;
  }

  private Query project(Plan input, List<Expr> values, List<String> names) {
    Projection projection = new Projection(input, environment.ids());
    List<Column> columns = new ArrayList<>();
    for (Expr value : values) {
      columns.add(projection.columnOf(value, names.get(columns.size())));
    }
    return new Query(projection.plan(), columns, names);
  }

  private List<TableSchema.Field> fieldsNamed(List<Identifier> names) {
    return Schemas.ordinals(table.schema(), names, environment).stream().map(fields::get).toList();
  }
}
