package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.plan.JoinKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the order of one tree of joins was chosen. The explanations ({@link #refusals}, {@link
 * #table}, {@link #greedySteps}) are worked out afresh on request, so that a query that nobody
 * explains pays nothing for them. Not thread-safe.
 */
public final class JoinSearch {
  /** {@link #table} is empty for more relations than this. */
  public static final int MOST_TABULATED = 12;

  private static final int DRAWS_PER_ORDER = 20;

  /** The ways of choosing. */
  public enum Algorithm {
    DPSUB("DPsub"),
    DPHYP("DPhyp"),
    GREEDY("greedy"),
    WRITTEN("written"),
    HINTED("hinted");

    private final String title;

    Algorithm(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }

    /** Whether it is sure to find the cheapest plan. */
    public boolean isExact() {
      return this == DPSUB || this == DPHYP;
    }
  }

  /**
   * An edge of the join graph, with the relations that it requires on each side. One side is empty
   * for a condition that only filters.
   */
  public record Link(JoinKind kind, String condition, RelationSet left, RelationSet right) {}

  /**
   * A reordering that would change the result.
   *
   * @param needsStrictness whether the property would hold for conditions that reject NULLs
   * @param consequence a sentence on how the rows could change
   */
  public record Refusal(
      String upperJoin,
      String lowerJoin,
      String property,
      boolean needsStrictness,
      String ifAny,
      String thenAll,
      String consequence) {

    public String rule() {
      return ifAny + " -> " + thenAll;
    }

    /** Two sentences that name the joins, the property and the rule. */
    public String describe() {
      return "The %s cannot run before the %s: %s %s. Rule %s: inputs that hold any of %s must hold all of %s."
          .formatted(
              upperJoin,
              lowerJoin,
              property,
              needsStrictness
                  ? "holds only for conditions that reject NULLs on the shared input"
                  : "does not hold",
              rule(),
              ifAny,
              thenAll);
    }
  }

  /**
   * Two sets that a condition connects, but that a conflict keeps from being joined.
   *
   * @param link that condition's place in {@link #links}
   */
  public record RefusedSplit(RelationSet left, RelationSet right, int link, Refusal reason) {}

  /**
   * A row of the dynamic programming table.
   *
   * @param winner the cheapest plan; null if every split was refused
   */
  public record Subset(
      RelationSet relations,
      @Nullable JoinTree winner,
      int legalSplits,
      List<RefusedSplit> refused) {}

  private final JoinGraph graph;
  private final CostModel model;
  private final Algorithm algorithm;
  private final JoinTree tree;
  private final long plansConsidered;
  private final long nanos;

  JoinSearch(
      JoinGraph graph,
      CostModel model,
      Algorithm algorithm,
      JoinTree tree,
      long plansConsidered,
      long nanos) {
    this.graph = graph;
    this.model = model;
    this.algorithm = algorithm;
    this.tree = tree;
    this.plansConsidered = plansConsidered;
    this.nanos = nanos;
  }

  public Algorithm algorithm() {
    return algorithm;
  }

  /** The chosen order. */
  public JoinTree tree() {
    return tree;
  }

  public double cost() {
    return tree.cost();
  }

  /** The joins of two subplans that were costed, a join and its mirror image counting as one. */
  public long plansConsidered() {
    return plansConsidered;
  }

  /** The time taken to build the graph, estimate it and search it. */
  public long nanos() {
    return nanos;
  }

  /** A distinct name for each relation, by its number. */
  public List<String> relationNames() {
    return wording().names();
  }

  /** A tree on one line, such as {@code (orders join customer) semi lineitem}. */
  public String describe(JoinTree order) {
    return wording().of(order);
  }

  /** The hint that prescribes an order and its build sides, such as {@code Leading(((a b) c))}. */
  public String hintFor(JoinTree order) {
    return HintedOrder.hintFor(order, relationNames()).text();
  }

  /**
   * Up to {@code count} different legal orders, drawn by chance; all of them if there are few. To
   * run one, put its {@link #hintFor hint} in a hint comment. A query with several searches takes a
   * hint for each, in their order.
   */
  public List<JoinTree> sampleOrders(int count, long seed) {
    Random random = new Random(seed);
    Map<Set<RelationSet>, JoinTree> found = new LinkedHashMap<>();
    for (int draw = 0; draw < DRAWS_PER_ORDER * count && found.size() < count; draw++) {
      JoinTree order = RandomOrders.of(tree.relations(), graph, model, random);
      if (order != null) {
        found.putIfAbsent(
            Set.copyOf(order.joins().stream().map(JoinTree::relations).toList()), order);
      }
    }
    return List.copyOf(found.values());
  }

  /** The relations, by their numbers. With the next two methods, any search can be written. */
  public List<JoinTree> leaves() {
    return IntStream.range(0, graph.size()).mapToObj(model::leaf).toList();
  }

  /**
   * Whether a condition connects two trees without a relation in common, and they may be joined.
   */
  public boolean mayJoin(JoinTree a, JoinTree b) {
    return graph.isLegal(a.relations(), b.relations());
  }

  /** The estimates of a join, which need not be legal. */
  public JoinTree.Branch join(JoinTree probe, JoinTree build) {
    return model.joinBuildingSecond(probe, build);
  }

  public List<Link> links() {
    return graph.edges().stream()
        .map(edge ->
            new Link(
                edge.operator().kind(), Wording.of(edge.conditions()), edge.left(), edge.right()))
        .toList();
  }

  /** The conflicts that make a join wait for relations whose columns it does not read. */
  public List<Refusal> refusals() {
    Wording wording = wording();
    return graph.edges().stream()
        .flatMap(edge -> edge.widenedBy().stream())
        .map(wording::of)
        .distinct()
        .toList();
  }

  /** What greedy joins, step by step, whichever algorithm chose the order. */
  public List<JoinTree.Branch> greedySteps() {
    return Greedy.search(graph, model, new Cancellation()).steps();
  }

  /**
   * Searches the same graph again, without {@code auto}'s limits on effort. DPsub takes up to 24
   * relations and DPhyp up to 64, but either may need minutes for a dense graph of 20.
   */
  public JoinTree searchAgain(Algorithm other, Cancellation cancellation) {
    int most = other == Algorithm.DPSUB ? PlanTable.MOST_DIRECT_RELATIONS : DpHyp.MOST_RELATIONS;
    if (other.isExact() && graph.size() > most) {
      throw new IllegalArgumentException(other.title() + " takes at most " + most + " relations");
    }
    return switch (other) {
      case DPSUB -> DpSub.search(graph, model, cancellation).bestOrWritten();
      case DPHYP ->
          Objects.requireNonNull(DpHyp.search(graph, model, Long.MAX_VALUE, cancellation))
              .bestOrWritten();
      case GREEDY -> Greedy.search(graph, model, cancellation).best();
      case WRITTEN -> model.writtenOrder();
      case HINTED -> tree;
    };
  }

  /** DPsub's table, smaller sets first, whichever algorithm chose the order. */
  public List<Subset> table() {
    return graph.size() > MOST_TABULATED
        ? List.of()
        : new TableReport(graph, model, wording()).subsets();
  }

  private Wording wording() {
    return graph.written().wording();
  }
}
