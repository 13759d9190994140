package dev.dovetail.core.plan.properties;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.EqualValues;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The functional dependencies of a plan's rows, and so its keys. {@code X -> Y} says that two rows
 * that agree on X agree on Y, where NULL agrees with NULL as it does in GROUP BY.
 *
 * <p>Each source of rows gets an imaginary column that numbers them. A key of a table determines
 * that number and the number determines every column, and a set of columns is a key of a join if it
 * determines the numbers of both inputs. Columns that a projection drops live on as links in such
 * chains.
 */
public final class Dependencies {
  /**
   * Attributes are column ids, or negative for row numbers. A dependency survives padding if it
   * still holds after an outer join has added rows that are NULL throughout.
   */
  private record Dependency(List<Integer> from, List<Integer> to, boolean survivesPadding) {}

  private final List<Dependency> dependencies = new ArrayList<>();
  private final List<Integer> rowNumbers;
  private int lastRowNumber;

  Dependencies(Plan plan) {
    rowNumbers = derive(plan);
  }

  /** Whether no two rows agree on these columns. With none: whether there is at most one row. */
  public boolean isKey(Collection<Column> columns) {
    return closure(ids(columns), 0).containsAll(rowNumbers);
  }

  public boolean determines(Collection<Column> given, Column column) {
    return closure(ids(given), 0).contains(column.id());
  }

  /** The right columns that the conditions equate with something that the left row fixes. */
  static List<Column> pinnedByLeftRow(Join join) {
    Set<Column> right = new HashSet<>(join.right().output());
    List<Column> pinned = new ArrayList<>();
    for (Expr condition : join.conditions()) {
      if (isEquality(condition) && !condition.isVolatile()) {
        for (int side = 0; side < 2; side++) {
          if (condition.children().get(side) instanceof Column column
              && right.contains(column)
              && Collections.disjoint(condition.children().get(1 - side).columns(), right)) {
            pinned.add(column);
          }
        }
      }
    }
    return pinned;
  }

  /** Adds the plan's dependencies, and returns the row numbers that together identify its rows. */
  private List<Integer> derive(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan(scan);
      case Values values -> values.rows().size() <= 1 ? single(newSource(plan)) : newSource(plan);
      case UnionAll _, SharedScan _, DependentJoin _, RecursiveUnion _, Series _ -> newSource(plan);
      case Filter filter -> {
        addEqualities(filter.conditions());
        yield derive(filter.input());
      }
      case Project project -> {
        project.assignments().forEach(this::addAssignment);
        yield derive(project.input());
      }
      case Join join -> join(join);
      case Aggregate aggregate -> {
        if (!aggregate.keys().isEmpty()) {
          derive(aggregate.input());
        }
        List<Integer> group = newSource(plan);
        add(ids(aggregate.keys()), group, false);
        yield group;
      }
      case Window window -> derive(window.input());
      case Sort sort -> derive(sort.input());
      case Limit limit ->
          limit.count() <= 1 ? single(derive(limit.input())) : derive(limit.input());
      case With with -> derive(with.body());
    };
  }

  private List<Integer> scan(Scan scan) {
    List<Integer> row = newSource(scan);
    for (int i = 0; i < scan.output().size(); i++) {
      if (scan.table().statistics(scan.ordinals().get(i)).unique()) {
        add(List.of(scan.output().get(i).id()), row, true);
      }
    }
    List<Integer> primaryKey = scan.table().schema().primaryKey();
    if (!primaryKey.isEmpty() && scan.ordinals().containsAll(primaryKey)) {
      add(
          primaryKey.stream()
              .map(ordinal -> scan.output().get(scan.ordinals().indexOf(ordinal)).id())
              .toList(),
          row,
          true);
    }
    return scan.table().rowCount() <= 1 ? single(row) : row;
  }

  private List<Integer> join(Join join) {
    return switch (join.kind()) {
      case FULL -> newSource(join);
      case SEMI, ANTI, MARK -> derive(join.left());
      case INNER -> {
        addEqualities(join.conditions());
        yield both(derive(join.left()), derive(join.right()));
      }
      case LEFT, SINGLE -> outerJoin(join);
    };
  }

  private List<Integer> outerJoin(Join join) {
    List<Integer> left = derive(join.left());
    int firstOfRight = dependencies.size();
    List<Integer> right = derive(join.right());
    boolean oneMatch =
        join.kind() == JoinKind.SINGLE
            || closure(ids(pinnedByLeftRow(join)), firstOfRight).containsAll(right);
    dependencies
        .subList(firstOfRight, dependencies.size())
        .removeIf(each -> !each.survivesPadding());
    if (!oneMatch) {
      return both(left, right);
    }
    Set<Column> leftReads = NodeExpressions.columnsOf(join.conditions());
    join.right().output().forEach(leftReads::remove);
    if (join.conditions().stream().noneMatch(Expr::isVolatile)
        && leftReads.stream().allMatch(EqualValues::areIdentical)) {
      add(ids(leftReads), right, false);
    }
    return left;
  }

  private void addEqualities(List<Expr> conditions) {
    for (Expr condition : conditions) {
      if (isEquality(condition)) {
        addEquality(condition.children().getFirst(), condition.children().getLast());
        addEquality(condition.children().getLast(), condition.children().getFirst());
      }
    }
  }

  private void addAssignment(Project.Assignment assignment) {
    if (assignment.isPassThrough()) {
      return;
    }
    addEquality(assignment.value(), assignment.column());
    addEquality(assignment.column(), assignment.value());
  }

  private void addEquality(Expr known, Expr target) {
    if (!(target instanceof Column column)) {
      return;
    }
    if (known instanceof Column source) {
      add(List.of(source.id()), List.of(column.id()), true);
    } else if (!known.isVolatile()
        && known.columns().stream().allMatch(EqualValues::areIdentical)) {
      add(ids(known.columns()), List.of(column.id()), false);
    }
  }

  private static boolean isEquality(Expr condition) {
    return condition instanceof Comparison c
        && (c.operator() == Comparison.Operator.EQUAL
            || c.operator() == Comparison.Operator.NOT_DISTINCT);
  }

  private List<Integer> newSource(Plan plan) {
    List<Integer> row = List.of(--lastRowNumber);
    add(row, ids(plan.output()), true);
    return row;
  }

  private List<Integer> single(List<Integer> row) {
    add(List.of(), row, false);
    return row;
  }

  private void add(List<Integer> from, List<Integer> to, boolean survivesPadding) {
    dependencies.add(new Dependency(from, to, survivesPadding));
  }

  /** All that the attributes determine, by the dependencies from index {@code first} on. */
  private Set<Integer> closure(List<Integer> attributes, int first) {
    Set<Integer> known = new HashSet<>(attributes);
    boolean[] used = new boolean[dependencies.size()];
    boolean grew = true;
    while (grew) {
      grew = false;
      for (int i = first; i < used.length; i++) {
        if (!used[i] && known.containsAll(dependencies.get(i).from())) {
          used[i] = true;
          grew |= known.addAll(dependencies.get(i).to());
        }
      }
    }
    return known;
  }

  private static List<Integer> both(List<Integer> first, List<Integer> second) {
    List<Integer> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  private static List<Integer> ids(Collection<Column> columns) {
    List<Integer> ids = new ArrayList<>(columns.size());
    for (Column column : columns) {
      ids.add(column.id());
    }
    return ids;
  }
}
