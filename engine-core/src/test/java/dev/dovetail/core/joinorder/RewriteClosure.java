package dev.dovetail.core.joinorder;

import static dev.dovetail.core.plan.JoinKind.FULL;
import static dev.dovetail.core.plan.JoinKind.INNER;
import static dev.dovetail.core.plan.JoinKind.LEFT;

import dev.dovetail.core.joinorder.Shape.Node;
import dev.dovetail.core.joinorder.Shape.Operator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The reference for the conflict detector: every tree that four rewrites can reach, found by
 * applying them until nothing new appears. It shares no code and no table with the detector, and
 * judges strictness on the subtrees that it has at each step.
 */
final class RewriteClosure {
  private RewriteClosure() {}

  static Set<Shape> of(Shape start) {
    Set<Shape> found = new HashSet<>(List.of(start));
    Deque<Shape> unexpanded = new ArrayDeque<>(found);
    while (!unexpanded.isEmpty()) {
      rewriteAnywhere(
          unexpanded.pop(),
          tree -> {
            if (found.add(tree)) {
              unexpanded.push(tree);
            }
          });
    }
    return found;
  }

  private static void rewriteAnywhere(Shape tree, Consumer<Shape> out) {
    if (tree instanceof Node(Operator top, Shape left, Shape right)) {
      rewriteTop(top, left, right, out);
      rewriteAnywhere(left, changed -> out.accept(new Node(top, changed, right)));
      rewriteAnywhere(right, changed -> out.accept(new Node(top, left, changed)));
    }
  }

  private static void rewriteTop(Operator top, Shape left, Shape right, Consumer<Shape> out) {
    if (top.kind() == INNER || top.kind() == FULL) {
      out.accept(new Node(top, right, left));
    }
    if (left instanceof Node(Operator below, Shape e1, Shape e2)) {
      if (!reads(top, e1) && associates(below, top, e2)) {
        out.accept(new Node(below, e1, new Node(top, e2, right)));
      }
      if (!reads(top, e2) && exchangesLeft(below, top, e1)) {
        out.accept(new Node(below, new Node(top, e1, right), e2));
      }
    }
    if (right instanceof Node(Operator below, Shape e2, Shape e3)) {
      if (!reads(top, e3) && associates(top, below, e2)) {
        out.accept(new Node(below, new Node(top, left, e2), e3));
      }
      if (!reads(top, e2) && exchangesRight(top, below, e3)) {
        out.accept(new Node(below, e2, new Node(top, left, e3)));
      }
    }
  }

  /** (e1 a e2) b e3 = e1 a (e2 b e3). */
  private static boolean associates(Operator a, Operator b, Shape e2) {
    if (b.kind() == FULL) {
      return a.kind() == FULL && rejects(a, e2) && rejects(b, e2);
    }
    boolean padsE2 = a.kind() == LEFT || a.kind() == FULL;
    return a.kind() == INNER || (padsE2 && b.kind() == LEFT && rejects(b, e2));
  }

  /**
   * (e1 a e2) b e3 = (e1 b e3) a e2. A full join pads e1, so the other must keep and skip such
   * rows.
   */
  private static boolean exchangesLeft(Operator a, Operator b, Shape e1) {
    return (a.kind() != FULL || passesPaddedRows(b, e1))
        && (b.kind() != FULL || passesPaddedRows(a, e1));
  }

  /** e1 a (e2 b e3) = e2 b (e1 a e3). */
  private static boolean exchangesRight(Operator a, Operator b, Shape e3) {
    return a.kind() == b.kind()
        && (a.kind() == INNER || (a.kind() == FULL && rejects(a, e3) && rejects(b, e3)));
  }

  private static boolean passesPaddedRows(Operator join, Shape padded) {
    return (join.kind() == LEFT || join.kind() == FULL) && rejects(join, padded);
  }

  private static boolean reads(Operator join, Shape input) {
    return (join.named() & input.relations()) != 0;
  }

  private static boolean rejects(Operator join, Shape input) {
    return (join.strict() & input.relations()) != 0;
  }
}
