package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.optimizer.Replanner;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.exec.joinfilter.KeySource;
import dev.dovetail.exec.lower.PhysicalPlanner;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.Replanned;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Watches the build sides of a run. When one is far from its estimate, the joins that remain are
 * ordered again with the true sizes. If that saves a quarter of their cost, the run starts over on
 * the new plan, in which the finished build sides are tables like any other. No row of the result
 * has been produced by then. See Kabra and DeWitt, SIGMOD 1998.
 */
final class Replanning {
  /** Ends the stages of the first plan. */
  static final class Switch extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient PhysicalNode plan;

    /** The rows that the new plan's shares hold, by the id of their definitions. */
    final transient Map<Integer, JoinStages.Built> finished;

    private Switch(PhysicalNode plan, Map<Integer, JoinStages.Built> finished) {
      super(null, null, false, false);
      this.plan = plan;
      this.finished = finished;
    }
  }

  private static final double FAR = 10;
  private static final int MOST_ATTEMPTS = 2;
  private static final double MOST_COST_SHARE = 0.75;

  /** Below these sizes, planning takes longer than any order would. */
  private static final double LEAST_BUILD_ROWS = 100;

  private static final long LEAST_REMAINING_ROWS = 10_000;

  private final Query query;
  private final PhysicalPlanner planner;
  private final PlanProperties properties;
  private final Replanner replanner;
  private final RunContext run;

  /** The finished build sides that are not part of a larger one. */
  private final Map<KeySource, JoinStages.Built> finished = new LinkedHashMap<>();

  private int attempts;

  Replanning(
      Query query,
      PhysicalPlanner planner,
      PlanProperties properties,
      Replanner replanner,
      RunContext run) {
    this.query = query;
    this.planner = planner;
    this.properties = properties;
    this.replanner = replanner;
    this.run = run;
  }

  /**
   * Is told of each build side, while no other work runs.
   *
   * @throws Switch if the run is to go on with another plan
   */
  void built(KeySource build, JoinStages.Built rows) {
    finished.keySet().removeIf(earlier -> build.contains(earlier.node().id()));
    finished.put(build, rows);
    if (attempts < MOST_ATTEMPTS
        && isFarOff(build, rows.table().rows().rowCount())
        && muchRemains()
        && isRepeatable()) {
      attempts++;
      attempt(build, rows.table().rows().rowCount());
    }
  }

  private boolean isFarOff(KeySource build, long actual) {
    double estimated = build.node().header().estimatedRows();
    // An estimate leaves out the join filters, so a build side that they have shrunk is no
    // surprise.
    return Math.max(actual, estimated) >= LEAST_BUILD_ROWS
        && (actual >= FAR * estimated
            || (actual > 0 && estimated >= FAR * actual && !wasFilteredFromOutside(build)));
  }

  private boolean wasFilteredFromOutside(KeySource build) {
    return run.profile().operators().stream()
        .filter(operator -> build.contains(operator.id()))
        .flatMap(operator -> operator.filters().stream())
        .anyMatch(filter -> !build.contains(filter.sourceId()));
  }

  private boolean muchRemains() {
    int joins = 0;
    long rows = 0;
    for (OperatorProfile operator : run.profile().operators()) {
      if (finished.keySet().stream().noneMatch(build -> build.contains(operator.id()))) {
        joins += operator.kind().isJoin() ? 1 : 0;
        rows +=
            operator.node() instanceof PhysicalNode.TableScan scan
                ? scan.scan().table().rowCount()
                : 0;
      }
    }
    return joins >= 2 && rows >= LEAST_REMAINING_ROWS;
  }

  /** Whatever has run outside a build side would run again, and must then give the same rows. */
  private boolean isRepeatable() {
    return !PlanWalk.contains(
        query.plan(),
        node ->
            node instanceof SharedScan
                || NodeExpressions.of(node).stream().anyMatch(Expr::isVolatile));
  }

  private void attempt(KeySource surprise, long actual) {
    Map<Plan, SharedScan> scans = new IdentityHashMap<>();
    Map<SharedScan, Long> sizes = new IdentityHashMap<>();
    Map<SharedScan, PhysicalNode> definitions = new LinkedHashMap<>();
    Map<Integer, JoinStages.Built> rows = new HashMap<>();
    for (Map.Entry<KeySource, JoinStages.Built> part : finished.entrySet()) {
      PhysicalNode node = part.getKey().node();
      Plan logical = planner.buildSideOf(Objects.requireNonNull(part.getKey().builtFor()));
      // A computed key may have taken the place of the columns that another join would need.
      if (!logical.output().containsAll(node.output())) {
        return;
      }
      SharedScan scan =
          new SharedScan(
              -1 - node.id(), "built_" + (scans.size() + 1), node.output(), node.output());
      properties.define(scan.id(), logical);
      scans.put(logical, scan);
      sizes.put(scan, (long) part.getValue().table().rows().rowCount());
      definitions.put(scan, node);
      rows.put(node.id(), part.getValue());
    }
    Replanner.Revision revision = replanner.replan(replace(query.plan(), scans), sizes);
    // The present order has its finished hash tables already, and a new one would build them again.
    double sunk =
        run.settings().costBuild() * sizes.values().stream().mapToLong(Long::longValue).sum();
    boolean pays = revision.cost() < MOST_COST_SHARE * (revision.costAsItStands() - sunk);
    List<String> tables = new ArrayList<>();
    PlanWalk.forEach(
        planner.buildSideOf(Objects.requireNonNull(surprise.builtFor())),
        node -> {
          if (node instanceof Scan scan) {
            tables.add(scan.alias());
          }
        });
    run.profile()
        .replanned()
        .add(
            new Replanned(
                surprise.node().id(),
                tables,
                surprise.node().header().estimatedRows(),
                actual,
                revision.costAsItStands(),
                revision.cost(),
                pays));
    if (pays) {
      throw new Switch(planner.planRest(query.withPlan(revision.plan()), definitions), rows);
    }
  }

  private static Plan replace(Plan plan, Map<Plan, SharedScan> scans) {
    return scans.get(plan) instanceof SharedScan scan
        ? scan
        : plan.mapInputs(input -> replace(input, scans));
  }
}
