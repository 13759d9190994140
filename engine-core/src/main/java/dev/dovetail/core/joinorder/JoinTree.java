package dev.dovetail.core.joinorder;

import dev.dovetail.core.plan.JoinKind;

/** An order of joins, with its estimates. */
public sealed interface JoinTree {
  RelationSet relations();

  double rows();

  /** Of this join and all those beneath it, in rows. */
  double cost();

  /** One relation. */
  record Leaf(RelationSet relations, double rows) implements JoinTree {
    public int relation() {
      return relations.first();
    }

    @Override
    public double cost() {
      return 0;
    }
  }

  /** A join. Where the kind leaves a choice, the smaller input is on the right. */
  record Branch(
      JoinKind kind, JoinTree left, JoinTree right, RelationSet relations, double rows, double cost)
      implements JoinTree {}
}
