package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;

/**
 * Picks from a probe row's chain the build rows that may match it, without visiting the others.
 * Read-only once built.
 */
public sealed interface CandidateIndex permits RangeIndex, AnyKeyIndex, IntersectionIndex {
  /**
   * @param onlyExistence whether the join stops at a probe row's first match
   */
  static CandidateIndex of(
      PairSearch search,
      boolean onlyExistence,
      JoinTable table,
      Layout probe,
      Layout build,
      OperatorContext context) {
    return switch (search) {
      case PairSearch.Ranges ranges ->
          new RangeIndex(ranges, onlyExistence, table, probe, build, context);
      case PairSearch.AnyKey any ->
          new AnyKeyIndex(any.keys(), table.rows(), probe, build, context);
      case PairSearch.Intersection _ ->
          throw new IllegalArgumentException("an intersection needs the next join's rows");
    };
  }

  Cursors open();

  /** One thread's place among the candidates of each row of a probe batch. */
  interface Cursors {
    /** Replaces the head of each row's chain by its first candidate, or {@link ChainIndex#END}. */
    void start(Batch probe, int[] heads);

    /** The probe row's candidate after {@code buildRow}, which must be the last it was given. */
    int after(int probeRow, int buildRow);
  }
}
