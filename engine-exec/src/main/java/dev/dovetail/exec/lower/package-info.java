/**
 * Turns a logical plan into a physical one: picks build sides and algorithms. Depends on core and
 * physical plans. Start at {@link PhysicalPlanner}.
 */
@NullMarked
package dev.dovetail.exec.lower;

import org.jspecify.annotations.NullMarked;
