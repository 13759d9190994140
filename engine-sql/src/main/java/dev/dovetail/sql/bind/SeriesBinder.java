package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.scan.SeriesTable;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import java.util.ArrayList;
import java.util.List;

/**
 * Binds a call of {@code generate_series}, which includes its stop, or {@code range}, which does
 * not.
 */
final class SeriesBinder {
  private final ExprNode.FunctionCall call;
  private final Environment environment;
  private final Typing typing;
  private final boolean inclusive;

  SeriesBinder(ExprNode.FunctionCall call, Environment environment) {
    this.call = call;
    this.environment = environment;
    typing = environment.typing();
    inclusive = call.name().equals("generate_series");
  }

  /**
   * The names under an alias that lists no columns. PostgreSQL gives the alias to the column too,
   * while DuckDB keeps the function's name. Each function follows the system that it comes from,
   * and {@code alias.function} works for both.
   */
  static Scope namesUnder(String alias, FromNode.Series node, Column column) {
    String function = node.call().name();
    boolean renames = function.equals("generate_series");
    Scope.Entry own = new Scope.Entry(alias, function, column, renames);
    return new Scope(
        renames ? List.of(new Scope.Entry(alias, alias, column, false), own) : List.of(own));
  }

  /** The series as a source of rows. Its arguments may read the queries around it. */
  Query bind(String alias) {
    ExpressionBinder binder =
        new ExpressionBinder(
            environment,
            Scope.EMPTY,
            "the arguments of " + call.name(),
            new Prerequisites(environment));
    List<Expr> arguments = arguments(binder).stream().map(typing::tryFold).toList();
    if (arguments.get(0) instanceof Literal start
        && arguments.get(1) instanceof Literal stop
        && arguments.get(2) instanceof Literal step
        && SeriesTable.of(call.name(), start, stop, step, inclusive) instanceof Table table) {
      return environment.context().scan(table, alias);
    }
    Column value = environment.ids().newColumn(alias, call.name(), arguments.getFirst().type());
    Projection row =
        new Projection(binder.prerequisites().attachTo(Values.singleRow()), environment.ids());
    List<Column> columns = row.columnsOf(arguments);
    return new Query(
        new Series(row.plan(), value, columns.get(0), columns.get(1), columns.get(2), inclusive),
        List.of(value),
        List.of(call.name()));
  }

  /** The start, the stop and the step, with the types that {@link Series} asks for. */
  private List<Expr> arguments(ExpressionBinder binder) {
    List<Expr> written = new ArrayList<>(binder.bindAll(Calls.arguments(call, 1, 3)));
    if (written.stream()
        .map(Expr::type)
        .anyMatch(type ->
            type.equals(SqlType.DATE)
                || type.equals(SqlType.TIMESTAMP)
                || type.equals(SqlType.INTERVAL))) {
      return times(written);
    }
    if (written.size() == 1) {
      written.addFirst(Literal.integer(0));
    }
    if (written.size() == 2) {
      written.add(Literal.integer(1));
    }
    if (written.stream().anyMatch(each -> !each.type().isExact() && !Typing.isUntyped(each))) {
      throw wrongTypes();
    }
    List<Expr> numbers = typing.unify(written, call.name());
    SqlType type = slotType(numbers.getFirst().type());
    return numbers.stream().map(each -> typing.convert(each, type)).toList();
  }

  /** The values are counted in 64 bits. */
  private SqlType slotType(SqlType common) {
    if (!common.isExact() || common.scale() > SqlType.LONG_PRECISION) {
      throw wrongTypes();
    }
    if (common.scale() > 0) {
      return SqlType.decimal(SqlType.LONG_PRECISION, common.scale());
    }
    return inclusive && common.precision() <= SqlType.INTEGER.precision() && common.isInteger()
        ? SqlType.INTEGER
        : SqlType.BIGINT;
  }

  private List<Expr> times(List<Expr> written) {
    List<SqlType> types = List.of(SqlType.TIMESTAMP, SqlType.TIMESTAMP, SqlType.INTERVAL);
    if (written.size() != types.size()) {
      throw wrongTypes();
    }
    List<Expr> converted = new ArrayList<>();
    for (Expr each : written) {
      SqlType wanted = types.get(converted.size());
      if (!Typing.isUntyped(each) && !wanted.equals(Coercion.commonType(each.type(), wanted))) {
        throw wrongTypes();
      }
      converted.add(typing.convert(each, wanted));
    }
    return converted;
  }

  private SqlException wrongTypes() {
    return Typing.mismatch(
        call.name()
            + " takes integers or decimals, or two dates or timestamps and a step such as INTERVAL '1 day'; cast other values to one of these");
  }
}
