package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.OuterColumns;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.plan.properties.PlanProperties;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The plans that a statement may read more than once: common table expressions, and the steps of a
 * ROLLUP. Their {@link With} nodes all go to the top, so that none lies inside a correlated
 * subquery. A plan that is itself correlated, or reads the working table of a recursion around it,
 * cannot go there, and is copied for each reader.
 */
final class SharedPlans {
  private final IdAllocator ids;
  private final Budget budget;
  private final PlanProperties properties;
  private final List<Shared> definitions = new ArrayList<>();
  private final Set<Integer> openRecursions = new HashSet<>();

  /** A query that can be read any number of times. */
  final class Shared {
    private final int id = ids.nextId();
    private final String name;
    private final Query query;
    private final boolean correlated;
    private final List<SortKey> order;

    private Shared(String name, Query query) {
      this.name = name;
      this.query = query;
      correlated = isCorrelated(query.plan());
      order = InheritedOrder.always(query.plan(), false, SharedPlans.this);
    }

    /** The query's columns, under new ids. */
    Query read(String alias) {
      if (correlated) {
        PlanCopier copier = new PlanCopier(ids);
        Plan copy = budget.check(copier.copy(query.plan()));
        return new Query(
            copy, query.columns().stream().map(copier::copyOf).toList(), query.names());
      }
      Map<Column, Column> outputOf = new LinkedHashMap<>();
      List<Column> columns = new ArrayList<>();
      for (String columnName : query.names()) {
        columns.add(
            outputOf.computeIfAbsent(
                query.columns().get(columns.size()),
                source -> ids.newColumn(alias, columnName, source.type())));
      }
      // The reader may have to restore the order, so it also gets the keys that are not selected.
      order.forEach(key -> outputOf.computeIfAbsent(key.column(), ids::copyOf));
      return new Query(
          new SharedScan(id, name, List.copyOf(outputOf.values()), List.copyOf(outputOf.keySet())),
          columns,
          query.names());
    }
  }

  SharedPlans(IdAllocator ids, Budget budget, PlanProperties properties) {
    this.properties = properties;
    this.ids = ids;
    this.budget = budget;
  }

  Shared share(String name, Query query) {
    Shared shared = new Shared(name, query);
    budget.define(shared.id, query.plan());
    properties.index(query.plan());
    properties.define(shared.id, query.plan());
    definitions.add(shared);
    return shared;
  }

  /** Binds the step of the recursion that has this id. */
  <T> T inStepOf(int recursion, Supplier<T> binding) {
    openRecursions.add(recursion);
    T bound = binding.get();
    openRecursions.remove(recursion);
    return bound;
  }

  /** Whether the plan reads an outer query's row, or the working table of a recursion around it. */
  boolean isCorrelated(Plan plan) {
    return !OuterColumns.of(plan).isEmpty()
        || (!openRecursions.isEmpty()
            && PlanWalk.contains(
                plan,
                node -> node instanceof SharedScan scan && openRecursions.contains(scan.id())));
  }

  /** The order of the rows that the scan reads, in terms of its own columns. */
  List<SortKey> orderOf(SharedScan scan) {
    return definitions.stream()
        .filter(shared -> shared.id == scan.id())
        .flatMap(shared -> shared.order.stream())
        .map(key ->
            new SortKey(
                scan.output().get(scan.sources().indexOf(key.column())),
                key.descending(),
                key.nullsFirst()))
        .toList();
  }

  /** The statement's plan beneath the definitions that it reads, directly or through others. */
  Plan defineAbove(Plan root) {
    Set<Integer> read = new HashSet<>();
    collectReads(root, read);
    Plan plan = root;
    for (Shared shared : definitions.reversed()) {
      if (read.contains(shared.id)) {
        collectReads(shared.query.plan(), read);
        plan = budget.check(new With(shared.id, shared.name, shared.query.plan(), plan));
      }
    }
    return plan;
  }

  private static void collectReads(Plan plan, Set<Integer> into) {
    PlanWalk.forEach(
        plan,
        node -> {
          if (node instanceof SharedScan scan) {
            into.add(scan.id());
          }
        });
  }
}
