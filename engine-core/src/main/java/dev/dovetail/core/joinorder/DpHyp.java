package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Dynamic programming that visits only connected pairs of connected sets (Moerkotte and Neumann,
 * "Dynamic programming strikes back", SIGMOD 2008). It finds the plan that {@link DpSub} finds, but
 * for a chain of 20 relations it looks at 1,330 splits.
 *
 * <p>Starting from each relation, last first, it grows a set through its neighbours. For each such
 * set it grows the partners in the same way. What an earlier step already offered is excluded from
 * later ones, so each pair arises once, and after the pairs that make up its halves. Stars and
 * cliques still have exponentially many pairs, hence the budget.
 */
final class DpHyp {
  static final int MOST_RELATIONS = Long.SIZE;

  /** Estimating a new set's rows takes about as long as this many steps. */
  private static final int STEPS_PER_SET = 8;

  private final PlanTable table;
  private final Cancellation cancellation;
  private final long budget;
  private final long[] simpleNeighbours;

  /** Each wide edge in both directions: it leads from all of one mask to all of the other. */
  private final long[] wideFrom;

  private final long[] wideTo;
  private long steps;

  private DpHyp(JoinGraph graph, CostModel model, long budget, Cancellation cancellation) {
    this.table = PlanTable.hashed(graph, model);
    this.budget = budget;
    this.cancellation = cancellation;
    simpleNeighbours = new long[graph.size()];
    List<Edge> wide = new ArrayList<>();
    for (Edge edge : graph.edges()) {
      if (edge.isSimple()) {
        simpleNeighbours[edge.left().first()] |= edge.right().mask();
        simpleNeighbours[edge.right().first()] |= edge.left().mask();
      } else if (edge.connects()) {
        wide.add(edge);
      }
    }
    wideFrom = new long[2 * wide.size()];
    wideTo = new long[2 * wide.size()];
    for (int i = 0; i < wide.size(); i++) {
      wideFrom[2 * i] = wide.get(i).left().mask();
      wideTo[2 * i] = wide.get(i).right().mask();
      wideFrom[2 * i + 1] = wideTo[2 * i];
      wideTo[2 * i + 1] = wideFrom[2 * i];
    }
  }

  /** The finished table, or null if that takes more than {@code budget} steps. */
  static @Nullable PlanTable search(
      JoinGraph graph, CostModel model, long budget, Cancellation cancellation) {
    DpHyp search = new DpHyp(graph, model, budget, cancellation);
    if (budget < Long.MAX_VALUE && search.leastSteps() > budget) {
      return null;
    }
    for (int relation = graph.size() - 1; relation >= 0; relation--) {
      long start = 1L << relation;
      search.findPartners(start);
      search.growSet(start, upTo(start));
    }
    return search.step() ? search.table : null;
  }

  /**
   * A floor under the search's steps, counted until it passes the budget: a connected set of k
   * relations has at least k - 1 splits. Counting sets is so much cheaper than costing their splits
   * that a graph which is far too large is given up at once.
   */
  private long leastSteps() {
    long least = 0;
    for (int relation = 0; relation < simpleNeighbours.length; relation++) {
      least =
          addLeastSteps(least, 1L << relation, simpleNeighbours[relation], upTo(1L << relation));
    }
    return least;
  }

  private long addLeastSteps(long before, long set, long adjacent, long excluded) {
    long least = before + STEPS_PER_SET + Long.bitCount(set) - 1;
    long closed = excluded;
    for (long open = adjacent & ~closed; open != 0 && least <= budget; open &= open - 1) {
      long added = Long.lowestOneBit(open);
      closed |= added;
      long reach = adjacent | simpleNeighbours[Long.numberOfTrailingZeros(added)];
      least = addLeastSteps(least, set | added, reach, closed);
    }
    return least;
  }

  private void growSet(long set, long excluded) {
    long around = neighbourhood(set, excluded);
    for (long added = next(0, around); added != 0 && step(); added = next(added, around)) {
      if (table.hasPlan(set | added)) {
        findPartners(set | added);
      }
    }
    for (long added = next(0, around); added != 0 && hasBudget(); added = next(added, around)) {
      growSet(set | added, excluded | around);
    }
  }

  private void findPartners(long set) {
    long excluded = set | upTo(Long.lowestOneBit(set));
    long around = neighbourhood(set, excluded);
    for (long left = around; left != 0 && step(); left ^= Long.highestOneBit(left)) {
      long start = Long.highestOneBit(left);
      table.consider(set, start);
      growPartner(set, start, excluded | left);
    }
  }

  private void growPartner(long set, long partner, long excluded) {
    long around = neighbourhood(partner, excluded);
    for (long added = next(0, around); added != 0 && step(); added = next(added, around)) {
      if (table.hasPlan(partner | added)) {
        table.consider(set, partner | added);
      }
    }
    for (long added = next(0, around); added != 0 && hasBudget(); added = next(added, around)) {
      growPartner(set, partner | added, excluded | around);
    }
  }

  /** Where a set can grow. The far side of a wide edge is represented by its first relation. */
  private long neighbourhood(long set, long excluded) {
    long closed = set | excluded;
    long around = 0;
    for (long rest = set; rest != 0; rest &= rest - 1) {
      around |= simpleNeighbours[Long.numberOfTrailingZeros(rest)];
    }
    around &= ~closed;
    for (int i = 0; i < wideFrom.length; i++) {
      if ((wideFrom[i] & ~set) == 0 && (wideTo[i] & (closed | around)) == 0) {
        around |= Long.lowestOneBit(wideTo[i]);
      }
    }
    return around;
  }

  private boolean step() {
    if (++steps % 1024 == 0) {
      cancellation.check();
    }
    return hasBudget();
  }

  private boolean hasBudget() {
    return steps + (long) STEPS_PER_SET * table.size() <= budget;
  }

  /** The subset of {@code of} that follows {@code subset} in counting order; 0 after the last. */
  private static long next(long subset, long of) {
    return (subset - of) & of;
  }

  /** A relation and all that are numbered lower. */
  private static long upTo(long relation) {
    return relation | (relation - 1);
  }
}
