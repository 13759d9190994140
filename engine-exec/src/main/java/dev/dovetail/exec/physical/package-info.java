/**
 * Physical plans: which algorithm runs each step, as immutable records. Depends on core only. Start
 * at {@link PhysicalNode}.
 */
@NullMarked
package dev.dovetail.exec.physical;

import org.jspecify.annotations.NullMarked;
