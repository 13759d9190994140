package dev.dovetail.core.joinorder;

import org.jspecify.annotations.Nullable;

/**
 * The table of dynamic programming: for each set of relations that has a plan, its rows, the cost
 * of its best plan so far, and one half of that plan's top join. Sets are bitmasks, and the columns
 * are flat arrays.
 *
 * <p>For few relations a set's mask is its slot. Beyond that most sets are unconnected and have no
 * plan, so slots are found by hashing.
 */
final class PlanTable {
  /** A direct table of this size takes two thirds of a gigabyte. */
  static final int MOST_DIRECT_RELATIONS = 24;

  private static final int FIRST_HASHED_CAPACITY = 1 << 10;

  private final JoinGraph graph;
  private final CostModel model;
  private final boolean hashed;
  private final RelationSet scratch = RelationSet.ofMask(0);
  private final RelationSet otherScratch = RelationSet.ofMask(0);

  /** Zero marks a free slot. */
  private long[] sets;

  private long[] halves;
  private long[] links;
  private double[] rows;
  private double[] costs;
  private int size;
  private long joinsCosted;

  private PlanTable(JoinGraph graph, CostModel model, boolean hashed) {
    this.graph = graph;
    this.model = model;
    this.hashed = hashed;
    int capacity = hashed ? FIRST_HASHED_CAPACITY : 1 << graph.size();
    sets = new long[capacity];
    halves = new long[capacity];
    links = new long[capacity];
    rows = new double[capacity];
    costs = new double[capacity];
    for (int relation = 0; relation < graph.size(); relation++) {
      int slot = add(1L << relation);
      costs[slot] = 0;
    }
  }

  static PlanTable direct(JoinGraph graph, CostModel model) {
    return new PlanTable(graph, model, false);
  }

  static PlanTable hashed(JoinGraph graph, CostModel model) {
    return new PlanTable(graph, model, true);
  }

  int size() {
    return size;
  }

  long joinsCosted() {
    return joinsCosted;
  }

  boolean hasPlan(long set) {
    return sets[slot(set)] != 0;
  }

  /**
   * Keeps the join of two adjacent sets with plans, if it is legal and the best for their union.
   */
  void consider(long a, long b) {
    if (!graph.isPlain() && !graph.mayJoin(scratch.reuseFor(a), otherScratch.reuseFor(b))) {
      return;
    }
    joinsCosted++;
    int both = slot(a | b);
    if (sets[both] == 0) {
      both = add(a | b);
    }
    int left = slot(a);
    int right = slot(b);
    boolean buildsA =
        model.buildsFirst(rows[left], Long.bitCount(a), rows[right], Long.bitCount(b));
    double cost =
        costs[left]
            + costs[right]
            + model.joinCost(
                rows[buildsA ? right : left],
                rows[buildsA ? left : right],
                rows[both],
                links[left] & links[right]);
    if (cost < costs[both]) {
      costs[both] = cost;
      halves[both] = a;
    }
  }

  /** The best plan for all the relations, if they have one. */
  @Nullable JoinTree best() {
    long all = -1L >>> (Long.SIZE - graph.size());
    return hasPlan(all) ? treeOf(all) : null;
  }

  /** The written order competes too: it may have a cheap cross product that the graph left out. */
  JoinTree bestOrWritten() {
    JoinTree found = best();
    JoinTree written = model.writtenOrder();
    return found == null || (!graph.isRestricted() && written.cost() < found.cost())
        ? written
        : found;
  }

  JoinTree treeOf(long set) {
    if (Long.bitCount(set) == 1) {
      return model.leaf(Long.numberOfTrailingZeros(set));
    }
    long half = halves[slot(set)];
    return model.join(treeOf(half), treeOf(set ^ half));
  }

  private int add(long set) {
    if (hashed && 2 * size >= sets.length) {
      grow();
    }
    int slot = slot(set);
    sets[slot] = set;
    rows[slot] = model.cardinalities().of(scratch.reuseFor(set));
    links[slot] = model.links().of(scratch);
    costs[slot] = Double.POSITIVE_INFINITY;
    size++;
    return slot;
  }

  /** Where the set is, or else where it would go. */
  private int slot(long set) {
    if (!hashed) {
      return (int) set;
    }
    int last = sets.length - 1;
    int slot = (int) ((set * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(last));
    while (sets[slot] != set && sets[slot] != 0) {
      slot = (slot + 1) & last;
    }
    return slot;
  }

  private void grow() {
    long[] oldSets = sets;
    long[] oldHalves = halves;
    long[] oldLinks = links;
    double[] oldRows = rows;
    double[] oldCosts = costs;
    sets = new long[4 * oldSets.length];
    halves = new long[sets.length];
    links = new long[sets.length];
    rows = new double[sets.length];
    costs = new double[sets.length];
    for (int old = 0; old < oldSets.length; old++) {
      if (oldSets[old] != 0) {
        int slot = slot(oldSets[old]);
        sets[slot] = oldSets[old];
        halves[slot] = oldHalves[old];
        links[slot] = oldLinks[old];
        rows[slot] = oldRows[old];
        costs[slot] = oldCosts[old];
      }
    }
  }
}
