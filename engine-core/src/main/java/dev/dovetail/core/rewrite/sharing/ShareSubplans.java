package dev.dovetail.core.rewrite.sharing;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Computes once what a query spells out several times, as when it reads a view twice or compares
 * each group with the total of the same join. A shared result is stored, and no reader's join
 * filter can reach into it, so only subplans that read far more than they return are shared.
 */
public final class ShareSubplans {
  private static final String NAME = "common";
  private static final double LEAST_ROWS_READ = 1_000;
  private static final double LEAST_READ_PER_RETURNED = 8;

  /** Subplans that can be fused have the same shape: the same tables under the same operators. */
  private record Shape(int hash, double rowsRead) {}

  private final RewriteContext context;
  private final Map<Plan, Shape> shapes = new IdentityHashMap<>();
  private final Map<Shape, List<Plan>> candidates = new HashMap<>();
  private final Set<Plan> settled = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Plan, Plan> readers = new IdentityHashMap<>();
  private final Map<Integer, Plan> definitions = new LinkedHashMap<>();

  private ShareSubplans(RewriteContext context) {
    this.context = context;
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    ShareSubplans rule = new ShareSubplans(context);
    rule.survey(plan);

    Plan shared = rule.rewrite(plan);
    for (Map.Entry<Integer, Plan> definition : rule.definitions.entrySet()) {
      shared = new With(definition.getKey(), NAME, definition.getValue(), shared);
    }
    return shared;
  }

  private Shape survey(Plan node) {
    int hash =
        node instanceof Scan scan
            ? scan.table().schema().name().hashCode()
            : node.getClass().getName().hashCode();
    double rowsRead = node instanceof Scan scan ? scan.table().rowCount() : 0;
    for (Plan input : node.inputs()) {
      Shape below = survey(input);
      hash = 31 * hash + below.hash();
      rowsRead += below.rowsRead();
    }
    Shape shape = new Shape(hash, rowsRead);
    if ((node instanceof Join || node instanceof Aggregate) && rowsRead >= LEAST_ROWS_READ) {
      shapes.put(node, shape);
      candidates.computeIfAbsent(shape, _ -> new ArrayList<>()).add(node);
    }
    return shape;
  }

  /** Goes top-down, so that the largest repeated subplan is the one shared. */
  private Plan rewrite(Plan node) {
    Shape shape = shapes.get(node);
    if (shape != null && settled.add(node)) {
      List<Plan> similar = candidates.getOrDefault(shape, List.of());
      if (similar.size() > 1
          && context.estimator().rows(node) * LEAST_READ_PER_RETURNED <= shape.rowsRead()) {
        share(node, similar);
      }
    }
    Plan reader = readers.get(node);
    return reader != null ? reader : node.mapInputs(this::rewrite);
  }

  private void share(Plan first, List<Plan> similar) {
    Plan fused = first;
    Map<Plan, List<Column>> sources = new IdentityHashMap<>();
    for (Plan other : similar) {
      context.cancellation().check();
      SubplanFusion fusion = new SubplanFusion();
      Plan both = PlanWalk.contains(other, settled::contains) ? null : fusion.fuse(fused, other);
      if (both != null) {
        fused = both;
        sources.put(other, NodeExpressions.mapAll(other.output(), fusion::twinOf));
      }
    }
    if (sources.isEmpty()) {
      return;
    }
    sources.put(first, first.output());
    int id = context.ids().nextId();
    PlanCopier copier = new PlanCopier(context.ids());
    definitions.put(id, copier.copy(fused));
    sources.forEach((subplan, columns) -> {
      readers.put(
          subplan,
          new SharedScan(
              id, NAME, subplan.output(), NodeExpressions.mapAll(columns, copier::copyOf)));
      PlanWalk.forEach(subplan, settled::add);
    });
  }
}
