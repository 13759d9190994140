package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.List;

/** The joins that one graph's Leading hints prescribe. The search is left to choose the others. */
final class HintedOrder {
  private final JoinGraph graph;
  private final CostModel model;

  private HintedOrder(JoinGraph graph, CostModel model) {
    this.graph = graph;
    this.model = model;
  }

  /**
   * Binds the graph and the model to a hint, and returns its tree.
   *
   * @throws SqlException if that order could change the result
   */
  static JoinTree impose(Hint.Leading hint, JoinGraph graph, CostModel model) {
    return new HintedOrder(graph, model).impose(hint.tree(), hint);
  }

  /** The hint that prescribes a tree and its build sides. */
  static Hint.Leading hintFor(JoinTree tree, List<String> names) {
    return new Hint.Leading(spell(tree, names), true);
  }

  private static Hint.Tree spell(JoinTree tree, List<String> names) {
    return switch (tree) {
      case JoinTree.Leaf leaf -> new Hint.Named(names.get(leaf.relation()));
      case JoinTree.Branch join ->
          new Hint.Pair(spell(join.probe(), names), spell(join.build(), names));
    };
  }

  private JoinTree impose(Hint.Tree tree, Hint.Leading hint) {
    if (!(tree instanceof Hint.Pair pair)) {
      return model.leaf(graph.written().wording().relationNamed(tree.names().getFirst()));
    }
    JoinTree probe = impose(pair.probe(), hint);
    JoinTree build = impose(pair.build(), hint);
    RelationSet a = probe.relations();
    RelationSet b = build.relations();
    if (!graph.isLegal(a, b) && !graph.addCrossProduct(a, b)) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "the hint %s is refused: %s"
              .formatted(hint.text(), graph.written().wording().whyNot(graph, a, b)));
    }
    graph.prescribe(a.union(b));
    return hint.directed() ? model.joinBuildingSecond(probe, build) : model.join(probe, build);
  }
}
