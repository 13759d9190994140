/**
 * Decides when and on what the JIT compiler is warmed up. Depends on {@code sql.session}. Start at
 * {@link dev.dovetail.tools.warmup.WarmUp}.
 */
@NullMarked
package dev.dovetail.tools.warmup;

import org.jspecify.annotations.NullMarked;
