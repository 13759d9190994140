package dev.dovetail.tools.course;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.sql.api.joins.JoinCostModel;
import dev.dovetail.sql.api.joins.JoinPlan;
import dev.dovetail.sql.api.joins.JoinProblem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the engine's join searches, as a student sees it. */
final class Problem implements JoinProblem {
  /** A plan, whose cost may be by the student's model. Its tree has the engine's. */
  private record Built(Problem problem, JoinTree tree, long tables, double cost)
      implements JoinPlan {
    @Override
    public double rows() {
      return tree.rows();
    }

    @Override
    public String toString() {
      return problem.search.describe(tree);
    }
  }

  private final JoinSearch search;
  private final @Nullable JoinCostModel costModel;
  private final Cancellation cancellation;
  private final List<JoinPlan> tables = new ArrayList<>();
  private long joinsCosted;

  Problem(JoinSearch search, @Nullable JoinCostModel costModel, Cancellation cancellation) {
    this.search = search;
    this.costModel = costModel;
    this.cancellation = cancellation;
    if (search.relationNames().size() >= Long.SIZE) {
      throw new StudentMistake(
          "a problem has at most 63 tables, but this query joins " + search.relationNames().size());
    }
    search.leaves().forEach(leaf -> tables.add(new Built(this, leaf, 1L << tables.size(), 0)));
  }

  @Override
  public List<JoinPlan> tables() {
    return List.copyOf(tables);
  }

  @Override
  public boolean mayJoin(JoinPlan a, JoinPlan b) {
    cancellation.check();
    return (own(a).tables() & own(b).tables()) == 0 && search.mayJoin(own(a).tree(), own(b).tree());
  }

  @Override
  public JoinPlan join(JoinPlan a, JoinPlan b) {
    cancellation.check();
    if ((own(a).tables() & own(b).tables()) != 0) {
      throw new IllegalArgumentException("(" + a + ") and (" + b + ") have a table in common");
    }
    joinsCosted++;
    Built smallerBuilt = a.rows() < b.rows() ? building(own(b), own(a)) : building(own(a), own(b));
    if (costModel == null) {
      return smallerBuilt;
    }
    Built largerBuilt = a.rows() < b.rows() ? building(own(a), own(b)) : building(own(b), own(a));
    return largerBuilt.cost() < smallerBuilt.cost() ? largerBuilt : smallerBuilt;
  }

  long joinsCosted() {
    return joinsCosted;
  }

  /** The tree of an enumerator's answer. */
  JoinTree treeOf(@Nullable JoinPlan answer) {
    if (!(answer instanceof Built built) || built.problem() != this) {
      throw new StudentMistake(
          answer == null
              ? "order returned null"
              : "order returned a plan that this problem did not make");
    }
    List<JoinPlan> missing =
        tables.stream().filter(table -> (table.tables() & built.tables()) == 0).toList();
    if (!missing.isEmpty()) {
      throw new StudentMistake("the plan " + built + " leaves out " + missing);
    }
    return built.tree();
  }

  private Built building(Built probe, Built build) {
    JoinTree tree = search.join(probe.tree(), build.tree());
    long both = probe.tables() | build.tables();
    if (costModel == null) {
      return new Built(this, tree, both, tree.cost());
    }
    double cost = costModel.cost(probe, build, tree.rows());
    if (!Double.isFinite(cost) || cost < 0) {
      throw new StudentMistake("cost returned " + cost + " for " + search.describe(tree));
    }
    return new Built(this, tree, both, probe.cost() + build.cost() + cost);
  }

  private Built own(@Nullable JoinPlan plan) {
    if (plan instanceof Built built && built.problem() == this) {
      return built;
    }
    throw new IllegalArgumentException(
        plan == null ? "a plan is null" : "this problem did not make " + plan);
  }
}
