/**
 * Runs a student's enumerator or cost model, and checks it. A student's order reaches the engine as
 * a hint, which the conflict detector vets like any other. Start at {@link StudentOptimizer}.
 */
@NullMarked
package dev.dovetail.tools.course;

import org.jspecify.annotations.NullMarked;
