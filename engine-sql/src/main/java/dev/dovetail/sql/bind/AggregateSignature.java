package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.OrderItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An aggregate function with its arguments, in the types that it takes. */
record AggregateSignature(AggregateFunction function, List<Expr> arguments) {
  static AggregateSignature bind(ExprNode.FunctionCall call, ExpressionBinder binder) {
    Typing typing = binder.environment().typing();
    AggregateFunction function = Objects.requireNonNull(typing.aggregates().get(call.name()));
    if (function == AggregateFunction.COUNT && countsRows(call)) {
      return new AggregateSignature(AggregateFunction.COUNT_ROWS, List.of());
    }
    if (isOrderedSet(call, function)) {
      return bindOrderedSet(call, function, binder);
    }
    List<AggregateFunction.Parameter> parameters = function.parameters();
    if (call.name().startsWith("percentile_") && call.arguments().size() == 1) {
      throw new SqlException(ErrorCode.SYNTAX, call.name() + " needs WITHIN GROUP (ORDER BY ...)");
    }
    int optional = parameters.getLast() == AggregateFunction.Parameter.SEPARATOR ? 1 : 0;
    List<Expr> written =
        binder.bindAll(Calls.arguments(call, parameters.size() - optional, parameters.size()));
    if (function == AggregateFunction.SUM && !call.name().equals("sum")) {
      Expr truth = typing.condition(written.getFirst(), call.name());
      return new AggregateSignature(function, List.of(Cast.to(truth, SqlType.INTEGER)));
    }
    return of(function, written, call, typing);
  }

  /** Whether the call's WITHIN GROUP gives its argument, and not just the order of its rows. */
  static boolean isOrderedSet(ExprNode.FunctionCall call, AggregateFunction function) {
    return call.modifiers().withinGroup() && !function.has(AggregateFunction.Property.ORDERED);
  }

  /**
   * {@code percentile_cont(0.9) WITHIN GROUP (ORDER BY x DESC)} is {@code quantile_cont(x, -0.9)}.
   */
  private static AggregateSignature bindOrderedSet(
      ExprNode.FunctionCall call, AggregateFunction function, ExpressionBinder binder) {
    Typing typing = binder.environment().typing();
    boolean isMode = function.name().equals("mode");
    if (!isMode && !function.parameters().contains(AggregateFunction.Parameter.FRACTION)) {
      throw new SqlException(
          ErrorCode.SYNTAX,
          "WITHIN GROUP is for percentile_cont, percentile_disc, mode and string_agg");
    }
    if (call.modifiers().order().size() > 1 || call.modifiers().distinct()) {
      throw new SqlException(
          ErrorCode.SYNTAX, call.name() + " takes one key in WITHIN GROUP, and no DISTINCT");
    }
    OrderItem key = call.modifiers().order().getFirst();
    Expr value = binder.bind(key.key());
    if (isMode) {
      Calls.arguments(call, 0, 0);
      return of(
          key.descending()
              ? Objects.requireNonNull(typing.aggregates().get("greatest_mode"))
              : function,
          List.of(value),
          call,
          typing);
    }
    Literal fraction =
        fraction(binder.bind(Calls.arguments(call, 1, 1).getFirst()), 0, call, typing);
    if (key.descending() && fraction.value() instanceof Double share) {
      fraction = new Literal(SqlType.DOUBLE, share == 0 ? 1 : -share);
    }
    return of(function, List.of(value, fraction), call, typing);
  }

  private static AggregateSignature of(
      AggregateFunction function, List<Expr> written, ExprNode.FunctionCall call, Typing typing) {
    List<Expr> arguments = new ArrayList<>();
    for (AggregateFunction.Parameter parameter : function.parameters()) {
      Expr argument =
          arguments.size() < written.size() ? written.get(arguments.size()) : Literal.text(",");
      arguments.add(convert(argument, parameter, call, typing));
    }
    if (function.parameters().getLast() == AggregateFunction.Parameter.FRACTION
        && ((Literal) arguments.getLast()).isNull()) {
      // The percentile of no fraction is NULL, as is any percentile of no values.
      arguments =
          List.of(Literal.nullOf(arguments.getFirst().type()), new Literal(SqlType.DOUBLE, 0.0));
    }
    return new AggregateSignature(function, arguments);
  }

  private static Expr convert(
      Expr argument,
      AggregateFunction.Parameter parameter,
      ExprNode.FunctionCall call,
      Typing typing) {
    Expr typed =
        argument.type().equals(SqlType.NULL) ? Cast.to(argument, SqlType.INTEGER) : argument;
    return switch (parameter) {
      case ANY -> typed;
      case QUANTITY -> typed.type().equals(SqlType.INTERVAL) ? typed : number(typed, call);
      case CONTINUOUS ->
          switch (typed.type().kind()) {
            case DATE -> typing.cast(typed, SqlType.TIMESTAMP);
            case TIME, TIMESTAMP, INTERVAL -> typed;
            default -> typing.cast(number(typed, call), SqlType.DOUBLE);
          };
      case FRACTION -> fraction(typed, -1, call, typing);
      case INTEGER ->
          typed.type().isInteger()
              ? typed
              : typing.wholeNumber(typed, "the argument of " + call.name());
      case DOUBLE -> typing.cast(number(typed, call), SqlType.DOUBLE);
      case BOOLEAN -> typing.condition(argument, call.name());
      case TEXT -> typing.cast(argument, SqlType.VARCHAR);
      case SEPARATOR -> separator(argument, typing);
    };
  }

  SqlType type() {
    return function.resultType(arguments.isEmpty() ? SqlType.NULL : arguments.getFirst().type());
  }

  /** The call as EXPLAIN names its result. */
  String displayName() {
    return function.toSql(
        IntStream.range(0, arguments.size())
            .filter(i -> function.parameters().get(i) != AggregateFunction.Parameter.SEPARATOR)
            .mapToObj(i -> Projection.displayName(arguments.get(i).toSql()))
            .collect(Collectors.joining(", ")));
  }

  private static boolean countsRows(ExprNode.FunctionCall call) {
    return !call.modifiers().distinct()
        && call.arguments().size() == 1
        && call.arguments().getFirst() instanceof ExprNode.Star star
        && star.qualifier().isEmpty();
  }

  private static Expr number(Expr argument, ExprNode.FunctionCall call) {
    if (!argument.type().isNumeric()) {
      throw Typing.mismatch(call.name() + " needs a number, not " + argument.type());
    }
    return argument;
  }

  private static Literal fraction(
      Expr argument, int least, ExprNode.FunctionCall call, Typing typing) {
    Expr number =
        argument.type().equals(SqlType.NULL)
            ? argument
            : number(typing.adapt(argument, SqlType.DOUBLE), call);
    Literal fraction =
        typing.constant(typing.cast(number, SqlType.DOUBLE), "the fraction of " + call.name());
    if (fraction.value() instanceof Double share && !(share >= least && share <= 1)) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE,
          "the fraction of %s must be from %d to 1, not %s".formatted(call.name(), least, share));
    }
    return fraction;
  }

  private static Literal separator(Expr argument, Typing typing) {
    Literal separator = typing.constant(typing.cast(argument, SqlType.VARCHAR), "the separator");
    return separator.isNull() ? Literal.text("") : separator;
  }
}
