package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.OuterColumns;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Writes joins. Most kinds have a keyword. Mark and single joins have none, so they turn back into
 * the subqueries that they came from, with the join's conditions as the WHERE.
 */
final class Joins {
  private final PlanToSql plans;
  private final Sources sources;
  private final Dialect dialect;
  private final PlanProperties properties;

  /** Made-up columns count down from far below any id of the plan, or of {@link PartialSums}. */
  private int lastId = Integer.MIN_VALUE / 2;

  Joins(PlanToSql plans, Sources sources, Dialect dialect, PlanProperties properties) {
    this.plans = plans;
    this.sources = sources;
    this.dialect = dialect;
    this.properties = properties;
  }

  Block join(Join join, boolean dependent, Set<Column> needed) {
    Set<Column> outer = dependent ? OuterColumns.of(join.right()) : Set.of();
    Set<Column> read = new HashSet<>(NodeExpressions.columnsRead(join));
    read.addAll(outer);
    Block left = plans.unorderedInput(join.left(), needed, read);
    boolean isSubquery =
        join.kind() == JoinKind.MARK
            || join.kind() == JoinKind.SINGLE
            || (!outer.isEmpty() && !join.kind().outputsRight());
    if (isSubquery) {
      boolean isVisible = left.output.stream().filter(read::contains).allMatch(left::isStored);
      return withSubquery(plans.closedIf(!left.isRowByRow() || !isVisible, left), join, needed);
    }
    Block right = plans.unorderedInput(join.right(), needed, read);
    return withKeyword(
        joinable(left),
        join,
        outer.isEmpty() ? joinable(right) : sources.close(right, true),
        !outer.isEmpty());
  }

  /** A series is a lateral cross join, unless its input is only its constant arguments. */
  Block series(Series series, Set<Column> needed) {
    Map<Column, Expr> constants = PlanToSql.constantsOf(series.input());
    List<Expr> arguments =
        series.arguments().stream().map(each -> each.substitute(constants)).toList();
    Block input = plans.unorderedInput(series.input(), needed, arguments);
    boolean isAlone =
        input.from == null
            && input.isRowByRow()
            && input.where.isEmpty()
            && input.computed.isEmpty()
            && input.output.stream().noneMatch(column -> input.resolve(column).isVolatile());
    Block block = isAlone ? input : joinable(input);
    From values = sources.series(series.function(), arguments, List.of(series.column()));
    block.from =
        block.from == null ? values : new From.Joined(block.from, "CROSS JOIN", values, List.of());
    return block;
  }

  /** A block that is nothing but its FROM. */
  private Block joinable(Block block) {
    return plans.closedIf(
        block.from == null
            || !block.where.isEmpty()
            || !block.isRowByRow()
            || !block.output.stream().allMatch(block::isStored),
        block);
  }

  private Block withKeyword(Block leftInput, Join join, Block rightInput, boolean lateral) {
    Plan small = lateral ? null : dialect.smallInput(join);
    // A hint names its input, so a small input that is itself a join becomes a subquery.
    Block left =
        plans.closedIf(small == join.left() && leftInput.from instanceof From.Joined, leftInput);
    Block right =
        plans.closedIf(small == join.right() && rightInput.from instanceof From.Joined, rightInput);
    From first = Objects.requireNonNull(left.from);
    From second = Objects.requireNonNull(right.from);
    boolean isCross = join.kind() == JoinKind.INNER && join.conditions().isEmpty();
    String keyword = isCross ? "CROSS JOIN" : dialect.keyword(join.kind());
    List<Expr> conditions =
        join.conditions().isEmpty() && !isCross ? List.of(Literal.TRUE) : join.conditions();
    // A join on the left needs no parentheses, and a chain then reads in the order in which it
    // runs.
    boolean swaps =
        join.kind() == JoinKind.INNER
            && first instanceof From.Source
            && second instanceof From.Joined;
    Block block =
        new Block(
            swaps
                ? new From.Joined(second, keyword, first, conditions)
                : new From.Joined(first, keyword, second, conditions));
    for (Block input : List.of(left, right)) {
      block.commonTables.addAll(input.commonTables);
      block.hints.addAll(input.hints);
      block.projected.putAll(input.projected);
    }
    if (small != null) {
      block.hints.add((small == join.left() ? first : second).sources().getFirst().alias());
    }
    return block;
  }

  private Block withSubquery(Block block, Join join, Set<Column> needed) {
    switch (join.kind()) {
      case SEMI -> block.where.add(exists(block, join, Literal.TRUE));
      case ANTI -> block.where.add(new Not(exists(block, join, Literal.TRUE)));
      case MARK -> {
        Join.Mark mark = Objects.requireNonNull(join.mark());
        block.projected.put(mark.column(), mark(block, join, mark.test()));
      }
      case SINGLE ->
          join.right().output().stream()
              .filter(needed::contains)
              .forEach(column -> {
                Function<Scope, String> subquery = subquery(join, Literal.TRUE, column);
                block.projected.put(
                    column,
                    computed(block, column.type(), scope -> Fragment.atom(subquery.apply(scope))));
              });
      case INNER, LEFT, FULL -> throw new IllegalArgumentException(join.kind() + " has a keyword");
    }
    return block;
  }

  /** The three-valued OR of the test over a row's matches. */
  private Expr mark(Block block, Join join, Expr test) {
    Plan pairs = new Join(JoinKind.INNER, join.left(), join.right(), join.conditions());
    if (test.equals(Literal.TRUE)
        || (!dialect.inGivesNull() && properties.isNeverNull(pairs, test))) {
      return exists(block, join, test);
    }
    if (!dialect.inGivesNull()) {
      return new Case(
          List.of(
              new Case.When(exists(block, join, test), Literal.TRUE),
              new Case.When(
                  exists(block, join, new Is(test, Is.Test.NULL)),
                  Literal.nullOf(SqlType.BOOLEAN))),
          Literal.FALSE);
    }
    List<Column> right = join.right().output();
    Comparison equality =
        test instanceof Comparison written
                && written.operator() == Comparison.Operator.EQUAL
                && Collections.disjoint(written.left().columns(), right)
                && !written.left().isVolatile()
            ? written
            : Comparison.equal(Literal.TRUE, test);
    Function<Scope, String> subquery = subquery(join, Literal.TRUE, equality.right());
    return computed(
        block,
        SqlType.BOOLEAN,
        scope ->
            scope
                .exprs()
                .write(scope.resolve(equality.left()))
                .postfix("IN " + subquery.apply(scope)));
  }

  private Column exists(Block block, Join join, Expr test) {
    Function<Scope, String> subquery = subquery(join, test, Literal.integer(1));
    return computed(
        block, SqlType.BOOLEAN, scope -> Fragment.atom("EXISTS " + subquery.apply(scope)));
  }

  /** Writes a query for one value of each right row that matches and passes a further test. */
  private Function<Scope, String> subquery(Join join, Expr test, Expr value) {
    List<Expr> conditions = new ArrayList<>(join.conditions());
    conditions.addAll(And.termsOf(test));
    Block input = plans.unorderedInput(join.right(), value.columns(), conditions);
    boolean isCorrelated =
        !conditions.isEmpty() || !join.right().output().containsAll(value.columns());
    Block rows = plans.closedIf(isCorrelated && !input.isRowByRow(), input);
    Block block = plans.filter(rows, conditions, value.columns());
    return scope -> sources.subquery(block, List.of(new Block.Output(value, null)), scope);
  }

  private Column computed(Block block, SqlType type, Function<Scope, Fragment> text) {
    Column column = new Column(--lastId, "", "subquery", type);
    block.computed.put(column, new Block.Computed(Block.Computed.Kind.SUBQUERY, false, text));
    return column;
  }
}
