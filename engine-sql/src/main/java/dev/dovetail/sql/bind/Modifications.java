package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds INSERT, UPDATE and DELETE, each as a query of the rows that the table is to get. */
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
    return project(rows.plan(), values);
  }

  /** The columns listed, or else the table's first, as many as there are values. */
  private List<TableSchema.Field> targets(StatementNode.Insert insert, int values) {
    return insert.columns().isEmpty()
        ? fields.subList(0, Math.min(values, fields.size()))
        : fieldsNamed(insert.columns());
  }

  /** Every row's values after the assignments, and then whether the condition holds for it. */
  Query rewrite(
      String alias, List<StatementNode.Assignment> assignments, @Nullable ExprNode where) {
    Query scan = environment.context().scan(table, alias);
    Scope scope = Scope.of(scan, alias);
    Prerequisites prerequisites = new Prerequisites(environment);
    Column affected = environment.ids().newColumn("affected", SqlType.BOOLEAN);
    Expr condition =
        where == null
            ? Literal.TRUE
            : Conditions.bind(
                    where, new ExpressionBinder(environment, scope, "WHERE", prerequisites))
                .asValue();
    prerequisites.add(new Prerequisites.Computed(affected, condition));

    ExpressionBinder binder = new ExpressionBinder(environment, scope, "UPDATE", prerequisites);
    Guard guard = new Guard(binder);
    guard.require(affected, Is.Test.TRUE);
    List<Expr> values = new ArrayList<>(scan.columns());
    Iterator<TableSchema.Field> targets =
        fieldsNamed(assignments.stream().flatMap(each -> each.columns().stream()).toList())
            .iterator();
    for (StatementNode.Assignment assignment : assignments) {
      for (Expr written : binder.branch(guard, () -> valuesOf(assignment, binder))) {
        TableSchema.Field field = targets.next();
        Expr value = assign(written, field, assignment.value().at(), environment);
        int ordinal = fields.indexOf(field);
        values.set(ordinal, new Case(List.of(new Case.When(affected, value)), values.get(ordinal)));
      }
    }
    values.add(affected);
    return project(prerequisites.attachTo(scan.plan()), values);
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

  private Query project(Plan input, List<Expr> values) {
    Projection projection = new Projection(input, environment.ids());
    List<Column> columns = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Expr value : values) {
      names.add(names.size() < fields.size() ? fields.get(names.size()).name() : "affected");
      columns.add(projection.columnOf(value, names.getLast()));
    }
    return new Query(projection.plan(), columns, names);
  }

  private List<TableSchema.Field> fieldsNamed(List<Identifier> names) {
    return Schemas.ordinals(table.schema(), names, environment).stream().map(fields::get).toList();
  }
}
