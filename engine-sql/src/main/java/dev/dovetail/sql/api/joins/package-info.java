/**
 * What a student implements to choose join orders: a {@link JoinEnumerator}, a {@link
 * JoinCostModel} or both. Depends on nothing. Start at {@link JoinProblem}.
 */
@NullMarked
package dev.dovetail.sql.api.joins;

import org.jspecify.annotations.NullMarked;
