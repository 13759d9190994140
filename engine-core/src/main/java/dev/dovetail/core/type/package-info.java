/**
 * SQL's types, their values, and how types combine. Depends on errors only. Start at {@link
 * SqlType}.
 */
@NullMarked
package dev.dovetail.core.type;

import org.jspecify.annotations.NullMarked;
