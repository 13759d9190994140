package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Writes PostgreSQL's precedence into a chain of predicates as parentheses. JSqlParser allows one
 * predicate between ANDs, so it rejects {@code a > b IS TRUE} and misreads {@code a BETWEEN 1 AND 2
 * = c}; it is shown {@code (a > b) IS TRUE} and {@code (a BETWEEN 1 AND 2) = c}.
 */
final class PredicateBrackets {
  /** From the loosest to the tightest. */
  enum Precedence {
    NOT,
    IS,
    COMPARISON,
    MEMBERSHIP,
    COMPLETE
  }

  private record Open(Precedence precedence, int start) {}

  private final Spelling spelling;
  private final Deque<Open> open = new ArrayDeque<>();
  private int operandStart;
  private int operators;

  PredicateBrackets(Spelling spelling) {
    this.spelling = spelling;
    operandStart = spelling.size();
  }

  /** Call before writing an operator; it is {@code postfix} if no open-ended operand follows. */
  void operator(Precedence precedence, boolean postfix) {
    while (!open.isEmpty() && open.element().precedence().compareTo(precedence) >= 0) {
      operandStart = open.pop().start();
      spelling.bracketFrom(operandStart);
    }
    push(postfix ? Precedence.COMPLETE : precedence, operandStart);
  }

  /** Call before writing a NOT that starts an operand. */
  void not() {
    push(Precedence.NOT, spelling.size());
  }

  /** Call after writing an operator or a separator. */
  void operandFollows() {
    operandStart = spelling.size();
  }

  /** Call before writing whatever ends the chain. */
  void end() {
    while (open.size() > 1) {
      spelling.bracketFrom(open.pop().start());
    }
    open.clear();
    operators = 0;
  }

  private void push(Precedence precedence, int start) {
    if (++operators > Tokens.MAX_NESTING) {
      throw spelling.error(
          ErrorCode.TOO_COMPLEX,
          "NOT and comparisons may nest at most " + Tokens.MAX_NESTING + " deep");
    }
    open.push(new Open(precedence, start));
  }
}
