package dev.dovetail.core.expr;

import java.util.List;

/** Finds scalar functions by name, for the binder. */
public interface FunctionResolver {
  /**
   * The typed call, with its arguments cast as needed. Operators that are functions go by their
   * symbols: {@code ||}, unary {@code -}, and {@code + - * /} on dates, timestamps and intervals.
   *
   * @param name in lower case
   * @throws SqlException if there is no such function for these argument types
   */
  Expr resolve(String name, List<Expr> arguments);
}
