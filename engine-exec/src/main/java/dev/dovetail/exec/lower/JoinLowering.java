package dev.dovetail.exec.lower;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a join's conditions into hash keys and a residual, adds a {@link PairSearch} where the
 * keys leave many pairs, and builds on the smaller input.
 */
final class JoinLowering {
  /** A row's class has a bit for each such key. */
  private static final int MOST_WILDCARD_KEYS = 16;

  /** Testing this many pairs for each input row costs about as much as one more hash key. */
  private static final double FEW_PAIRS_PER_ROW = 8;

  private final BiFunction<Plan, Set<Column>, PhysicalNode> inputs;
  private final NodeFactory nodes;
  private final CardinalityEstimator estimator;
  private final Settings settings;
  private final IdentityHashMap<Join, MatchLimit> limits = new IdentityHashMap<>();
  private final Map<Integer, Plan> buildSides = new HashMap<>();

  /** The ids of the shared scans whose rows change with each round of the innermost recursion. */
  private Set<Integer> changing = Set.of();

  JoinLowering(
      BiFunction<Plan, Set<Column>, PhysicalNode> inputs,
      NodeFactory nodes,
      CardinalityEstimator estimator,
      Settings settings) {
    this.inputs = inputs;
    this.nodes = nodes;
    this.estimator = estimator;
    this.settings = settings;
  }

  /** Notes a limit on a join that is about to be lowered. */
  void expect(@Nullable MatchLimit limit) {
    if (limit != null) {
      limits.put(limit.join(), limit);
    }
  }

  /** Lowers the step of a recursion, whose joins build on the input that all rounds share. */
  PhysicalNode inStepOf(RecursiveUnion recursion, Supplier<PhysicalNode> lowering) {
    Set<Integer> outer = changing;
    changing = new HashSet<>(Set.of(recursion.id()));
    PhysicalNode step = lowering.get();
    changing = outer;
    return step;
  }

  /** Notes a definition whose readers are about to be lowered. */
  void noteDefinition(With with) {
    if (changesEachRound(with.definition())) {
      changing.add(with.id());
    }
  }

  private boolean changesEachRound(Plan plan) {
    return !changing.isEmpty()
        && PlanWalk.contains(
            plan, node -> node instanceof SharedScan scan && changing.contains(scan.id()));
  }

  /** The logical plan from which a join's build side was lowered. */
  Plan buildSideOf(PhysicalNode.HashJoin join) {
    return Objects.requireNonNull(buildSides.get(join.id()));
  }

  PhysicalNode lower(Join join, Set<Column> needed) {
    Conditions split = new Conditions(join, limits.remove(join));
    boolean buildsLeft = split.buildsLeft();
    Set<Column> kept = NodeFactory.plus(needed, split.residual);
    split.test.forEach(term -> term.collectColumns(kept));
    for (JoinKey key : Stream.concat(split.keys.stream(), split.alternatives.stream()).toList()) {
      kept.add(key.probe());
      kept.add(key.build());
    }
    PhysicalNode left = side(join.left(), kept, split.leftComputed);
    PhysicalNode right = side(join.right(), kept, split.rightComputed);
    if (split.isDecidedByExtreme()) {
      right = extremeOf(right, split.inequalities.removeFirst());
    }
    PhysicalNode.Header header =
        nodes.header(
            estimator.rows(join), join.output().stream().filter(needed::contains).toList());
    Join.Mark mark =
        join.mark() == null ? null : new Join.Mark(join.mark().column(), And.of(split.test));

    buildSides.put(header.id(), buildsLeft ? join.left() : join.right());
    PhysicalNode.HashJoin lowered =
        new PhysicalNode.HashJoin(
            header,
            join.kind(),
            buildsLeft,
            buildsLeft ? right : left,
            buildsLeft ? left : right,
            oriented(split.keys, buildsLeft),
            split.residual,
            mark,
            split.search(buildsLeft));
    return settings.fastPaths() ? CyclicJoins.intersecting(lowered) : lowered;
  }

  /**
   * The one row that passes the inequality if any does: {@code x > ALL} needs only the greatest.
   */
  private PhysicalNode extremeOf(PhysicalNode rows, PairSearch.Inequality inequality) {
    SortKey best =
        new SortKey(inequality.build(), !inequality.looksDown(), inequality.nullMatches());
    return new PhysicalNode.TopN(nodes.header(1, rows.output()), rows, List.of(best), 1, 0);
  }

  private static List<JoinKey> oriented(List<JoinKey> keys, boolean buildsLeft) {
    return buildsLeft ? keys.stream().map(JoinKey::swapped).toList() : keys;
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
    final List<JoinKey> alternatives = new ArrayList<>();
    final List<PairSearch.Inequality> inequalities = new ArrayList<>();
    private int wildcardKeys;
    private final @Nullable MatchLimit limit;

    private final Join join;
    private final List<Expr> equalities = new ArrayList<>();
    private final Set<Column> leftColumns;
    private final Set<Column> rightColumns;

    Conditions(Join join, @Nullable MatchLimit limit) {
      this.limit = limit;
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
      if (settings.fastPaths() && wildcardKeys == 0) {
        addSearch(onlyExistence);
      }
      if (keys.size() == wildcardKeys && alternatives.isEmpty()) {
        addGuardsAsKey();
      }
    }

    boolean buildsLeft() {
      boolean searches = !inequalities.isEmpty() || !alternatives.isEmpty();
      if (isLimited(true) || isLimited(false)) {
        return isLimited(true);
      }
      // Counting a row's matches, telling UNKNOWN from FALSE and stopping a search at the first
      // match all need the left rows to be the probe.
      return join.kind() != JoinKind.SINGLE
          && wildcardKeys == 0
          && test.isEmpty()
          && (!searches || join.kind().outputsRight())
          && estimator.overrides().buildsLeft(join).orElse(isLeftCheaperToBuild());
    }

    /** Whether all that is asked is if some right row passes one inequality. */
    boolean isDecidedByExtreme() {
      return (join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI)
          && keys.isEmpty()
          && inequalities.size() == 1
          && residual.size() == 1;
    }

    private boolean isLeftCheaperToBuild() {
      boolean rightChanges = changesEachRound(join.right());
      return changesEachRound(join.left()) == rightChanges
          ? estimator.rows(join.left()) < estimator.rows(join.right())
          : rightChanges;
    }

    private boolean isLimited(boolean buildsLeft) {
      return limit != null && !inequalities.isEmpty() && limit.suits(buildsLeft);
    }

    @Nullable PairSearch search(boolean buildsLeft) {
      if (inequalities.isEmpty()) {
        return alternatives.isEmpty()
            ? null
            : new PairSearch.AnyKey(oriented(alternatives, buildsLeft));
      }
      return new PairSearch.Ranges(
          inequalities.stream().map(each -> buildsLeft ? each.swapped() : each).toList(),
          limit != null && isLimited(buildsLeft) ? limit.top() : null);
    }

    private void addSearch(boolean onlyExistence) {
      if ((residual.isEmpty() && test.isEmpty()) || !leavesManyPairs()) {
        return;
      }
      if (keys.isEmpty() && residual.stream().anyMatch(this::addAlternatives)) {
        return;
      }
      residual.replaceAll(condition ->
          onlyExistence
                  && condition instanceof Is(Expr operand, Is.Test is)
                  && is == Is.Test.NOT_FALSE
              ? new Is(addInequality(operand, true), is)
              : addInequality(condition, false));
      test.replaceAll(term -> addInequality(term, true));
    }

    /**
     * Without keys, an estimate that is too low would cost quadratic time, so only proof of a
     * single row counts, or a tiny left input that the search would keep from being the build side.
     */
    private boolean leavesManyPairs() {
      if (!keys.isEmpty()) {
        return (limit != null && (limit.suits(true) || limit.suits(false))) || !leavesFewPairs();
      }
      return !estimator.properties().isKey(join.left(), List.of())
          && !estimator.properties().isKey(join.right(), List.of())
          && (join.kind().outputsRight()
              || !test.isEmpty()
              || estimator.rows(join.left()) > FEW_PAIRS_PER_ROW
              || estimator.rows(join.left()) >= estimator.rows(join.right()));
    }

    private boolean leavesFewPairs() {
      return estimator.rows(new Join(JoinKind.INNER, join.left(), join.right(), equalities))
          <= FEW_PAIRS_PER_ROW * (estimator.rows(join.left()) + estimator.rows(join.right()));
    }

    /** Takes an equality from each branch of an OR, if each has one. */
    private boolean addAlternatives(Expr condition) {
      List<Comparison> found = new ArrayList<>();
      for (Expr branch : Or.termsOf(condition)) {
        Optional<Comparison> equality =
            And.termsOf(branch).stream()
                .flatMap(term -> Stream.ofNullable(searchable(term)))
                .filter(each ->
                    each.operator() == Comparison.Operator.EQUAL
                        || each.operator() == Comparison.Operator.NOT_DISTINCT)
                .findFirst();
        if (equality.isEmpty()) {
          return false;
        }
        found.add(equality.get());
      }
      for (Comparison each : found) {
        alternatives.add(
            new JoinKey(
                nodes.columnFor(each.left(), leftComputed),
                nodes.columnFor(each.right(), rightComputed),
                each.operator().isNullSafe()
                    ? JoinKey.Nulls.MATCH_NULL
                    : JoinKey.Nulls.NEVER_MATCH));
      }
      return !found.isEmpty();
    }

    /**
     * Returns the condition, which reads the computed operands if it has become part of the search.
     */
    private Expr addInequality(Expr condition, boolean nullMatches) {
      Comparison found = searchable(condition);
      if (found == null || !found.operator().isInequality() || inequalities.size() == 2) {
        return condition;
      }
      boolean neverUnknown =
          estimator.properties().isNeverNull(join.left(), found.left())
              && estimator.properties().isNeverNull(join.right(), found.right());
      Column left = nodes.columnFor(found.left(), leftComputed);
      Column right = nodes.columnFor(found.right(), rightComputed);
      inequalities.add(
          new PairSearch.Inequality(
              right, found.operator().flipped(), left, nullMatches && !neverUnknown));
      return new Comparison(found.operator(), left, right);
    }

    /**
     * The term as a comparison of the left input with the right, or null. A search computes both
     * operands for every row, ahead of any guard, so they must be safe to compute.
     */
    private @Nullable Comparison searchable(Expr term) {
      if (!(term instanceof Comparison written)) {
        return null;
      }
      Comparison turned = readsOnly(written.left(), leftColumns) ? written : written.flipped();
      Risk risk = estimator.properties().riskOf(term);
      return readsOnly(turned.left(), leftColumns)
              && readsOnly(turned.right(), rightColumns)
              && (risk == Risk.NONE || (risk == Risk.REMOTE && join.guards().isEmpty()))
          ? turned
          : null;
    }

    /**
     * A key is computed for every row, so earlier equalities cannot guard it. One that can fail is
     * left to the residual if those leave few pairs.
     */
    private boolean isBetterTestedOnPairs(Expr condition) {
      return !equalities.isEmpty() && estimator.properties().canFail(condition) && leavesFewPairs();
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
