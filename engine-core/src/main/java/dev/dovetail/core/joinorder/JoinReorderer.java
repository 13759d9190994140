package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.settings.JoinOrder;
import dev.dovetail.core.settings.Settings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Reorders every tree of joins in a plan, innermost first. The result has the same rows and
 * columns, though the columns may come in another order.
 */
public final class JoinReorderer {
  /** Under {@code auto}, DPsub takes graphs up to this size, and DPhyp the larger ones. */
  private static final int AUTO_DPSUB_RELATIONS = 12;

  /** Enough for every query of the Join Order Benchmark, and spent in some tens of milliseconds. */
  private static final long DPHYP_BUDGET = 600_000;

  /** When DPhyp is asked for by name: enough for a clique of 16, as DPsub's limit is. */
  private static final long ASKED_DPHYP_BUDGET = 30_000_000;

  /** A star of this size has 2,048 subsets to count. */
  private static final int MOST_COUNTED_RELATIONS = 12;

  private record Choice(JoinSearch.Algorithm algorithm, JoinTree tree, long plansConsidered) {
    Choice(JoinSearch.Algorithm algorithm, PlanTable table) {
      this(algorithm, table.bestOrWritten(), table.joinsCosted());
    }
  }

  private final Settings settings;
  private final Guidance guidance;
  private final HintMatcher hints;
  private final PlanProperties properties;
  private final CardinalityEstimator estimator;
  private final Cancellation cancellation;
  private final List<JoinSearch> searches = new ArrayList<>();

  /** The shared definitions that the part of the plan in hand may read, innermost first. */
  private final Deque<With> enclosing = new ArrayDeque<>();

  public JoinReorderer(
      Settings settings,
      Guidance guidance,
      CardinalityEstimator estimator,
      Cancellation cancellation) {
    this.settings = settings;
    this.guidance = guidance;
    this.hints = new HintMatcher(guidance.hints());
    this.properties = estimator.properties();
    this.estimator = estimator;
    this.cancellation = cancellation;
  }

  /**
   * Call it once.
   *
   * @throws SqlException if a hint spells out a join tree that could change the result
   */
  public Plan reorder(Plan plan) {
    Plan reordered = reorderWithin(plan);
    if (!guidance.hints().isEmpty()) {
      hints.unused().forEach(this::reportUnused);
    }
    return reordered;
  }

  /** One for each tree of joins that {@link #reorder} has met. */
  public List<JoinSearch> searches() {
    return List.copyOf(searches);
  }

  private Plan reorderWithin(Plan plan) {
    if (plan instanceof With with) {
      Plan definition = reorderWithin(with.definition());
      enclosing.push(with);
      Plan body = reorderWithin(with.body());
      enclosing.pop();
      return definition == with.definition() && body == with.body()
          ? with
          : with.withInputs(List.of(definition, body));
    }
    boolean innerOnly = !settings.conflictDetector();
    if (!WrittenTree.isMovable(plan, innerOnly, properties)) {
      return plan.mapInputs(this::reorderWithin);
    }
    WrittenTree written = new WrittenTree(plan, innerOnly, properties, this::reorderWithin);
    long start = System.nanoTime();
    JoinGraph graph = new JoinGraph(written, cancellation);
    CostModel model = new CostModel(graph, estimator, settings);
    if (settings.trueCardinalities()) {
      model.cardinalities().countWith(counterFor(graph));
    }
    model.cardinalities().apply(hints.rowsFor(written));
    List<Hint.Leading> leading = unlessPassedOver(hints.leadingFor(written), written);
    Choice choice = leading.isEmpty() ? choose(graph, model) : chooseAround(leading, graph, model);
    searches.add(
        new JoinSearch(
            graph,
            model,
            choice.algorithm(),
            choice.tree(),
            choice.plansConsidered(),
            System.nanoTime() - start));
    if (settings.trueCardinalities()) {
      // The search outlives the statement's tables, so explaining it later must run nothing.
      model.cardinalities().countWith(null);
    }
    return model.cardinalities().isOverridden() || graph.isRestricted()
        ? PlanBuilder.build(graph, model, choice.tree(), this::impose)
        : PlanBuilder.build(graph, model, choice.tree());
  }

  /** Makes later passes and the executor go by the search's rows and build side. */
  private void impose(JoinTree tree, Plan plan) {
    estimator.assume(plan, tree.rows());
    if (tree instanceof JoinTree.Branch branch
        && (plan instanceof Filter filter ? filter.input() : plan) instanceof Join join) {
      estimator.overrides().buildOn(join, branch.buildsLeft() ? join.left() : join.right());
    }
  }

  private void reportUnused(Hint hint) {
    String graphs =
        searches.stream()
            .map(search -> "{" + String.join(", ", search.relationNames()) + "}")
            .distinct()
            .collect(Collectors.joining(" and "));
    guidance
        .notices()
        .accept(
            "the hint %s was not used: %s"
                .formatted(
                    hint.text(),
                    searches.isEmpty()
                        ? "the plan has no joins to order"
                        : "it must name different relations of one tree of joins, and not overlap another Leading hint. The query joins "
                            + graphs));
  }

  /** Counts a set's rows by running a plan for it. Any order will do, as the plan is optimized. */
  private ToDoubleFunction<RelationSet> counterFor(JoinGraph graph) {
    if (graph.size() > MOST_COUNTED_RELATIONS) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "true_cardinalities counts every subset of a join, and so takes at most %d relations; this query joins %d"
              .formatted(MOST_COUNTED_RELATIONS, graph.size()));
    }
    CostModel estimated = new CostModel(graph, estimator, settings);
    return set -> {
      JoinTree tree = RandomOrders.of(set, graph, estimated, new Random(0));
      if (tree == null) {
        return Double.NaN;
      }
      Plan plan = PlanBuilder.build(graph, estimated, tree);
      for (With with : enclosing) {
        plan = with.withInputs(List.of(with.definition(), plan));
      }
      return readsWorkingTable(plan) ? Double.NaN : guidance.counter().applyAsDouble(plan);
    };
  }

  /** A part of a recursion's step cannot run alone, and has other rows in each round. */
  private static boolean readsWorkingTable(Plan plan) {
    Set<Integer> undefined = new HashSet<>();
    PlanWalk.forEach(
        plan,
        node -> {
          switch (node) {
            case SharedScan scan -> undefined.add(scan.id());
            case With with -> undefined.remove(with.id());
            case RecursiveUnion recursion -> undefined.remove(recursion.id());
            default -> {}
          }
        });
    return !undefined.isEmpty();
  }

  /**
   * Oracle has the list {@code LEADING(a b)} too, and ignores it if the order is illegal. So that
   * SQL written for Oracle runs, a refused list is a notice, where a refused tree is an error.
   */
  private List<Hint.Leading> unlessPassedOver(List<Hint.Leading> leading, WrittenTree written) {
    List<Hint.Leading> kept = new ArrayList<>();
    for (Hint.Leading hint : leading) {
      kept.add(hint);
      if (hint.directed()) {
        continue;
      }
      // A hint changes its graph, so the trial needs a graph of its own.
      JoinGraph trial = new JoinGraph(written, cancellation);
      try {
        chooseAround(kept, trial, new CostModel(trial, estimator, settings));
      } catch (SqlException e) {
        if (e.code() != ErrorCode.INVALID_ARGUMENT) {
          throw e;
        }
        kept.removeLast();
        guidance.notices().accept(e.getMessage());
      }
    }
    return kept;
  }

  /** Searches for the joins that the hints leave open. */
  private Choice chooseAround(List<Hint.Leading> leading, JoinGraph graph, CostModel model) {
    Map<RelationSet, JoinTree> hinted = new HashMap<>();
    for (Hint.Leading hint : leading) {
      JoinTree tree = HintedOrder.impose(hint, graph, model);
      if (tree.relations().size() == graph.size()) {
        return new Choice(JoinSearch.Algorithm.HINTED, tree, graph.size() - 1);
      }
      hinted.put(tree.relations(), tree);
    }
    Choice rest = search(graph, model);
    if (!rest.tree().joins().stream()
        .allMatch(join -> graph.mayJoin(join.left().relations(), join.right().relations()))) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "the hint %s is refused: no legal order of the other joins can follow it"
              .formatted(leading.getLast().text()));
    }
    return new Choice(rest.algorithm(), graft(rest.tree(), hinted, model), rest.plansConsidered());
  }

  /** The search has made the hinted sets, but has chosen their build sides by itself. */
  private static JoinTree graft(JoinTree tree, Map<RelationSet, JoinTree> hinted, CostModel model) {
    return tree instanceof JoinTree.Branch join && !hinted.containsKey(tree.relations())
        ? model.join(graft(join.left(), hinted, model), graft(join.right(), hinted, model))
        : hinted.getOrDefault(tree.relations(), tree);
  }

  private Choice choose(JoinGraph graph, CostModel model) {
    if (settings.joinOrder() == JoinOrder.WRITTEN) {
      return new Choice(JoinSearch.Algorithm.WRITTEN, model.writtenOrder(), graph.size() - 1);
    }
    graph.allowOnlyLeftDeep(settings.leftDeepOnly());
    Choice choice = search(graph, model);
    if (settings.leftDeepOnly()
        && choice.tree().joins().stream()
            .anyMatch(join -> join.build() instanceof JoinTree.Branch)) {
      guidance
          .notices()
          .accept(
              "left_deep_only was set aside: no legal left-deep order was found for "
                  + graph.written().wording().of(choice.tree().relations()));
      graph.allowOnlyLeftDeep(false);
      return search(graph, model);
    }
    return choice;
  }

  private Choice search(JoinGraph graph, CostModel model) {
    JoinOrder mode = settings.joinOrder();
    boolean auto = mode == JoinOrder.AUTO;
    if ((auto && graph.size() <= AUTO_DPSUB_RELATIONS)
        || (mode == JoinOrder.DPSUB && graph.size() <= DpSub.MOST_RELATIONS)) {
      return new Choice(JoinSearch.Algorithm.DPSUB, DpSub.search(graph, model, cancellation));
    }
    if ((auto || mode == JoinOrder.DPHYP) && graph.size() <= DpHyp.MOST_RELATIONS) {
      PlanTable table =
          DpHyp.search(graph, model, auto ? DPHYP_BUDGET : ASKED_DPHYP_BUDGET, cancellation);
      if (table != null) {
        return new Choice(JoinSearch.Algorithm.DPHYP, table);
      }
    }
    Greedy greedy = Greedy.search(graph, model, cancellation);
    return new Choice(JoinSearch.Algorithm.GREEDY, greedy.best(), greedy.joinsCosted());
  }
}
