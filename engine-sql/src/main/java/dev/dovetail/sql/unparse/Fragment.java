package dev.dovetail.sql.unparse;

import java.util.List;

/** The text of an expression, and how tightly its outermost operator binds. */
record Fragment(String text, Precedence precedence) {
  /** From the loosest to the tightest. */
  enum Precedence {
    OR,
    AND,
    NOT,
    COMPARISON,
    CONCATENATION,
    SUM,
    PRODUCT,
    SIGN,
    ATOM
  }

  static Fragment atom(String text) {
    return new Fragment(text, Precedence.ATOM);
  }

  static Fragment call(String name, Fragment... arguments) {
    return call(name, List.of(arguments));
  }

  static Fragment call(String name, List<Fragment> arguments) {
    return atom(name + Layout.inParentheses(arguments.stream().map(Fragment::text).toList()));
  }

  /** This, an operator and another operand. Only arithmetic chains without parentheses. */
  Fragment infix(String operator, Precedence level, Fragment right) {
    boolean chains = precedence == level && level != Precedence.COMPARISON;
    return new Fragment(
        (chains ? text : within(level)) + " " + operator + " " + right.within(level), level);
  }

  /** This, followed by a test such as {@code IS NULL}. */
  Fragment postfix(String test) {
    return new Fragment(within(Precedence.COMPARISON) + " " + test, Precedence.COMPARISON);
  }

  /** The text as an operand of an operator of the given level. */
  String within(Precedence level) {
    return precedence.compareTo(level) > 0 ? text : Layout.inParentheses(List.of(text));
  }

  @Override
  public String toString() {
    return text;
  }
}
