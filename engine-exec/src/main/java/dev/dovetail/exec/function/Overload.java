package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueCast;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One way to call a function.
 *
 * @param usage its parameters, for error messages
 * @param call makes the call from arguments that were converted to the parameters
 */
record Overload(String usage, Parameters parameters, Function<List<Expr>, Expr> call) {
  /** The types to convert a call's arguments to, or null if the overload is not for them. */
  @FunctionalInterface
  interface Parameters {
    @Nullable List<SqlType> of(List<Expr> arguments);
  }

  /**
   * The first overload that fits; failing that, the first that fits once quoted constants are read.
   */
  static Expr choose(String name, List<Overload> overloads, List<Expr> arguments) {
    SqlException unreadable = null;
    for (boolean readText : new boolean[] {false, true}) {
      for (Overload overload : overloads) {
        List<Expr> converted;
        try {
          converted = overload.convert(arguments, readText);
        } catch (SqlException e) {
          unreadable = e;
          continue;
        }
        if (converted != null) {
          return overload.call.apply(converted);
        }
      }
    }
    throw unreadable != null ? unreadable : mismatch(name, overloads, arguments);
  }

  static String usageOf(List<SqlType> types) {
    return types.stream().map(SqlType::toString).collect(Collectors.joining(", "));
  }

  private @Nullable List<Expr> convert(List<Expr> arguments, boolean readText) {
    List<SqlType> types = parameters.of(arguments);
    if (types == null || types.size() != arguments.size()) {
      return null;
    }
    for (int i = 0; i < types.size(); i++) {
      if (!converts(arguments.get(i).type(), types.get(i))
          && !(readText && isReadable(arguments.get(i), types.get(i)))) {
        return null;
      }
    }
    List<Expr> converted = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      converted.add(convert(arguments.get(i), types.get(i)));
    }
    return converted;
  }

  /** Constants are converted at once, so that a function can specialise on them. */
  private static Expr convert(Expr argument, SqlType type) {
    if (argument instanceof Literal(SqlType from, Object value)
        && value != null
        && !from.equals(type)) {
      return new Literal(type, ValueCast.convert(value, from, type));
    }
    return Cast.to(argument, type);
  }

  /** Whether an argument converts unasked: it may be too large, but is not silently cut short. */
  private static boolean converts(SqlType from, SqlType to) {
    return from.equals(to)
        || from.kind() == SqlType.Kind.NULL
        || (from.isExact() && to.isExact() && from.scale() <= to.scale())
        || (from.isNumeric() && to.isFloating())
        || (from.kind() == SqlType.Kind.DATE && to.kind() == SqlType.Kind.TIMESTAMP);
  }

  /** A quoted constant may be of any type, though one with a time of day is no mere date. */
  private static boolean isReadable(Expr argument, SqlType to) {
    return argument instanceof Literal(_, String text)
        && !(to.kind() == SqlType.Kind.DATE && text.contains(":"));
  }

  private static SqlException mismatch(
      String name, List<Overload> overloads, List<Expr> arguments) {
    List<SqlType> types = arguments.stream().map(Expr::type).toList();
    if (!Character.isLetter(name.charAt(0))) {
      String call =
          types.size() == 2
              ? types.getFirst() + " " + name + " " + types.getLast()
              : name + " " + usageOf(types);
      return new SqlException(ErrorCode.TYPE_MISMATCH, "there is no operator " + call);
    }
    String usages =
        overloads.stream()
            .map(overload -> "(" + overload.usage + ")")
            .distinct()
            .collect(Collectors.joining(" or "));
    return new SqlException(
        ErrorCode.TYPE_MISMATCH, "%s takes %s, not (%s)".formatted(name, usages, usageOf(types)));
  }
}
