package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;

/**
 * Dynamic programming over subsets (Vance and Maier, 1996). Counting upwards visits every set after
 * all of its subsets, so a set's best plan, bushy or not, is the best join of two plans already in
 * the table.
 *
 * <p>It looks at up to 3^n splits, however few of them are joins. That is hard to beat for a dense
 * graph and wasteful for a long chain, which {@link DpHyp} suits better.
 */
final class DpSub {
  /** A clique of this size has 21 million splits. */
  static final int MOST_RELATIONS = 16;

  private DpSub() {}

  static PlanTable search(JoinGraph graph, CostModel model, Cancellation cancellation) {
    PlanTable table = PlanTable.direct(graph, model);
    long[] neighbours = neighboursOf(graph);
    for (long set = 3; set < 1L << graph.size(); set++) {
      if (!isConnected(set, neighbours)) {
        continue;
      }
      cancellation.check();
      // A join costs the same both ways round, so the lowest relation stays in the other half.
      long rest = set & (set - 1);
      for (long half = rest; half != 0; half = (half - 1) & rest) {
        if (table.hasPlan(half) && table.hasPlan(set ^ half)) {
          table.consider(set ^ half, half);
        }
      }
    }
    return table;
  }

  /** A wide edge is reduced to its sides' first relations, which may only overstate adjacency. */
  private static long[] neighboursOf(JoinGraph graph) {
    long[] neighbours = new long[graph.size()];
    for (Edge edge : graph.edges()) {
      if (edge.connects()) {
        neighbours[edge.left().first()] |= 1L << edge.right().first();
        neighbours[edge.right().first()] |= 1L << edge.left().first();
      }
    }
    return neighbours;
  }

  private static boolean isConnected(long set, long[] neighbours) {
    long reached = Long.lowestOneBit(set);
    long frontier = reached;
    while (frontier != 0) {
      long found = neighbours[Long.numberOfTrailingZeros(frontier)] & set & ~reached;
      reached |= found;
      frontier = (frontier & (frontier - 1)) | found;
    }
    return reached == set;
  }
}
