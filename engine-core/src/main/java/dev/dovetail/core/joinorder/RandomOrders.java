package dev.dovetail.core.joinorder;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Makes legal join trees by chance: it joins any two trees that may be joined, until one is left.
 * Every legal tree can come out, though not each equally often.
 */
final class RandomOrders {
  /** A dead end is rare, so a few more attempts get past one. */
  private static final int ATTEMPTS = 20;

  private RandomOrders() {}

  /** A tree over the given relations, or null if none was found. */
  static @Nullable JoinTree of(
      RelationSet relations, JoinGraph graph, CostModel model, Random random) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      List<JoinTree> trees =
          new ArrayList<>(relations.members().stream().map(model::leaf).toList());
      boolean joined = true;
      while (joined) {
        joined = joinAnyTwo(trees, graph, model, random);
      }
      if (trees.size() == 1) {
        return trees.getFirst();
      }
    }
    return null;
  }

  private static boolean joinAnyTwo(
      List<JoinTree> trees, JoinGraph graph, CostModel model, Random random) {
    Collections.shuffle(trees, random);
    for (int i = 1; i < trees.size(); i++) {
      for (int j = 0; j < i; j++) {
        if (graph.isLegal(trees.get(i).relations(), trees.get(j).relations())) {
          trees.add(model.join(trees.remove(i), trees.remove(j)));
          return true;
        }
      }
    }
    return false;
  }
}
