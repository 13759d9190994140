package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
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
    List<AggregateFunction.Parameter> parameters = function.parameters();
    int optional = parameters.getLast() == AggregateFunction.Parameter.SEPARATOR ? 1 : 0;
    List<Expr> written =
        binder.bindAll(Calls.arguments(call, parameters.size() - optional, parameters.size()));
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      Expr argument = i < written.size() ? written.get(i) : Literal.text(",");
      arguments.add(convert(argument, parameters.get(i), call, typing));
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
      case NUMBER -> number(typed, call);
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

  private static Literal separator(Expr argument, Typing typing) {
    Literal separator = typing.constant(typing.cast(argument, SqlType.VARCHAR), "the separator");
    return separator.isNull() ? Literal.text("") : separator;
  }
}
