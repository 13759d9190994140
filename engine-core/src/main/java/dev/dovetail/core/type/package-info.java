/** SQL's types and their values. Depends on errors only. Start at {@link SqlType}. */
@NullMarked
package dev.dovetail.core.type;

import org.jspecify.annotations.NullMarked;
