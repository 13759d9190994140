package dev.dovetail.exec.lower;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a join that lists many paths, of which the next join keeps the few that close a cycle. In a
 * triangle of {@code ab}, {@code bc} and {@code ca}, the first join need offer only the values of
 * {@code c} that go with both {@code b} and {@code a}.
 */
final class CyclicJoins {
  /** Intersecting has to sort both build sides, which fewer paths would not repay. */
  private static final double PATHS_PER_INPUT_ROW = 2;

  private CyclicJoins() {}

  /** The join, with a search added to the join on its probe side if that pays. */
  static PhysicalNode.HashJoin intersecting(PhysicalNode.HashJoin closing) {
    if (!(closing.probe() instanceof PhysicalNode.HashJoin paths)
        || paths.kind() != JoinKind.INNER
        || closing.keepsUnmatchedProbe()
        || (paths.search() != null
            && !(paths.search() instanceof PairSearch.Ranges ranges && ranges.top() == null))
        || !isPlain(paths)
        || !isPlain(closing)) {
      return closing;
    }
    List<JoinKey> probeKeys = new ArrayList<>();
    List<JoinKey> buildKeys = new ArrayList<>();
    for (JoinKey key : closing.keys()) {
      (paths.probe().output().contains(key.probe()) ? probeKeys : buildKeys).add(key);
    }
    double inputs = rowsOf(paths.probe()) + rowsOf(paths.build()) + rowsOf(closing.build());
    if (probeKeys.isEmpty()
        || buildKeys.isEmpty()
        || rowsOf(paths) < PATHS_PER_INPUT_ROW * inputs) {
      return closing;
    }
    PairSearch search = new PairSearch.Intersection(closing.id(), probeKeys, buildKeys);
    return with(closing, with(paths, paths.probe(), search), closing.search());
  }

  private static boolean isPlain(PhysicalNode.HashJoin join) {
    return !join.keys().isEmpty()
        && join.keys().stream().allMatch(key -> key.nulls() == JoinKey.Nulls.NEVER_MATCH)
        && join.residual().stream().noneMatch(Expr::isVolatile);
  }

  private static double rowsOf(PhysicalNode node) {
    return node.header().estimatedRows();
  }

  private static PhysicalNode.HashJoin with(
      PhysicalNode.HashJoin join, PhysicalNode probe, @Nullable PairSearch search) {
    return new PhysicalNode.HashJoin(
        join.header(),
        join.kind(),
        join.buildsLeft(),
        probe,
        join.build(),
        join.keys(),
        join.residual(),
        join.mark(),
        search);
  }
}
