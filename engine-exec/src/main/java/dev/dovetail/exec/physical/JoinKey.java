package dev.dovetail.exec.physical;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;

/** An equality on which a join hashes, between a column of each input. */
public record JoinKey(Column probe, Column build, Nulls nulls) {
  /** What a NULL on either side matches. */
  public enum Nulls {
    /** {@code a = b}: nothing. */
    NEVER_MATCH,
    /** {@code a IS NOT DISTINCT FROM b}: another NULL. */
    MATCH_NULL,
    /** {@code (a = b) IS NOT FALSE}, as NOT IN needs: anything. */
    MATCH_ANY
  }

  public JoinKey swapped() {
    return new JoinKey(build, probe, nulls);
  }

  /** The condition that this key enforces. */
  public Expr condition() {
    return switch (nulls) {
      case NEVER_MATCH -> Comparison.equal(probe, build);
      case MATCH_NULL -> Comparison.notDistinct(probe, build);
      case MATCH_ANY -> new Is(Comparison.equal(probe, build), Is.Test.NOT_FALSE);
    };
  }
}
