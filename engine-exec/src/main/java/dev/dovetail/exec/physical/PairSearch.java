package dev.dovetail.exec.physical;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a join finds the pairs worth testing, where its keys leave too many. A search only offers
 * candidates: the conditions that it was derived from are still tested on each.
 */
public sealed interface PairSearch {
  /**
   * Searches the sorted build rows for those that pass one or two inequalities.
   *
   * @param top if present, each probe row needs only its first few matches
   */
  record Ranges(List<Inequality> inequalities, @Nullable TopMatches top) implements PairSearch {
    /** The search for pairs whose inequalities are TRUE, and not merely UNKNOWN. */
    public Ranges withoutNullMatches() {
      return new Ranges(
          inequalities.stream()
              .map(each -> new Inequality(each.build(), each.operator(), each.probe(), false))
              .toList(),
          top);
    }
  }

  /** Hashes on a key from each branch of an OR, as in {@code a = x OR b = y}. */
  record AnyKey(List<JoinKey> keys) implements PairSearch {}

  /**
   * Offers only the pairs that will have a partner in the next join, which closes a cycle.
   *
   * @param nextJoin that join's id
   * @param probeKeys its keys that come from this join's probe side
   * @param buildKeys its keys that come from this join's build side
   */
  record Intersection(int nextJoin, List<JoinKey> probeKeys, List<JoinKey> buildKeys)
      implements PairSearch {}

  /**
   * The condition {@code build operator probe}.
   *
   * @param nullMatches whether UNKNOWN counts as a match, as it must to refute {@code x > ALL}
   */
  record Inequality(Column build, Comparison.Operator operator, Column probe, boolean nullMatches) {
    /** Whether the build values that match lie below the probe's. */
    public boolean looksDown() {
      return operator == Comparison.Operator.LESS || operator == Comparison.Operator.LESS_OR_EQUAL;
    }

    public boolean isStrict() {
      return operator == Comparison.Operator.LESS || operator == Comparison.Operator.GREATER;
    }

    public Inequality swapped() {
      return new Inequality(probe, operator.flipped(), build, nullMatches);
    }
  }

  /** The first {@code count} matches by a build column, and perhaps all that tie with the last. */
  record TopMatches(SortKey order, long count, boolean withTies) {}
}
