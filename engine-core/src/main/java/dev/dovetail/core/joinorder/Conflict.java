package dev.dovetail.core.joinorder;

/**
 * A property that fails between two joins, and the rule that keeps the upper one from relying on
 * it: if its inputs hold any of {@code ifAny}, they must hold all of {@code thenAll}.
 */
record Conflict(
    JoinOperator upper,
    JoinOperator lower,
    Property property,
    RelationSet ifAny,
    RelationSet thenAll) {

  boolean forbids(RelationSet a, RelationSet b) {
    return (ifAny.overlaps(a) || ifAny.overlaps(b)) && !thenAll.isWithin(a, b);
  }
}
