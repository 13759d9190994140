package dev.dovetail.core.optimizer;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.estimate.FilterSampler;
import dev.dovetail.core.expr.ConstantEvaluator;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.joinorder.Guidance;
import dev.dovetail.core.joinorder.JoinReorderer;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanPrinter;
import dev.dovetail.core.plan.PlanVerifier;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.rewrite.aggregate.AnswerFromStatistics;
import dev.dovetail.core.rewrite.aggregate.CountMatches;
import dev.dovetail.core.rewrite.aggregate.FetchLate;
import dev.dovetail.core.rewrite.aggregate.GroupByConditions;
import dev.dovetail.core.rewrite.aggregate.MergeAggregateCalls;
import dev.dovetail.core.rewrite.aggregate.PushAggregates;
import dev.dovetail.core.rewrite.aggregate.ReduceGroupingKeys;
import dev.dovetail.core.rewrite.aggregate.RemoveKeyedGrouping;
import dev.dovetail.core.rewrite.aggregate.ShareSums;
import dev.dovetail.core.rewrite.expression.FactorDisjunctions;
import dev.dovetail.core.rewrite.expression.FoldConstants;
import dev.dovetail.core.rewrite.expression.RemoveNullChecks;
import dev.dovetail.core.rewrite.expression.SimplifyExpressions;
import dev.dovetail.core.rewrite.filter.DeferCostlyFilters;
import dev.dovetail.core.rewrite.filter.DeriveFilters;
import dev.dovetail.core.rewrite.filter.OrderConditions;
import dev.dovetail.core.rewrite.filter.PropagateEmpty;
import dev.dovetail.core.rewrite.filter.PropagateEqualities;
import dev.dovetail.core.rewrite.filter.PushFilters;
import dev.dovetail.core.rewrite.filter.RemoveImpliedEqualities;
import dev.dovetail.core.rewrite.filter.SimplifyOuterJoins;
import dev.dovetail.core.rewrite.projection.PruneColumns;
import dev.dovetail.core.rewrite.projection.PullUpProjections;
import dev.dovetail.core.rewrite.projection.PushLimits;
import dev.dovetail.core.rewrite.sharing.FilterSharedPlans;
import dev.dovetail.core.rewrite.sharing.InlineCtes;
import dev.dovetail.core.rewrite.sharing.ShareSubplans;
import dev.dovetail.core.rewrite.subquery.ConvertMarkJoins;
import dev.dovetail.core.rewrite.subquery.Decorrelate;
import dev.dovetail.core.rewrite.subquery.SimplifySingleJoins;
import dev.dovetail.core.rewrite.subquery.SinkScalarSubqueries;
import dev.dovetail.core.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Turns a bound query into the plan that runs, by one fixed list of passes. Each has a name, by
 * which it is timed and, unless the executor needs it, switched off. With assertions on, the plan
 * is verified after every pass. An instance serves one statement.
 */
public final class Optimizer implements Replanner {
  private interface Rule {
    Plan apply(Plan plan, Optimizer optimizer, RewriteContext context);
  }

  private record Pass(String name, boolean optional, Rule rule) {}

  private static final Pass PRUNE_COLUMNS = optional("prune_columns", PruneColumns::apply);
  private static final Pass FOLD_CONSTANTS = optional("fold_constants", FoldConstants::apply);
  private static final Pass SIMPLIFY_EXPRESSIONS =
      optional("simplify_expressions", SimplifyExpressions::apply);
  private static final Pass PUSH_FILTERS = optional("push_filters", PushFilters::apply);
  private static final Pass PULL_UP_PROJECTIONS =
      optional("pull_up_projections", PullUpProjections::apply);

  private static final List<Pass> PASSES =
      List.of(
          // Tidy up. Filters go down now, so that a subquery is run only for the rows that pass
          // them.
          PRUNE_COLUMNS,
          FOLD_CONSTANTS,
          SIMPLIFY_EXPRESSIONS,
          optional("factor_disjunctions", FactorDisjunctions::apply),
          PUSH_FILTERS,
          // Turn subqueries into joins, and each join into the simplest kind that will do.
          new Pass("decorrelate", false, (plan, _, context) -> Decorrelate.apply(plan, context)),
          optional("inline_ctes", InlineCtes::apply),
          PUSH_FILTERS,
          optional("convert_mark_joins", ConvertMarkJoins::apply),
          optional("simplify_single_joins", SimplifySingleJoins::apply),
          optional("sink_scalar_subqueries", SinkScalarSubqueries::apply),
          optional("simplify_outer_joins", SimplifyOuterJoins::apply),
          optional("remove_null_checks", RemoveNullChecks::apply),
          // Filter as early as possible. Conditions that passed projections may have become
          // constant.
          optional("derive_filters", DeriveFilters::apply),
          PUSH_FILTERS,
          optional("filter_shared_plans", FilterSharedPlans::apply),
          FOLD_CONSTANTS,
          SIMPLIFY_EXPRESSIONS,
          optional("propagate_empty", PropagateEmpty::apply),
          // Make the join graphs whole, and order them.
          optional("merge_aggregate_calls", MergeAggregateCalls::apply),
          optional("remove_keyed_grouping", RemoveKeyedGrouping::apply),
          PRUNE_COLUMNS,
          PULL_UP_PROJECTIONS,
          PUSH_FILTERS,
          optional("answer_from_statistics", AnswerFromStatistics::apply),
          optional("propagate_equalities", PropagateEqualities::apply),
          optional("reduce_grouping_keys", ReduceGroupingKeys::apply),
          new Pass(
              "reorder_joins", false, (plan, optimizer, _) -> optimizer.reorderer.reorder(plan)),
          optional("remove_implied_equalities", RemoveImpliedEqualities::apply),
          // Place the remaining work, now that the size of each join can be estimated.
          optional("defer_costly_filters", DeferCostlyFilters::apply),
          optional("group_by_conditions", GroupByConditions::apply),
          optional("count_matches", CountMatches::apply),
          optional("push_aggregates", PushAggregates::apply),
          optional("share_subplans", ShareSubplans::apply),
          PULL_UP_PROJECTIONS,
          optional("push_limits", PushLimits::apply),
          optional("fetch_late", FetchLate::apply),
          optional("share_sums", ShareSums::apply),
          PRUNE_COLUMNS,
          optional("order_conditions", OrderConditions::apply));

  private final Settings settings;
  private final ConstantEvaluator constants;
  private final IdAllocator ids;
  private final Cancellation cancellation;
  private final PlanProperties properties = new PlanProperties();
  private final CardinalityEstimator estimator;
  private final JoinReorderer reorderer;

  public Optimizer(
      Settings settings,
      ConstantEvaluator constants,
      FilterSampler sampler,
      Guidance guidance,
      IdAllocator ids,
      Cancellation cancellation) {
    this.settings = settings;
    this.constants = constants;
    this.ids = ids;
    this.cancellation = cancellation;
    estimator = new CardinalityEstimator(sampler, properties);
    reorderer = new JoinReorderer(settings, guidance, estimator, cancellation);
  }

  /** The names that {@code disabled_rewrites} accepts, in the order in which they first run. */
  public static List<String> optionalPasses() {
    return PASSES.stream().filter(Pass::optional).map(Pass::name).distinct().toList();
  }

  /** The result has no {@link DependentJoin}, and still outputs the query's columns. */
  public OptimizedQuery optimize(Query query) {
    RewriteContext context =
        new RewriteContext(query.columns(), ids, constants, properties, estimator, cancellation);
    List<OptimizedQuery.PassResult> results = new ArrayList<>();
    Map<String, Plan> lastOutput = new HashMap<>();
    Plan plan = query.plan();
    properties.setStatement(plan);
    results.add(new OptimizedQuery.PassResult("binding", 0, plan));
    assert isValid(query, "binding");
    for (Pass pass : PASSES) {
      boolean disabled = pass.optional() && settings.disabledRewrites().contains(pass.name());
      if (disabled || lastOutput.get(pass.name()) == plan) {
        continue;
      }
      cancellation.check();
      long start = System.nanoTime();
      Plan before = plan;
      plan = pass.rule().apply(plan, this, context);
      properties.setStatement(plan);
      results.add(new OptimizedQuery.PassResult(pass.name(), System.nanoTime() - start, plan));
      lastOutput.put(pass.name(), plan);
      assert plan == before || isValid(query.withPlan(plan), pass.name());
    }
    return new OptimizedQuery(query.withPlan(plan), estimator, reorderer.searches(), results);
  }

  @Override
  public Revision replan(Plan rest, Map<SharedScan, Long> rows) {
    rows.forEach(estimator::learn);
    RewriteContext context =
        new RewriteContext(rest.output(), ids, constants, properties, estimator, cancellation);
    JoinReorderer again = new JoinReorderer(settings, Guidance.NONE, estimator, cancellation);
    // The equalities that the first order made redundant may be the ones that another needs.
    Plan plan =
        RemoveImpliedEqualities.apply(
            again.reorder(PropagateEqualities.apply(rest, context)), context);
    double cost = 0;
    double costAsItStands = 0;
    for (JoinSearch search : again.searches()) {
      cost += search.cost();
      costAsItStands += search.searchAgain(JoinSearch.Algorithm.WRITTEN, cancellation).cost();
    }
    return new Revision(plan, cost, costAsItStands);
  }

  private static boolean isValid(Query query, String step) {
    List<String> problems = PlanVerifier.problems(query);
    if (!problems.isEmpty()) {
      throw new AssertionError(
          "after " + step + ": " + problems + "\n" + PlanPrinter.print(query.plan()));
    }
    return true;
  }

  private static Pass optional(String name, BiFunction<Plan, RewriteContext, Plan> rule) {
    return new Pass(name, true, (plan, _, context) -> rule.apply(plan, context));
  }
}
