package dev.dovetail.core.joinorder;

import dev.dovetail.core.estimate.Conjunction;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Join;
import java.util.HashMap;
import java.util.Map;

/**
 * What a join of two sets can find its pairs by. Each join key, inequality and OR of equalities is
 * a bit in the masks of the relations that it reads, so the bits that two sets have in common are
 * the links between them. Past 64 links, some share a bit, and their joins are costed a little
 * wrongly.
 */
final class Links {
  /**
   * The work for a row, as a multiple of that for a key of one number. docs/join-order.md has the
   * measurements.
   */
  private static final double SEVERAL_COLUMNS = 1.5;

  private static final double TEXT = 4;
  private static final double ALTERNATIVES = 4;
  private static final double RANGE = 12;

  private final long[] ofRelation;

  /** Columns that are equal to each other are one key. Each points towards the first of them. */
  private final Map<Expr, Expr> equalTo = new HashMap<>();

  private final Map<Expr, Long> bits = new HashMap<>();
  private long keys;
  private long textKeys;
  private long alternatives;

  Links(JoinGraph graph) {
    ofRelation = new long[graph.size()];
    for (Edge edge : graph.edges()) {
      if (edge.isInner()
          && !edge.conditions().isEmpty()
          && Conjunction.asEquality(edge.conditions().getFirst()) instanceof Comparison equality) {
        Expr left = first(equality.left());
        Expr right = first(equality.right());
        if (!left.equals(right)) {
          equalTo.put(right, left);
        }
      }
    }
    for (Edge edge : graph.edges()) {
      for (Expr condition :
          edge.isInner()
              ? edge.conditions()
              : WrittenTree.expressionsOf((Join) edge.operator().node())) {
        if (graph.written().isSearchable(condition)) {
          add(condition, edge);
        }
      }
    }
  }

  long of(RelationSet set) {
    long links = 0;
    for (int relation = set.first(); relation >= 0; relation = set.next(relation + 1)) {
      links |= ofRelation[relation];
    }
    return links;
  }

  /** Whether the join hashes on a key, which can then also filter its probe side. */
  boolean hasKey(long shared) {
    return (shared & keys) != 0;
  }

  /** The work for each row of a join with at least one link, where a key of one number takes 1. */
  double effort(long shared) {
    if (hasKey(shared)) {
      return (shared & textKeys) != 0
          ? TEXT
          : Long.bitCount(shared & keys) > 1 ? SEVERAL_COLUMNS : 1;
    }
    return (shared & alternatives) != 0 ? ALTERNATIVES : RANGE;
  }

  private void add(Expr condition, Edge edge) {
    Comparison equality = Conjunction.asEquality(condition);
    long bit =
        bits.computeIfAbsent(
            equality != null && edge.isInner() ? first(equality.left()) : condition,
            _ -> 1L << bits.size());
    if (equality != null) {
      keys |= bit;
      textKeys |= equality.left().type().isText() ? bit : 0;
    } else if (condition instanceof Or) {
      alternatives |= bit;
    }
    RelationSet named = edge.named();
    for (int relation = named.first(); relation >= 0; relation = named.next(relation + 1)) {
      ofRelation[relation] |= bit;
    }
  }

  private Expr first(Expr operand) {
    Expr at = operand;
    for (Expr next = equalTo.get(at); next != null; next = equalTo.get(at)) {
      at = next;
    }
    return at;
  }
}
