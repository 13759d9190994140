package dev.dovetail.exec.joinfilter;

import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.FailureAnalysis;
import dev.dovetail.core.plan.Project;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.physical.StepParts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds every scan that the keys of a {@link KeySource} may legally filter.
 *
 * <p>In {@code (customer JOIN nation ON c_nation = n_key) JOIN supplier ON c_nation = s_nation},
 * once the wanted nations are known, so are the possible values of c_nation, and through it those
 * of s_nation, though supplier never meets nation. A route has two legs.
 *
 * <ol>
 *   <li><b>Up</b> from the source goes a fact: "this column is NULL or one of the source's keys".
 *       It survives every operator that passes the column on, and spreads to columns that a join
 *       makes equal to it.
 *   <li>At a join with {@code =} on that column, rows of the other input with any other value have
 *       no partner. If the join does not keep such rows, the filter goes <b>down</b> that input, as
 *       far as dropping them changes no other row: through grouping and window keys, but never past
 *       a limit or a volatile expression, nor into a side that an outer join pads.
 * </ol>
 *
 * Keys that match NULLs carry no filter, as NOT IN and IS NOT DISTINCT FROM need those rows.
 */
public final class FilterRoutes {
  /**
   * Rows of {@code target} whose {@code targetKey} is not among the source's {@code sourceKey}s may
   * be dropped. Each key is a column, or a cast of one that cannot fail.
   *
   * @param direct whether the target lies on the probe side of the join that the source is built
   *     for
   */
  public record Route(
      KeySource source, Expr sourceKey, int targetId, Expr targetKey, boolean direct) {}

  private record Fact(Column column, KeySource source, Expr sourceKey) {}

  private final Map<Integer, Map<KeySource, List<Route>>> routesByTarget = new HashMap<>();
  private final Map<KeySource, BitSet> targetsBySource = new HashMap<>();
  private final Map<Integer, KeySource> sourcesByJoinOrScan = new HashMap<>();

  public FilterRoutes(PhysicalNode plan) {
    if (hasJoin(plan)) {
      factsOf(plan);
    }
  }

  private FilterRoutes() {}

  /** Routes for a plan that is to use no join filter. */
  public static FilterRoutes none() {
    return new FilterRoutes();
  }

  private static boolean hasJoin(PhysicalNode node) {
    return node instanceof PhysicalNode.HashJoin
        || node.inputs().stream().anyMatch(FilterRoutes::hasJoin);
  }

  /**
   * The routes that end at this scan, by source. Those of one source together form a composite key.
   */
  public Map<KeySource, List<Route>> into(PhysicalNode.TableScan scan) {
    return Collections.unmodifiableMap(routesByTarget.getOrDefault(scan.id(), Map.of()));
  }

  /** Whether {@code from} could filter any scan within {@code to}. */
  public boolean leads(KeySource from, KeySource to) {
    BitSet targets = targetsBySource.get(from);
    return targets != null && targets.stream().anyMatch(to::contains);
  }

  /** The sources outside this part of the plan that could filter a scan within it. */
  Set<KeySource> sourcesEntering(PhysicalNode node) {
    KeySource part = new KeySource(node, null);
    Set<KeySource> entering = new HashSet<>();
    part.nodeIds()
        .forEach(id -> entering.addAll(routesByTarget.getOrDefault(id, Map.of()).keySet()));
    entering.removeIf(source -> part.contains(source.node().id()));
    return entering;
  }

  /** The source that is this join's build side, or this scan's first scan. */
  public KeySource sourceOf(PhysicalNode joinOrScan) {
    return sourcesByJoinOrScan.computeIfAbsent(
        joinOrScan.id(),
        _ ->
            joinOrScan instanceof PhysicalNode.HashJoin join
                ? new KeySource(join.build(), join)
                : new KeySource(joinOrScan, null));
  }

  private List<Fact> factsOf(PhysicalNode node) {
    List<Fact> facts =
        switch (node) {
          case PhysicalNode.TableScan scan -> ownFacts(sourceOf(scan));
          case PhysicalNode.ConstantRows _, PhysicalNode.ReadShared _, PhysicalNode.ReadRound _ ->
              List.of();
          case PhysicalNode.Recursion recursion -> {
            // A fixed part serves all rounds, so the keys of one round must not filter it.
            StepParts parts = new StepParts(recursion);
            factsOf(recursion.base());
            parts.fixedInputs().forEach(this::factsOf);
            parts.fixedBuilds().forEach(join -> factsOf(join.build()));
            yield List.of();
          }
          case PhysicalNode.Project project ->
              renamed(factsOf(project.input()), project.assignments());
          case PhysicalNode.Unary unary -> factsOf(unary.input());
          case PhysicalNode.HashJoin join -> factsOfJoin(join);
          case PhysicalNode.UnionAll union -> {
            union.branches().forEach(this::factsOf);
            yield List.of();
          }
          case PhysicalNode.Share share -> {
            factsOf(share.definition());
            yield factsOf(share.body());
          }
        };
    return facts.stream().filter(fact -> node.output().contains(fact.column())).toList();
  }

  private static List<Fact> ownFacts(KeySource source) {
    return source.node().output().stream().map(column -> new Fact(column, source, column)).toList();
  }

  private static List<Fact> renamed(List<Fact> facts, List<Project.Assignment> assignments) {
    List<Fact> renamed = new ArrayList<>();
    for (Project.Assignment assignment : assignments) {
      Column read = columnOfKey(assignment.value());
      for (Fact fact : facts) {
        if (fact.column().equals(read)) {
          Expr key = assignment.value().substitute(Map.of(fact.column(), fact.sourceKey()));
          if (columnOfKey(key) != null) {
            renamed.add(new Fact(assignment.column(), fact.source(), key));
          }
        }
      }
    }
    return renamed;
  }

  private List<Fact> factsOfJoin(PhysicalNode.HashJoin join) {
    List<Fact> arriving = new ArrayList<>(factsOf(join.probe()));
    arriving.addAll(factsOf(join.build()));
    arriving.addAll(ownFacts(sourceOf(join)));
    Set<Fact> leaving = new LinkedHashSet<>(arriving);
    for (JoinKey key : strictKeys(join)) {
      for (Fact fact : arriving) {
        if (fact.column().equals(key.build()) && !join.keepsUnmatchedProbe()) {
          sendDown(fact, fact.source() == sourceOf(join), join.probe(), key.probe());
          leaving.add(new Fact(key.probe(), fact.source(), fact.sourceKey()));
        } else if (fact.column().equals(key.probe()) && !join.keepsUnmatchedBuild()) {
          sendDown(fact, false, join.build(), key.build());
          leaving.add(new Fact(key.build(), fact.source(), fact.sourceKey()));
        }
      }
    }
    return List.copyOf(leaving);
  }

  private void sendDown(Fact fact, boolean direct, PhysicalNode node, Expr key) {
    Column column = columnOfKey(key);
    if (column == null || !node.output().contains(column)) {
      return;
    }
    switch (node) {
      case PhysicalNode.TableScan scan -> {
        List<Route> known =
            routesByTarget
                .computeIfAbsent(scan.id(), _ -> new LinkedHashMap<>())
                .computeIfAbsent(fact.source(), _ -> new ArrayList<>());
        Route route = new Route(fact.source(), fact.sourceKey(), scan.id(), key, direct);
        if (!known.contains(route)) {
          known.add(route);
        }
        targetsBySource.computeIfAbsent(fact.source(), _ -> new BitSet()).set(scan.id());
      }
      case PhysicalNode.Project project -> {
        if (project.assignments().stream().noneMatch(each -> each.value().isVolatile())) {
          Map<Column, Expr> definitions = new HashMap<>();
          project.assignments().forEach(each -> definitions.put(each.column(), each.value()));
          sendDown(fact, direct, project.input(), key.substitute(definitions));
        }
      }
      case PhysicalNode.HashJoin join -> sendDownJoin(fact, direct, join, key, column);
      case PhysicalNode.UnionAll union -> {
        for (int branch = 0; branch < union.branches().size(); branch++) {
          Column source = union.branchColumns().get(branch).get(union.output().indexOf(column));
          sendDown(
              fact, direct, union.branches().get(branch), key.substitute(Map.of(column, source)));
        }
      }
      case PhysicalNode.Share share -> sendDown(fact, direct, share.body(), key);
      case PhysicalNode.Unary unary -> {
        if (letsFilterPass(unary, column)) {
          sendDown(fact, direct, unary.input(), key);
        }
      }
      case PhysicalNode.ConstantRows _,
          PhysicalNode.ReadShared _,
          PhysicalNode.Recursion _,
          PhysicalNode.ReadRound _ -> {}
    }
  }

  private static boolean letsFilterPass(PhysicalNode.Unary node, Column column) {
    return switch (node) {
      case PhysicalNode.Filter filter -> filter.conditions().stream().noneMatch(Expr::isVolatile);
      case PhysicalNode.Group group -> group.keys().contains(column);
      case PhysicalNode.Distinct distinct -> distinct.keys().contains(column);
      case PhysicalNode.WindowCalls window -> window.partition().contains(column);
      case PhysicalNode.Sort _, PhysicalNode.Expand _ -> true;
      case PhysicalNode.TopN _, PhysicalNode.Limit _, PhysicalNode.Project _ -> false;
    };
  }

  private void sendDownJoin(
      Fact fact, boolean direct, PhysicalNode.HashJoin join, Expr key, Column column) {
    boolean inProbe = join.probe().output().contains(column);
    if ((inProbe ? join.keepsUnmatchedBuild() : join.keepsUnmatchedProbe())
        || join.residual().stream().anyMatch(Expr::isVolatile)) {
      return;
    }
    sendDown(fact, direct, inProbe ? join.probe() : join.build(), key);
    // One equal column is enough: the other input's own joins make the rest equal to it.
    strictKeys(join).stream()
        .map(joinKey -> inProbe ? joinKey : joinKey.swapped())
        .filter(joinKey -> joinKey.probe().equals(column))
        .findFirst()
        .ifPresent(joinKey ->
            sendDown(
                fact,
                direct,
                inProbe ? join.build() : join.probe(),
                key.substitute(Map.of(column, joinKey.build()))));
  }

  private static List<JoinKey> strictKeys(PhysicalNode.HashJoin join) {
    return join.keys().stream().filter(key -> key.nulls() == JoinKey.Nulls.NEVER_MATCH).toList();
  }

  /** The column under a key's casts; null if the expression is no such key. */
  public static @Nullable Column columnOfKey(Expr key) {
    return switch (key) {
      case Column column -> column;
      // As text, values that are equal may differ: 0.0 and -0.0.
      case Cast cast
          when !cast.lenient()
              && !cast.type().isText()
              && !FailureAnalysis.BY_TYPES.canFail(cast) ->
          columnOfKey(cast.operand());
      default -> null;
    };
  }
}
