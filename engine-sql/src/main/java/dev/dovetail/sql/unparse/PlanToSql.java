package dev.dovetail.sql.unparse;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.sql.unparse.Block.Computed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes a plan as a query that keeps its shape: joins nest as they do in the plan, and a filter
 * stays with the table that it was pushed to.
 *
 * <p>SQL evaluates the clauses of a SELECT in a fixed order, so one SELECT can hold a run of
 * operators that come in that order. Going up from the leaves, each operator fills in its clause of
 * its input's {@link Block}. Where it would come too early, as a join after a filter does, the
 * block is first closed, and becomes a subquery in the FROM of a new one:
 *
 * <pre>
 *   Aggregate count(*)                 SELECT count(*)
 *     Join ON n_region = r_key         FROM nation
 *       Scan nation                    JOIN (SELECT r_key FROM region WHERE r_name = 'ASIA') AS region
 *       Filter r_name = 'ASIA'           ON n_region = r_key
 *         Scan region
 * </pre>
 */
public final class PlanToSql {
  private final Dialect dialect;
  private final Sources sources;
  private final Joins joins;
  private final PlanProperties properties = new PlanProperties();

  private PlanToSql(Plan plan, Dialect dialect, Map<Table, Map<String, String>> files) {
    this.dialect = dialect;
    properties.setStatement(plan);
    sources = new Sources(plan, dialect, files);
    joins = new Joins(this, sources, dialect, properties);
  }

  /**
   * The query that the plan computes.
   *
   * @param files the options with which each table that is a file was opened
   * @throws SqlException if the dialect cannot express some part
   */
  public static String write(Query query, Dialect dialect, Map<Table, Map<String, String>> files) {
    Plan plan = PartialSums.spellOut(query.plan());
    PlanToSql writer = new PlanToSql(plan, dialect, files);
    Block block = writer.block(plan, new HashSet<>(query.columns()));
    block = writer.closedIf(block.wouldRepeat(query.columns()), block);
    List<Block.Output> outputs =
        IntStream.range(0, query.columns().size())
            .mapToObj(i -> new Block.Output(query.columns().get(i), query.names().get(i)))
            .toList();
    return Layout.finish(String.join("\n", new Scope(block, outputs, null, dialect).clauses()));
  }

  /** A block that computes at least those of the plan's columns that are needed. */
  Block block(Plan plan, Set<Column> needed) {
    Block block =
        switch (plan) {
          case Scan scan -> new Block(sources.table(scan));
          case SharedScan scan -> new Block(sources.commonTable(scan));
          case Values values -> sources.values(values);
          case With with -> with(with, needed);
          case UnionAll union -> union(union, needed);
          case RecursiveUnion recursion -> recursion(recursion);
          case Series series -> joins.series(series, needed);
          case Filter filter ->
              filter(
                  input(filter.input(), needed, filter.conditions()), filter.conditions(), needed);
          case Project project -> project(project, needed);
          case Join join -> joins.join(join, false, needed);
          case DependentJoin dependent -> joins.join(dependent.join(), true, needed);
          case Aggregate aggregate -> aggregate(aggregate, needed);
          case Window window -> window(window, needed);
          case Sort sort -> sort(sort, needed);
          case Limit limit -> limit(limit, needed);
        };
    block.output = plan.output().stream().filter(needed::contains).toList();
    return block;
  }

  /** The block of an operator's input, from which the operator itself also reads some columns. */
  Block input(Plan input, Set<Column> needed, Collection<? extends Expr> read) {
    Set<Column> columns = new HashSet<>(needed);
    read.forEach(expr -> expr.collectColumns(columns));
    return block(input, columns);
  }

  /** As {@link #input}, for an operator to which the order of the rows means nothing. */
  Block unorderedInput(Plan input, Set<Column> needed, Collection<? extends Expr> read) {
    Block block = input(input, needed, read);
    if (block.limit != null) {
      block = sources.close(block, false);
    }
    block.orderBy = List.of();
    return block;
  }

  Block closedIf(boolean condition, Block block) {
    return condition ? sources.close(block, false) : block;
  }

  Block filter(Block input, List<Expr> conditions, Set<Column> needed) {
    List<Expr> uses = new ArrayList<>(conditions);
    input.output.stream().filter(needed::contains).forEach(uses::add);
    Block block =
        closedIf(input.limit != null || input.hasWindows() || repeats(input, uses), input);
    (block.groupBy == null ? block.where : block.having).addAll(conditions);
    return block;
  }

  private Block project(Project project, Set<Column> needed) {
    List<Project.Assignment> assignments =
        project.assignments().stream().filter(each -> needed.contains(each.column())).toList();
    List<Expr> values = assignments.stream().map(Project.Assignment::value).toList();
    Block input = input(project.input(), Set.of(), values);
    // The SELECT list is evaluated before LIMIT, and so for rows that the plan would have dropped.
    boolean failsEarly = input.limit != null && properties.anyCanFail(values);
    Block block = closedIf(failsEarly || repeats(input, values), input);
    assignments.forEach(each -> block.projected.put(each.column(), block.resolve(each.value())));
    return block;
  }

  /** Whether some calculation would be written twice, counting ORDER BY as one of its uses. */
  private static boolean repeats(Block block, List<Expr> uses) {
    List<Expr> all = new ArrayList<>(uses);
    block.orderBy.stream()
        .map(Block.OrderKey::column)
        .filter(key -> uses.stream().noneMatch(use -> block.areSame(use, key)))
        .forEach(all::add);
    return block.wouldRepeat(all);
  }

  private Block aggregate(Aggregate aggregate, Set<Column> needed) {
    List<AggregateCall> calls =
        aggregate.calls().stream().filter(call -> needed.contains(call.column())).toList();
    List<Expr> read = new ArrayList<>(aggregate.keys());
    calls.forEach(call -> read.addAll(NodeExpressions.of(call)));
    Block input = unorderedInput(aggregate.input(), Set.of(), read);
    Block block = closedIf(!input.isRowByRow() || !canNest(input, read, aggregate.keys()), input);
    block.groupBy = aggregate.keys();
    for (AggregateCall call : calls) {
      boolean isVolatile =
          NodeExpressions.of(call).stream().anyMatch(expr -> block.resolve(expr).isVolatile());
      List<Block.OrderKey> order = orderKeys(call.order(), aggregate.input());
      block.computed.put(
          call.column(),
          new Computed(
              Computed.Kind.AGGREGATE,
              isVolatile,
              scope -> new CallWriter(scope, dialect).aggregate(call, order)));
    }
    return block;
  }

  private Block window(Window window, Set<Column> needed) {
    List<WindowCall> calls =
        window.calls().stream().filter(call -> needed.contains(call.column())).toList();
    List<Column> keys = new ArrayList<>(window.partition());
    window.order().forEach(key -> keys.add(key.column()));
    Map<Column, Expr> constants = constantsOf(window.input());
    List<Expr> read = new ArrayList<>(keys);
    calls.forEach(call -> call.arguments().forEach(each -> read.add(each.substitute(constants))));
    Block input = unorderedInput(window.input(), needed, read);
    input.output.stream()
        .filter(needed::contains)
        .filter(c -> !input.reads(c, Computed.Kind.WINDOW))
        .forEach(read::add);
    Block block = closedIf(input.groupBy != null || !canNest(input, read, keys), input);
    List<Block.OrderKey> order = orderKeys(window.order(), window.input());
    for (WindowCall call : calls) {
      List<Expr> arguments =
          call.arguments().stream().map(each -> each.substitute(constants)).toList();
      block.computed.put(
          call.column(),
          new Computed(
              Computed.Kind.WINDOW,
              false,
              scope ->
                  new CallWriter(scope, dialect)
                      .window(call, arguments, window.partition(), order)));
    }
    return block;
  }

  /** The columns that are constants, to be written as such in a window function or a series. */
  static Map<Column, Expr> constantsOf(Plan plan) {
    Map<Column, Expr> constants = new HashMap<>();
    for (Plan node = plan;
        node instanceof Project || node instanceof Window || node instanceof Filter;
        node = node.inputs().getFirst()) {
      if (node instanceof Project project) {
        project.assignments().stream()
            .filter(each -> each.value() instanceof Literal)
            .forEach(each -> constants.put(each.column(), each.value()));
      }
    }
    return constants;
  }

  /** Whether aggregates or window functions can be written directly over the block's values. */
  private static boolean canNest(Block block, List<Expr> read, List<Column> keys) {
    return keys.stream().allMatch(block::isStored)
        && !block.wouldRepeat(read)
        && read.stream()
            .noneMatch(expr ->
                block.reads(expr, Computed.Kind.WINDOW)
                    || block.reads(expr, Computed.Kind.SUBQUERY)
                    || block.readsOuterColumn(expr));
  }

  private Block sort(Sort sort, Set<Column> needed) {
    List<Column> keys = sort.keys().stream().map(SortKey::column).toList();
    Block input = unorderedInput(sort.input(), needed, keys);
    // In ORDER BY, a constant would be read as a position in the SELECT list.
    Block block =
        closedIf(
            keys.stream()
                .anyMatch(key ->
                    input.resolve(key).columns().isEmpty()
                        || input.reads(key, Computed.Kind.SUBQUERY)),
            input);
    block.orderBy = orderKeys(sort.keys(), sort.input());
    return block;
  }

  private List<Block.OrderKey> orderKeys(List<SortKey> keys, Plan input) {
    return keys.stream()
        .map(key ->
            new Block.OrderKey(
                key.column(), dialect.direction(key, !properties.isNeverNull(input, key.column()))))
        .toList();
  }

  private Block limit(Limit limit, Set<Column> needed) {
    Block input = block(limit.input(), needed);
    Block block = closedIf(input.limit != null, input);
    block.limit = limit;
    return block;
  }

  private Block with(With with, Set<Column> needed) {
    Block definition = unorderedInput(with.definition(), Set.of(), with.definition().output());
    Block.CommonTable text = sources.define(with, definition);
    Block block = block(with.body(), needed);
    block.commonTables.addFirst(text);
    return block;
  }

  private Block union(UnionAll union, Set<Column> needed) {
    List<Column> columns = union.output().stream().filter(needed::contains).toList();
    List<Block> branches = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      List<Column> all = union.inputColumns().get(i);
      List<Column> read =
          columns.stream().map(each -> all.get(union.output().indexOf(each))).toList();
      branches.add(branch(union.inputs().get(i), read));
    }
    return new Block(sources.union(columns, branches));
  }

  private Block recursion(RecursiveUnion recursion) {
    dialect.checkStandard("WITH RECURSIVE");
    sources.declare(recursion);
    return sources.recursion(
        recursion,
        branch(recursion.base(), recursion.baseColumns()),
        branch(recursion.step(), recursion.stepColumns()));
  }

  /** An operand of UNION, whose output lists the columns that it supplies, in order. */
  private Block branch(Plan plan, List<Column> columns) {
    Block input = unorderedInput(plan, Set.of(), columns);
    Block branch = closedIf(!input.commonTables.isEmpty() || input.wouldRepeat(columns), input);
    branch.output = columns;
    return branch;
  }
}
