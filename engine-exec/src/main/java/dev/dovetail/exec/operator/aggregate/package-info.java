/**
 * The operators that treat rows with equal keys as one, NULL being equal to NULL. A table turns
 * keys into dense group ids, and accumulators see only those ids. Depends on hashing and
 * accumulators. Start at {@link HashAggregate}.
 */
@NullMarked
package dev.dovetail.exec.operator.aggregate;

import org.jspecify.annotations.NullMarked;
