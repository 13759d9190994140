package dev.dovetail.core.joinorder;

import dev.dovetail.core.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;

/** An order of joins, with its estimates. */
public sealed interface JoinTree {
  RelationSet relations();

  double rows();

  /** Of this join and all those beneath it, in rows. */
  double cost();

  /** All its joins, each after those beneath it. */
  default List<Branch> joins() {
    List<Branch> joins = new ArrayList<>();
    if (this instanceof Branch join) {
      joins.addAll(join.left().joins());
      joins.addAll(join.right().joins());
      joins.add(join);
    }
    return joins;
  }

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

  /** A join. Unless the order is the written one, an inner join builds on its right input. */
  record Branch(
      JoinKind kind,
      JoinTree left,
      JoinTree right,
      boolean buildsLeft,
      RelationSet relations,
      double rows,
      double cost)
      implements JoinTree {
    public JoinTree build() {
      return buildsLeft ? left : right;
    }

    public JoinTree probe() {
      return buildsLeft ? right : left;
    }
  }
}
