/**
 * A step of the build, which the engine never calls. Depends on nothing. Start at {@link Desugar}.
 */
@NullMarked
package dev.dovetail.build;

import org.jspecify.annotations.NullMarked;
