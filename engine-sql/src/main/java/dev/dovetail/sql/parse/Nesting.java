package dev.dovetail.sql.parse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/**
 * How deep the trees that are made from a statement can grow. It is measured on the tokens, without
 * recursion, so it is known before anything recurses.
 *
 * <p>An expression is at most as deep as it has operators, plus the deepest bracket in it. Commas
 * part expressions, so a long list is shallow. Queries, joins and windows count wherever they
 * stand, because a plan stacks them even when the text lists them side by side.
 *
 * @param names the statement's words, some of which may name views that nest further
 */
public record Nesting(int depth, Set<String> names) {
  /** A bracket or a query takes about as much stack as this many operators. */
  private static final int BRACKET = 4;

  private static final Set<String> QUERY_WORDS = Keywords.words("SELECT VALUES");
  private static final Set<String> PLAN_WORDS = Keywords.words("JOIN OVER UNION INTERSECT EXCEPT");
  private static final Set<String> AFTER_FROM = Keywords.words("SELECT GROUP ORDER");

  /** The text between two brackets, as far as it has been read. */
  private static final class Level {
    int operators;
    int deepestBracket;
    int deepestEarlierItem;
    boolean inFrom;

    int depth() {
      return Math.max(deepestEarlierItem, operators + deepestBracket);
    }

    void endItem() {
      deepestEarlierItem = depth();
      operators = 0;
      deepestBracket = 0;
    }
  }

  static Nesting of(Tokens tokens) {
    Deque<Level> outer = new ArrayDeque<>();
    Level level = new Level();
    int planDepth = 0;
    Set<String> names = new HashSet<>();
    for (int i = 0; tokens.get(i).kind() != Lexeme.Kind.END; i++) {
      Lexeme token = tokens.get(i);
      if (token.is("(") || token.is("CASE")) {
        outer.push(level);
        level = new Level();
      } else if (token.is(")") || (token.is("END") && i > 0)) {
        int inner = BRACKET + level.depth();
        level = outer.pop();
        level.deepestBracket = Math.max(level.deepestBracket, inner);
      } else if (token.is(",")) {
        planDepth += level.inFrom ? 1 : 0;
        level.endItem();
      } else {
        planDepth +=
            QUERY_WORDS.contains(token.key()) ? BRACKET : PLAN_WORDS.contains(token.key()) ? 1 : 0;
        level.inFrom = token.is("FROM") || (level.inFrom && !AFTER_FROM.contains(token.key()));
        level.operators += isOperator(token) ? 1 : 0;
        if (token.isWordOrName()) {
          names.add(token.text());
        }
      }
    }
    return new Nesting(planDepth + level.depth(), Set.copyOf(names));
  }

  private static boolean isOperator(Lexeme token) {
    return token.kind() == Lexeme.Kind.SYMBOL
        ? !token.is(".")
        : Keywords.RESERVED.contains(token.key());
  }
}
