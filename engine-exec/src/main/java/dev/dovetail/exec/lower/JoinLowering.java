package dev.dovetail.exec.lower;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Splits a join's conditions into hash keys and a residual, and builds on the smaller input. */
record JoinLowering(
    BiFunction<Plan, Set<Column>, PhysicalNode> inputs,
    NodeFactory nodes,
    CardinalityEstimator estimator) {
  /** A row's class has a bit for each such key. */
  private static final int MOST_WILDCARD_KEYS = 16;

  /** Testing this many pairs for each input row costs about as much as one more hash key. */
  private static final double FEW_PAIRS_PER_ROW = 8;

  PhysicalNode lower(Join join, Set<Column> needed) {
    Conditions split = new Conditions(join);
    Set<Column> kept = NodeFactory.plus(needed, split.residual);
    split.test.forEach(term -> term.collectColumns(kept));
    for (JoinKey key : split.keys) {
      kept.add(key.probe());
      kept.add(key.build());
    }
    PhysicalNode left = side(join.left(), kept, split.leftComputed);
    PhysicalNode right = side(join.right(), kept, split.rightComputed);
    PhysicalNode.Header header =
        nodes.header(
            estimator.rows(join), join.output().stream().filter(needed::contains).toList());
    Join.Mark mark =
        join.mark() == null ? null : new Join.Mark(join.mark().column(), And.of(split.test));

    // Counting a row's matches, or telling UNKNOWN from FALSE, needs the left rows to be the probe.
    boolean mayBuildLeft =
        join.kind() != JoinKind.SINGLE && split.wildcardKeys == 0 && split.test.isEmpty();
    if (mayBuildLeft && estimator.rows(join.left()) < estimator.rows(join.right())) {
      return new PhysicalNode.HashJoin(
          header,
          join.kind(),
          true,
          right,
          left,
          split.keys.stream().map(JoinKey::swapped).toList(),
          split.residual,
          mark);
    }
    return new PhysicalNode.HashJoin(
        header, join.kind(), false, left, right, split.keys, split.residual, mark);
  }

  private PhysicalNode side(Plan input, Set<Column> kept, List<Project.Assignment> computed) {
    return nodes.extend(
        inputs.apply(
            input,
            NodeFactory.plus(kept, computed.stream().map(Project.Assignment::value).toList())),
        kept,
        computed);
  }

  /** A join's conditions sorted out, with the left input as the keys' probe side. */
  private final class Conditions {
    final List<JoinKey> keys = new ArrayList<>();
    final List<Expr> residual = new ArrayList<>();
    final List<Expr> test = new ArrayList<>();
    final List<Project.Assignment> leftComputed = new ArrayList<>();
    final List<Project.Assignment> rightComputed = new ArrayList<>();
    int wildcardKeys;

    private final Join join;
    private final List<Expr> equalities = new ArrayList<>();
    private final Set<Column> leftColumns;
    private final Set<Column> rightColumns;

    Conditions(Join join) {
      this.join = join;
      leftColumns = new HashSet<>(join.left().output());
      rightColumns = new HashSet<>(join.right().output());
      boolean onlyExistence = join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI;
      for (Expr condition : join.conditions()) {
        boolean isKey =
            !isBetterTestedOnPairs(condition)
                && switch (condition) {
                  case Comparison equal when equal.operator() == Comparison.Operator.EQUAL ->
                      addKey(equal, JoinKey.Nulls.NEVER_MATCH);
                  case Comparison same when same.operator() == Comparison.Operator.NOT_DISTINCT ->
                      addKey(same, JoinKey.Nulls.MATCH_NULL);
                  case Is is when is.test() == Is.Test.NOT_FALSE && onlyExistence ->
                      addWildcardKey(is.operand());
                  default -> false;
                };
        (isKey ? equalities : residual).add(condition);
      }

      for (Expr term : join.mark() == null ? List.<Expr>of() : And.termsOf(join.mark().test())) {
        if (!addWildcardKey(term)) {
          test.add(term);
        }
      }
      if (keys.size() == wildcardKeys) {
        addGuardsAsKey();
      }
    }

    /**
     * A key is computed for every row, so earlier equalities cannot guard it. One that can fail is
     * left to the residual if those leave few pairs.
     */
    private boolean isBetterTestedOnPairs(Expr condition) {
      return !equalities.isEmpty()
          && estimator.properties().canFail(condition)
          && estimator.rows(new Join(JoinKind.INNER, join.left(), join.right(), equalities))
              <= FEW_PAIRS_PER_ROW * (estimator.rows(join.left()) + estimator.rows(join.right()));
    }

    /** Without a key, a left row that fails its guards would be tried with every right row. */
    private void addGuardsAsKey() {
      // A guarded operand of IN is NULL where its guards fail, and would match every row.
      List<Expr> guards =
          join.guards().stream()
              .takeWhile(each -> wildcardKeys > 0 || !estimator.properties().canFail(each))
              .toList();
      if (!guards.isEmpty() && join.kind() != JoinKind.INNER) {
        keys.add(
            new JoinKey(
                nodes.columnFor(Case.onlyWhere(guards, Literal.TRUE), leftComputed),
                nodes.columnFor(Literal.TRUE, rightComputed),
                JoinKey.Nulls.NEVER_MATCH));
      }
    }

    private boolean addWildcardKey(Expr term) {
      boolean added =
          wildcardKeys < MOST_WILDCARD_KEYS
              && term instanceof Comparison equal
              && equal.operator() == Comparison.Operator.EQUAL
              && addKey(equal, JoinKey.Nulls.MATCH_ANY);
      wildcardKeys += added ? 1 : 0;
      return added;
    }

    private boolean addKey(Comparison written, JoinKey.Nulls nulls) {
      Comparison equality = readsOnly(written.left(), leftColumns) ? written : written.flipped();
      if (!readsOnly(equality.left(), leftColumns) || !readsOnly(equality.right(), rightColumns)) {
        return false;
      }
      keys.add(
          new JoinKey(
              nodes.columnFor(guarded(equality.left(), leftColumns), leftComputed),
              nodes.columnFor(guarded(equality.right(), rightColumns), rightComputed),
              nulls));
      return true;
    }

    /**
     * Keys are computed before the residual runs, so in {@code ON a.x <> 0 AND 1 / a.x = b.y} the
     * guard must become part of the key. A row that it rejects fails the residual anyway.
     */
    private Expr guarded(Expr key, Set<Column> side) {
      List<Expr> guards =
          residual.stream()
              .filter(each -> side.containsAll(each.columns()) && !each.isVolatile())
              .toList();
      return guards.isEmpty() || estimator.properties().riskOf(key) == Risk.NONE
          ? key
          : Case.onlyWhere(guards, key);
    }

    private static boolean readsOnly(Expr expr, Set<Column> side) {
      Set<Column> columns = expr.columns();
      return !columns.isEmpty() && side.containsAll(columns) && !expr.isVolatile();
    }
  }
}
