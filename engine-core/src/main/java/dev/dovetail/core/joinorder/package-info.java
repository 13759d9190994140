/**
 * Chooses the order of joins, outer, semi and anti joins included.
 *
 * <p>{@link WrittenTree} cuts a tree of joins out of a plan. {@link ConflictDetector} finds the
 * reorderings that would change its result, and {@link JoinGraph} turns them into one test: may
 * these two sets of relations be joined? {@link DpSub}, {@link DpHyp} and {@link Greedy} search
 * with that test and one {@link CostModel}, and {@link PlanBuilder} makes the winner a plan again.
 *
 * <p>Depends on plans, estimates and settings. Start at {@link JoinReorderer}.
 */
@NullMarked
package dev.dovetail.core.joinorder;

import org.jspecify.annotations.NullMarked;
