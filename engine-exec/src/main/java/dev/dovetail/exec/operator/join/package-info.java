/**
 * Joins of every kind. The build side is stored and indexed as a {@link JoinTable}; what the probe
 * does with a match depends on what the join outputs:
 *
 * <ul>
 *   <li>pairs (inner, outer, single): {@link PairJoin};
 *   <li>probe rows (left semi, anti, mark): {@link ExistenceJoin};
 *   <li>build rows (right semi, anti, mark): {@link MarkingJoin}.
 * </ul>
 *
 * A join without keys is a nested loop: all its build rows form one chain. A {@link CandidateIndex}
 * picks from a chain by inequalities, or by the branches of an OR. Depends on hashing, sorting and
 * evaluation. Start at {@link JoinTable}.
 */
@NullMarked
package dev.dovetail.exec.operator.join;

import org.jspecify.annotations.NullMarked;
