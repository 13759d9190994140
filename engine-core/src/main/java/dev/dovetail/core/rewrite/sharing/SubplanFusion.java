package dev.dovetail.core.rewrite.sharing;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.aggregate.AggregateCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes one plan of two that produce the same rows, though perhaps different columns of them. The
 * result has the first plan's columns, and those of the second for which it found no counterpart.
 */
final class SubplanFusion {
  private final Map<Column, Column> counterparts = new HashMap<>();
  private final ColumnRenaming renaming = new ColumnRenaming(counterparts);

  /** Where the fused plan has a column of the second. */
  Column twinOf(Column column) {
    return renaming.of(column);
  }

  /** Null if the plans may differ in their rows. */
  @Nullable Plan fuse(Plan first, Plan second) {
    if (first.getClass() != second.getClass()
        || first.inputs().size() != second.inputs().size()
        || Projections.isVolatile(first)
        || Projections.isVolatile(second)) {
      return null;
    }
    List<Plan> inputs = new ArrayList<>();
    for (int i = 0; i < first.inputs().size(); i++) {
      Plan input = fuse(first.inputs().get(i), second.inputs().get(i));
      if (input == null) {
        return null;
      }
      inputs.add(input);
    }
    Plan renamed = renaming.of(second);
    return switch (first.withInputs(inputs)) {
      case Scan scan when renamed instanceof Scan other && scan.table() == other.table() ->
          scans(scan, other);
      case Filter filter
          when renamed instanceof Filter other
              && areSame(filter.conditions(), other.conditions()) ->
          filter;
      case Join join
          when renamed instanceof Join other
              && join.kind() == other.kind()
              && join.mark() == null
              && areSame(join.conditions(), other.conditions()) ->
          join;
      case Project project when renamed instanceof Project other ->
          new Project(
              project.input(),
              union(
                  project.assignments(),
                  other.assignments(),
                  Project.Assignment::column,
                  each -> each.isPassThrough() ? each : each.value()));
      case Aggregate aggregate
          when renamed instanceof Aggregate other
              && Set.copyOf(aggregate.keys()).equals(Set.copyOf(other.keys())) ->
          new Aggregate(
              aggregate.input(),
              aggregate.keys(),
              union(
                  aggregate.calls(),
                  other.calls(),
                  AggregateCall::column,
                  AggregateCalls::definition));
      default -> null;
    };
  }

  private Plan scans(Scan first, Scan second) {
    List<Column> output = new ArrayList<>(first.output());
    List<Integer> ordinals = new ArrayList<>(first.ordinals());
    for (Column column : second.output()) {
      int counterpart = ordinals.indexOf(second.ordinalOf(column));
      if (counterpart >= 0) {
        counterparts.put(column, output.get(counterpart));
      } else {
        output.add(column);
        ordinals.add(second.ordinalOf(column));
      }
    }
    return new Scan(first.table(), first.alias(), output, ordinals);
  }

  private <T> List<T> union(
      List<T> first, List<T> second, Function<T, Column> column, Function<T, Object> definition) {
    Map<Object, Column> defined = new HashMap<>();
    first.forEach(item -> defined.put(definition.apply(item), column.apply(item)));
    List<T> all = new ArrayList<>(first);
    for (T item : second) {
      Column counterpart = defined.putIfAbsent(definition.apply(item), column.apply(item));
      if (counterpart == null) {
        all.add(item);
      } else {
        counterparts.put(column.apply(item), counterpart);
      }
    }
    return all;
  }

  private static boolean areSame(List<Expr> first, List<Expr> second) {
    Set<Expr> firstSet = new HashSet<>(first);
    Set<Expr> secondSet = new HashSet<>(second);
    return first.stream().allMatch(each -> Conditions.includes(secondSet, each))
        && second.stream().allMatch(each -> Conditions.includes(firstSet, each));
  }
}
