package dev.dovetail.core.plan;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Expr;
import java.util.List;
import java.util.Map;

/** Finds functions by name, for the binder. Names are in lower case. */
public interface FunctionResolver {
  /**
   * The typed call of a scalar function, with its arguments cast as needed. Operators that are
   * functions go by their symbols: {@code ||}, unary {@code -}, and {@code + - * /} on dates,
   * timestamps and intervals.
   *
   * @throws SqlException if there is no such function for these argument types
   */
  Expr resolve(String name, List<Expr> arguments);

  /** The aggregate functions, under each of their names. */
  Map<String, AggregateFunction> aggregates();

  /** Whether the program has registered a function of this name, which then hides any of ours. */
  default boolean isRegistered(String name) {
    return false;
  }
}
