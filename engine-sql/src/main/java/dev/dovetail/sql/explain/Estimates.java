package dev.dovetail.sql.explain;

import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.CostProfile;
import dev.dovetail.exec.profile.CostProfiles;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Judges each operator's estimate against a finished run. The estimator predicts all the rows that
 * an operator has to give, and knows nothing of join filters or of stopping early. Where those
 * lowered the count, an estimate that seems too high is no error.
 *
 * <p>A filter can also raise a count. If it removes rows from an anti join's subquery, fewer rows
 * find a partner there, and more leave the join. Such a count says nothing in either direction.
 */
public final class Estimates {
  /** Whether an operator gave all the rows that its estimate speaks of. */
  public enum Coverage {
    COMPLETE,
    /** A join filter removed rows on behalf of a join further up. */
    FILTERED,
    /** A LIMIT had enough, or a join's other side was empty. */
    STOPPED
  }

  private final Map<Integer, Coverage> coverage = new HashMap<>();

  private final BitSet mayBeRaised = new BitSet();

  public Estimates(QueryProfile profile) {
    markFiltered(profile.root());
    markStopped(profile.root(), false);
  }

  public Coverage coverage(OperatorProfile operator) {
    return coverage.getOrDefault(operator.id(), Coverage.COMPLETE);
  }

  /**
   * Whether the gap between estimate and count, or at least that much, is the estimator's doing.
   */
  public boolean canJudge(OperatorProfile operator) {
    return coverage(operator) == Coverage.COMPLETE
        || (actual(operator) > estimate(operator) && !mayBeRaised.get(operator.id()));
  }

  /** The q-error: the factor by which the estimate missed, in either direction. */
  public static double error(OperatorProfile operator) {
    return Math.max(actual(operator) / estimate(operator), estimate(operator) / actual(operator));
  }

  /** Such as {@code 3.2× too low}, or why the two figures cannot be compared. */
  public String verdict(OperatorProfile operator) {
    if (!canJudge(operator)) {
      return coverage(operator) == Coverage.FILTERED
          ? "before join filters removed rows"
          : "had it run to its end";
    }
    double error = error(operator);
    boolean complete = coverage(operator) == Coverage.COMPLETE;
    if (error < 1.1 && complete) {
      return error == 1 ? "exactly right" : "within 10%";
    }
    return (complete ? "" : "at least ")
        + String.format(Locale.ROOT, error < 10 ? "%.1f" : "%,.0f", error)
        + (actual(operator) > estimate(operator) ? "× too low" : "× too high");
  }

  private static double actual(OperatorProfile operator) {
    return Math.max(1, operator.counters().rowsOut.sum());
  }

  private static double estimate(OperatorProfile operator) {
    return Math.max(1, Math.round(operator.estimatedRows()));
  }

  /**
   * The ids of a subtree's operators, and of the sources of the filters that removed rows in it.
   * {@code raisingSources} are those whose filters may have left a row without its partners.
   */
  private record Subtree(BitSet operators, BitSet filterSources, BitSet raisingSources) {}

  /** A filter whose source lies in the same subtree only did early what a join there would do. */
  private Subtree markFiltered(OperatorProfile operator) {
    Subtree subtree = new Subtree(new BitSet(), new BitSet(), new BitSet());
    subtree.operators().set(operator.id());
    for (OperatorProfile child : operator.children()) {
      Subtree below = markFiltered(child);
      subtree.operators().or(below.operators());
      subtree.filterSources().or(below.filterSources());
      subtree
          .raisingSources()
          .or(suppliesPartners(child, operator) ? below.filterSources() : below.raisingSources());
    }
    for (FilterProfile filter : operator.filters()) {
      if (filter.rowsOut().sum() < filter.rowsIn().sum()
          || operator.counters().chunksSkipped.sum() > 0) {
        subtree.filterSources().set(filter.sourceId());
      }
    }
    subtree.filterSources().andNot(subtree.operators());
    subtree.raisingSources().andNot(subtree.operators());
    mayBeRaised.set(operator.id(), !subtree.raisingSources().isEmpty());
    if (!subtree.filterSources().isEmpty()) {
      coverage.put(operator.id(), Coverage.FILTERED);
    }
    return subtree;
  }

  /** Whether the join outputs the rows of its other input that have no partner in this one. */
  private static boolean suppliesPartners(OperatorProfile input, OperatorProfile parent) {
    return parent.node() instanceof PhysicalNode.HashJoin join
        && (input.id() == join.build().id()
            ? join.keepsUnmatchedProbe()
            : join.keepsUnmatchedBuild());
  }

  private void markStopped(OperatorProfile operator, boolean stopped) {
    if (stopped) {
      coverage.put(operator.id(), Coverage.STOPPED);
    }
    Counters counters = operator.counters();
    boolean neverRan = stopped && counters.rowsIn.sum() + counters.rowsBuilt.sum() == 0;
    CostProfile.Blocking blocking = CostProfiles.of(operator.node()).blocking();
    boolean stopsInput =
        switch (operator.node()) {
          case PhysicalNode.Limit limit -> counters.rowsIn.sum() - limit.offset() >= limit.count();
          case PhysicalNode.HashJoin join ->
              counters.entries.sum() == 0 && !join.keepsUnmatchedProbe();
          default -> false;
        };
    for (int i = 0; i < operator.children().size(); i++) {
      boolean readWhole =
          blocking == CostProfile.Blocking.ALL
              || (i == 1
                  && (blocking == CostProfile.Blocking.BUILD
                      || blocking == CostProfile.Blocking.SUBQUERY));
      markStopped(
          operator.children().get(i),
          neverRan || (stopped && !readWhole) || (stopsInput && i == 0));
    }
  }
}
