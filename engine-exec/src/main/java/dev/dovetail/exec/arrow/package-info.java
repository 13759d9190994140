/**
 * Converts between the executor's vectors and standard Arrow types, for results, user functions and
 * files. Depends on vectors. Start at {@link ArrowConversion}.
 */
@NullMarked
package dev.dovetail.exec.arrow;

import org.jspecify.annotations.NullMarked;
