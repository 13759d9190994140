package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Values;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.parse.Syntax;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions that a table's definition keeps as text: defaults, checks and index keys.
 */
final class StoredExpressions {
  private StoredExpressions() {}

  /** What the column gets if it is given no value. */
  static Expr defaultOf(TableSchema.Field field, BindContext context) {
    String sql = field.byDefault().sql();
    if (sql == null) {
      return Literal.nullOf(field.type());
    }
    return within(
        "the default of \"" + field.name() + "\"",
        sql,
        context,
        (node, environment) ->
            environment.typing().toColumn(bind(node, "DEFAULT", _ -> null, environment), field));
  }

  static BoundStatement.RowChecks checks(
      TableSchema schema, List<Constraint.Check> checks, BindContext context) {
    List<Column> columns = columnsOf(schema, context);
    List<Expr> violations = new ArrayList<>();
    for (Constraint.Check check : checks) {
      Expr condition =
          within(
              "the constraint \"" + check.name() + "\"",
              check.condition(),
              context,
              (node, environment) ->
                  environment
                      .typing()
                      .condition(overRow(node, schema, columns, _ -> {}, environment), "CHECK"));
      violations.add(
          new ExactQuotients(context.typing().functions(), Map.of())
              .rewrite(new Is(condition, Is.Test.FALSE)));
    }
    return new BoundStatement.RowChecks(checks, columns, violations);
  }

  /** Binds an expression over a row, and returns each place where it names a column. */
  static List<ExprNode.Name> mentions(ExprNode node, TableSchema schema, Environment environment) {
    // An ordinary scope gives the better errors, but only a lookup learns where each name stands.
    Query row =
        new Query(
            Values.singleRow(),
            columnsOf(schema, environment.context()),
            schema.fields().stream().map(TableSchema.Field::name).toList());
    new ExpressionBinder(
            environment, Scope.of(row, ""), "a constraint", new Prerequisites(environment))
        .bind(node);
    List<ExprNode.Name> mentions = new ArrayList<>();
    overRow(node, schema, row.columns(), mentions::add, environment);
    return mentions;
  }

  static boolean reads(String sql, TableSchema schema, String column, BindContext context) {
    return !placesOf(sql, schema, column, context).isEmpty();
  }

  /** The expression after a column has got another name. */
  static String renamed(
      String sql, TableSchema schema, String column, String newName, BindContext context) {
    Set<Integer> places = placesOf(sql, schema, column, context);
    StringBuilder renamed = new StringBuilder(sql);
    for (Syntax.Span span : Syntax.spans(sql).reversed()) {
      if (places.contains(span.start())) {
        renamed.replace(span.start(), span.end(), Syntax.quote(newName));
      }
    }
    return renamed.toString();
  }

  private static Set<Integer> placesOf(
      String sql, TableSchema schema, String column, BindContext context) {
    return within(sql, sql, context, (node, environment) -> mentions(node, schema, environment))
        .stream()
        .filter(name -> name.name().equalsIgnoreCase(column))
        .map(ExprNode.Name::at)
        .collect(Collectors.toSet());
  }

  private static List<Column> columnsOf(TableSchema schema, BindContext context) {
    return schema.fields().stream()
        .map(field -> context.ids().newColumn(field.name(), field.type()))
        .toList();
  }

  private static Expr overRow(
      ExprNode node,
      TableSchema schema,
      List<Column> columns,
      Consumer<ExprNode.Name> onMention,
      Environment environment) {
    return bind(
        node,
        "a constraint",
        name -> {
          onMention.accept(name);
          return columns.get(
              Schemas.ordinal(schema, new Identifier(name.name(), name.at()), environment));
        },
        environment);
  }

  private static Expr bind(
      ExprNode node,
      String clause,
      Function<ExprNode.Name, @Nullable Expr> columns,
      Environment environment) {
    Prerequisites prerequisites = new Prerequisites(environment);
    Expr bound =
        new ExpressionBinder(environment, Scope.EMPTY, clause, prerequisites)
            .allowAliases(columns)
            .bind(node);
    Map<Column, Expr> computed = new HashMap<>();
    for (Prerequisites.Step step : prerequisites.drain()) {
      if (!(step instanceof Prerequisites.Computed operand)) {
        throw environment.error(
            ErrorCode.UNSUPPORTED, "subqueries are not allowed in " + clause, node.at());
      }
      if (operand.value().isVolatile()) {
        throw environment.error(
            ErrorCode.UNSUPPORTED,
            clause + " cannot test a random value more than once",
            node.at());
      }
      computed.put(operand.column(), operand.value().substitute(computed));
    }
    return bound.substitute(computed);
  }

  /** Errors have no position, since the text is not the statement's. */
  private static <T> T within(
      String owner, String sql, BindContext context, BiFunction<ExprNode, Environment, T> binding) {
    StatementText source = StatementText.of(sql);
    try {
      return binding.apply(
          SqlParser.expression(source, context.cancellation()),
          new Environment(context, source, null, null));
    } catch (SqlException e) {
      throw e.code() == ErrorCode.CANCELLED
          ? e
          : new SqlException(e.code(), "in " + owner + ": " + e.getMessage(), e.getCause());
    }
  }
}
