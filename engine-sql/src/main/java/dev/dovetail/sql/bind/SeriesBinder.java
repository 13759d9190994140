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
import org.jspecify.annotations.Nullable;

/**
 * Binds a call of {@code generate_series}, which includes its stop, or {@code range}, which does
 * not.
 */
final class SeriesBinder {
  static final String SELECT_LIST = "the SELECT list";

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
   * and the function's name works for both.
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
    Prerequisites.Expansion expansion = expansion(alias, arguments);
    binder.prerequisites().add(expansion);
    return new Query(
        binder.prerequisites().attachTo(Values.singleRow()),
        List.of(expansion.column()),
        List.of(call.name()));
  }

  /**
   * The value of PostgreSQL's {@code SELECT generate_series(...)} or of DuckDB's {@code SELECT
   * unnest(range(...))}. Null for any other call, and in any other clause.
   */
  static @Nullable Expr inSelectList(ExprNode.FunctionCall written, ExpressionBinder binder) {
    ExprNode.FunctionCall call =
        written.name().equals("unnest")
                && written.arguments().size() == 1
                && written.arguments().getFirst() instanceof ExprNode.FunctionCall inner
                && FromNode.Series.NAMES.contains(inner.name())
            ? inner
            : written.name().equals("generate_series") ? written : null;
    if (call == null
        || !binder.clause().equals(SELECT_LIST)
        || binder.environment().typing().functions().isRegistered(written.name())) {
      return null;
    }
    SeriesBinder series = new SeriesBinder(call, binder.environment());
    Prerequisites.Expansion expansion = series.expansion("", series.arguments(binder));
    binder.prerequisites().add(expansion);
    return expansion.column();
  }

  private Prerequisites.Expansion expansion(String alias, List<Expr> arguments) {
    Column value = environment.ids().newColumn(alias, call.name(), arguments.getFirst().type());
    return new Prerequisites.Expansion(value, arguments, inclusive, environment.ids());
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
