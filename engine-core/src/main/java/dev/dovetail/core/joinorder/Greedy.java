package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Greedy operator ordering (Fegaras, 1998): make the cheapest legal join of any two trees, until
 * one tree is left. It costs at most n² joins and takes any number of relations, but a cheap first
 * step may lead it past the best plan.
 *
 * @param steps the joins in the order made; the last is the whole plan
 */
record Greedy(List<JoinTree.Branch> steps, long joinsCosted) {
  private record Candidate(JoinTree.Branch join, double cost, long number) {}

  static Greedy search(JoinGraph graph, CostModel model, Cancellation cancellation) {
    Search search = new Search(graph, model, cancellation);
    for (int relation = 0; relation < graph.size(); relation++) {
      search.addTree(model.leaf(relation));
    }
    List<JoinTree.Branch> steps = new ArrayList<>();
    while (search.trees.size() > 1) {
      JoinTree.Branch join = search.takeCheapest();
      if (join == null) {
        // The written order is always legal, so no dead end can leave a query without a plan.
        steps = model.writtenOrder().joins();
        break;
      }
      steps.add(join);
      search.addTree(join);
    }
    return new Greedy(steps, search.joinsCosted);
  }

  JoinTree best() {
    return steps.getLast();
  }

  private static final class Search {
    private final JoinGraph graph;
    private final CostModel model;
    private final Cancellation cancellation;

    /** The trees not yet joined, by their first relation. */
    private final Map<Integer, JoinTree> trees = new LinkedHashMap<>();

    private final Queue<Candidate> candidates =
        new PriorityQueue<>(
            Comparator.comparingDouble(Candidate::cost).thenComparingLong(Candidate::number));
    private long joinsCosted;
    private boolean started;

    Search(JoinGraph graph, CostModel model, Cancellation cancellation) {
      this.graph = graph;
      this.model = model;
      this.cancellation = cancellation;
    }

    void addTree(JoinTree tree) {
      for (JoinTree other : trees.values()) {
        cancellation.check();
        if (graph.mayJoin(other.relations(), tree.relations())) {
          JoinTree.Branch join = model.join(other, tree);
          double cost = model.avoidableCost(join);
          candidates.add(new Candidate(join, cost, joinsCosted++));
        }
      }
      trees.put(tree.relations().first(), tree);
    }

    /** Removes the inputs of the cheapest join whose inputs are both still unjoined. */
    JoinTree.@Nullable Branch takeCheapest() {
      while (!candidates.isEmpty()) {
        JoinTree.Branch join = candidates.remove().join();
        // A left-deep plan has one tree that grows. A second could never be joined to it.
        boolean startsSecondTree = graph.isLeftDeep() && started && join.relations().size() == 2;
        if (isUnjoined(join.left()) && isUnjoined(join.right()) && !startsSecondTree) {
          started = true;
          trees.remove(join.left().relations().first());
          trees.remove(join.right().relations().first());
          return join;
        }
      }
      return null;
    }

    private boolean isUnjoined(JoinTree tree) {
      JoinTree current = trees.get(tree.relations().first());
      return current != null && current.relations().equals(tree.relations());
    }
  }
}
