package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** An aggregate function with its arguments, in the types that it takes. */
record AggregateSignature(AggregateFunction function, List<Expr> arguments) {
  private static final Map<String, AggregateFunction> BY_NAME = new LinkedHashMap<>();

  static {
    for (AggregateFunction function : AggregateFunction.values()) {
      if (function != AggregateFunction.COUNT_ROWS) {
        BY_NAME.put(function.name().toLowerCase(Locale.ROOT), function);
      }
    }
    BY_NAME.put("every", AggregateFunction.BOOL_AND);
    BY_NAME.put("variance", AggregateFunction.VAR_SAMP);
    BY_NAME.put("stddev", AggregateFunction.STDDEV_SAMP);
    BY_NAME.put("group_concat", AggregateFunction.STRING_AGG);
    BY_NAME.put("listagg", AggregateFunction.STRING_AGG);
  }

  static boolean isAggregate(String name) {
    return BY_NAME.containsKey(name);
  }

  static Set<String> names() {
    return BY_NAME.keySet();
  }

  static AggregateSignature bind(ExprNode.FunctionCall call, ExpressionBinder binder) {
    AggregateFunction function = Objects.requireNonNull(BY_NAME.get(call.name()));
    if (function == AggregateFunction.COUNT && countsRows(call)) {
      return new AggregateSignature(AggregateFunction.COUNT_ROWS, List.of());
    }
    List<Expr> arguments =
        binder.bindAll(Calls.arguments(call, 1, function == AggregateFunction.STRING_AGG ? 2 : 1));
    Typing typing = binder.environment().typing();
    Expr first = arguments.getFirst();
    Expr typed = first.type().equals(SqlType.NULL) ? Cast.to(first, SqlType.INTEGER) : first;
    return new AggregateSignature(
        function,
        switch (function) {
          case COUNT_ROWS, COUNT, MIN, MAX, ANY_VALUE -> List.of(typed);
          case SUM, AVG -> List.of(number(typed, call));
          case VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP, MEDIAN ->
              List.of(typing.cast(number(typed, call), SqlType.DOUBLE));
          case BOOL_AND, BOOL_OR -> List.of(typing.condition(first, call.name()));
          case STRING_AGG ->
              List.of(typing.cast(first, SqlType.VARCHAR), separator(arguments, typing));
        });
  }

  SqlType type() {
    return function.resultType(arguments.isEmpty() ? SqlType.NULL : arguments.getFirst().type());
  }

  /** The call as EXPLAIN names its result. */
  String displayName() {
    return arguments.isEmpty()
        ? "count(*)"
        : function.name().toLowerCase(Locale.ROOT)
            + "("
            + Projection.displayName(arguments.getFirst().toSql())
            + ")";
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

  private static Literal separator(List<Expr> arguments, Typing typing) {
    if (arguments.size() == 1) {
      return Literal.text(",");
    }
    Literal separator =
        typing.constant(typing.cast(arguments.getLast(), SqlType.VARCHAR), "the separator");
    return separator.isNull() ? Literal.text("") : separator;
  }
}
