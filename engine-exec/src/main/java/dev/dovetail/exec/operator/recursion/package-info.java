/**
 * The rounds of WITH RECURSIVE: which rows are held, and when the next round runs. The schedule
 * supplies the step. Depends on pipelines and vectors. Open {@link RoundsSource} first.
 */
@NullMarked
package dev.dovetail.exec.operator.recursion;

import org.jspecify.annotations.NullMarked;
