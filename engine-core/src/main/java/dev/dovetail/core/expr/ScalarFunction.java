package dev.dovetail.core.expr;

import java.util.OptionalDouble;

/** What the optimizer knows of a function. The executor holds its implementation. */
public interface ScalarFunction {
  String name();

  /** False for a function that a Java program registered, which no other engine has. */
  default boolean isBuiltIn() {
    return true;
  }

  /** Whether equal arguments always give equal results. */
  boolean isDeterministic();

  /** Whether any NULL argument makes the result NULL. */
  boolean isStrict();

  /** Whether some arguments raise an error, so that it must not run on rows a guard excludes. */
  Risk risk();

  /** Work per row, where comparing two integers is 1. */
  double cost();

  /** For a boolean function, the share of rows expected to pass, if it is known. */
  OptionalDouble selectivity();
}
