package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Plans several grouping sets as a UNION ALL of ordinary aggregates, with NULL for absent keys.
 *
 * <p>If every aggregate can be merged from partial results, the input is read once. For {@code
 * ROLLUP (a, b)} it is grouped by (a, b), that result by (a), and that one by (), so each step is
 * smaller than the last (Gray et al., "Data Cube", 1997). Otherwise, as with DISTINCT or a median,
 * each set groups the shared input itself.
 */
final class GroupingSets {
  /** Shared rows: a column for each of the keys, in ascending order, and then other values. */
  private record Level(BitSet keys, SharedPlans.Shared rows) {}

  /** One set's rows, with a column for each of its keys and a value for each aggregate. */
  private record Grouped(Plan plan, List<Column> keys, List<Expr> results) {}

  private final BindContext context;
  private final List<AggregateCall> calls;
  private final Map<List<Integer>, Column> groupings;
  private final List<AggregateCall> partials = new ArrayList<>();
  private final List<Level> levels = new ArrayList<>();

  /** {@code groupings} has the column of each GROUPING call, by the indexes of its arguments. */
  GroupingSets(
      BindContext context, List<AggregateCall> calls, Map<List<Integer>, Column> groupings) {
    this.context = context;
    this.calls = calls;
    this.groupings = groupings;
  }

  /** The plan outputs {@code keyOutputs}, the calls' columns and the GROUPING columns. */
  Plan plan(Plan input, List<Column> keys, List<BitSet> sets, List<Column> keyOutputs) {
    Function<BitSet, Grouped> grouper =
        calls.stream().allMatch(GroupingSets::canMerge)
            ? merging(input, keys)
            : regrouping(input, keys);
    List<Plan> branches = new ArrayList<>();
    List<List<Column>> branchColumns = new ArrayList<>();
    for (BitSet set :
        sets.stream().sorted(Comparator.comparingInt(BitSet::cardinality).reversed()).toList()) {
      Grouped grouped = grouper.apply(set);
      List<Expr> values = new ArrayList<>();
      Iterator<Column> present = grouped.keys().iterator();
      for (int key = 0; key < keys.size(); key++) {
        values.add(set.get(key) ? present.next() : Literal.nullOf(keys.get(key).type()));
      }
      values.addAll(grouped.results());
      groupings.keySet().forEach(arguments -> values.add(absenceBits(arguments, set)));
      Projection projection = new Projection(grouped.plan(), context.ids());
      branchColumns.add(projection.columnsOf(values));
      branches.add(projection.plan());
    }
    List<Column> output = new ArrayList<>(keyOutputs);
    calls.forEach(call -> output.add(call.column()));
    output.addAll(groupings.values());
    return new UnionAll(branches, output, branchColumns);
  }

  private Function<BitSet, Grouped> regrouping(Plan input, List<Column> keys) {
    Set<Column> needed = new LinkedHashSet<>(keys);
    for (AggregateCall call : calls) {
      needed.addAll(NodeExpressions.columnsOf(NodeExpressions.of(call)));
      call.order().forEach(key -> needed.add(key.column()));
    }
    needed.retainAll(new HashSet<>(input.output()));
    List<Column> columns = List.copyOf(needed);
    SharedPlans.Shared shared = share(input, columns);
    return set -> {
      Query rows = shared.read("");
      Map<Column, Column> copies = new HashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        copies.put(columns.get(i), rows.columns().get(i));
      }
      calls.forEach(call -> copies.put(call.column(), context.ids().copyOf(call.column())));
      ColumnRenaming renaming = new ColumnRenaming(copies);
      List<Column> setKeys = renaming.of(set.stream().mapToObj(keys::get).toList());
      List<AggregateCall> setCalls = calls.stream().map(renaming::of).toList();
      return new Grouped(
          new Aggregate(rows.plan(), setKeys, setCalls),
          setKeys,
          setCalls.stream().<Expr>map(AggregateCall::column).toList());
    };
  }

  private Function<BitSet, Grouped> merging(Plan input, List<Column> keys) {
    for (AggregateCall call : calls) {
      if (call.partial() != call.function()) {
        // Each level has the unrounded sum, for the levels above it, and then the call's result.
        partials.add(call(call.partial(), call.arguments(), call.filter(), call.column()));
      }
      boolean average = isExactAverage(call);
      partials.add(
          call(
              average ? AggregateFunction.SUM : call.function(),
              call.arguments(),
              call.filter(),
              call.column()));
      if (average) {
        partials.add(call(AggregateFunction.COUNT, call.arguments(), call.filter(), call.column()));
      }
    }
    BitSet allKeys = new BitSet();
    allKeys.set(0, keys.size());
    addLevel(allKeys, new Aggregate(input, keys, partials));
    return set -> {
      Query rows = levelOf(set).rows().read("");
      List<Column> columns = rows.columns();
      Iterator<Column> merged = columns.listIterator(set.cardinality());
      return new Grouped(
          rows.plan(),
          columns.subList(0, set.cardinality()),
          calls.stream().map(call -> finish(call, merged)).toList());
    };
  }

  /** Sets come largest first, so the latest level that has all of a set's keys has the fewest. */
  private Level levelOf(BitSet set) {
    Level parent =
        levels.reversed().stream()
            .filter(level -> set.stream().allMatch(level.keys()::get))
            .findFirst()
            .orElseThrow();
    if (parent.keys().equals(set)) {
      return parent;
    }
    Query rows = parent.rows().read("");
    Iterator<Column> columns = rows.columns().iterator();
    List<Column> keys = new ArrayList<>();
    for (int key : parent.keys().stream().toArray()) {
      Column column = columns.next();
      if (set.get(key)) {
        keys.add(column);
      }
    }
    List<AggregateCall> merges = new ArrayList<>();
    List<Column> values =
        rows.columns().subList(parent.keys().cardinality(), rows.columns().size());
    for (int i = 0; i < partials.size(); i++) {
      AggregateCall partial = partials.get(i);
      Column source = values.get(partial.partial() == partial.function() ? i : i - 1);
      merges.add(
          call(
              Objects.requireNonNull(partial.combiner()),
              List.of(source),
              Literal.TRUE,
              partial.column()));
    }
    return addLevel(set, new Aggregate(rows.plan(), keys, merges));
  }

  private Level addLevel(BitSet keys, Aggregate rows) {
    levels.add(new Level(keys, share(rows, rows.output())));
    return levels.getLast();
  }

  /** A call's result from its merged parts. Over no rows, a sum of counts is NULL and must be 0. */
  private static Expr finish(AggregateCall call, Iterator<Column> merged) {
    Column first = merged.next();
    if (call.partial() != call.function()) {
      return merged.next();
    }
    if (isExactAverage(call)) {
      Expr average =
          new Arithmetic(Arithmetic.Operator.DIVIDE, first, merged.next(), SqlType.DOUBLE);
      return new Case(
          List.of(new Case.When(new Is(first, Is.Test.NOT_NULL), average)),
          Literal.nullOf(SqlType.DOUBLE));
    }
    Expr value = Cast.to(first, call.column().type());
    return call.function().isCount() ? new Coalesce(List.of(value, Literal.bigint(0))) : value;
  }

  private AggregateCall call(
      AggregateFunction function, List<Expr> arguments, Expr filter, Column namesake) {
    Column column =
        context
            .ids()
            .newColumn(namesake.name(), new AggregateSignature(function, arguments).type());
    return new AggregateCall(column, function, arguments, false, filter, List.of());
  }

  private SharedPlans.Shared share(Plan plan, List<Column> columns) {
    return context
        .sharedPlans()
        .share(
            "grouping_set", new Query(plan, columns, columns.stream().map(Column::name).toList()));
  }

  private static boolean canMerge(AggregateCall call) {
    if (!isExactAverage(call) && call.partial() == call.function()) {
      return call.combiner() != null;
    }
    // The call becomes two, and each would evaluate a volatile argument.
    return !call.distinct() && NodeExpressions.of(call).stream().noneMatch(Expr::isVolatile);
  }

  private static boolean isExactAverage(AggregateCall call) {
    return call.function() == AggregateFunction.AVG && call.arguments().getFirst().type().isExact();
  }

  private static Literal absenceBits(List<Integer> keys, BitSet set) {
    int bits = 0;
    for (int key : keys) {
      bits = 2 * bits + (set.get(key) ? 0 : 1);
    }
    return Literal.integer(bits);
  }
}
