package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.ArrayList;
import java.util.List;

/** Binds SUMMARIZE: one aggregation over all the columns, whose single row is then unpivoted. */
final class Summaries {
  private static final List<String> NAMES =
      List.of(
          "column_name",
          "column_type",
          "min",
          "max",
          "approx_unique",
          "avg",
          "std",
          "q25",
          "q50",
          "q75",
          "count",
          "null_percentage");

  private final Environment environment;
  private final Typing typing;
  private final Aggregation aggregation;
  private final int at;

  private Summaries(Scope scope, int at, Environment environment) {
    this.environment = environment;
    this.at = at;
    typing = environment.typing();
    aggregation = new Aggregation(environment, scope);
  }

  static Query bind(Relation source, int at, Environment environment) {
    Summaries summaries = new Summaries(source.scope(), at, environment);
    List<List<Expr>> rows = source.scope().under("").stream().map(summaries::rowOf).toList();
    return Unpivots.stack(summaries.aggregation.attachTo(source.plan()), rows, NAMES, environment);
  }

  private List<Expr> rowOf(Scope.Entry entry) {
    SqlType type = entry.column().type();
    boolean hasQuantiles =
        type.isNumeric() || type.equals(SqlType.DATE) || type.equals(SqlType.TIMESTAMP);
    Expr none = Literal.nullOf(SqlType.VARCHAR);
    List<Expr> row =
        new ArrayList<>(
            List.of(
                Literal.text(entry.name()),
                Literal.text(type.toString()),
                text(call("min", entry)),
                text(call("max", entry)),
                call("approx_count_distinct", entry),
                type.isNumeric() ? text(call("avg", entry)) : none,
                type.isNumeric() ? text(call("stddev", entry)) : none));
    for (double share : List.of(0.25, 0.5, 0.75)) {
      row.add(
          hasQuantiles
              ? text(
                  call(
                      "quantile_disc",
                      entry,
                      new ExprNode.Constant(new Literal(SqlType.DOUBLE, share), at)))
              : none);
    }
    Expr rows =
        bind(new ExprNode.FunctionCall("count", List.of(new ExprNode.Star("", at)), at), entry);
    Expr nulls = typing.arithmetic(Arithmetic.Operator.SUBTRACT, rows, call("count", entry));
    Expr percent =
        typing.arithmetic(
            Arithmetic.Operator.DIVIDE,
            typing.arithmetic(
                Arithmetic.Operator.MULTIPLY, nulls, new Literal(SqlType.DOUBLE, 100.0)),
            rows);
    row.add(rows);
    row.add(
        Case.onlyWhere(
            List.of(typing.compare(Comparison.Operator.GREATER, rows, Literal.integer(0))),
            typing.convert(percent, SqlType.decimal(9, 2))));
    return row;
  }

  private Expr call(String aggregate, Scope.Entry entry, ExprNode... more) {
    List<ExprNode> arguments = new ArrayList<>(List.of(more));
    arguments.addFirst(new ExprNode.Name(entry.qualifier(), entry.name(), at));
    return bind(new ExprNode.FunctionCall(aggregate, arguments, at), entry);
  }

  /** Only one column is in sight, since a query may have two of one name. */
  private Expr bind(ExprNode call, Scope.Entry entry) {
    return new ExpressionBinder(
            environment, new Scope(List.of(entry)), "SUMMARIZE", new Prerequisites(environment))
        .allow(aggregation)
        .bind(call);
  }

  private Expr text(Expr value) {
    return typing.convert(value, SqlType.VARCHAR);
  }
}
