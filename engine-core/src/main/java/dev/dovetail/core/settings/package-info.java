/** The values that SET changes. Depends on errors only. Start at {@link Settings}. */
@NullMarked
package dev.dovetail.core.settings;

import org.jspecify.annotations.NullMarked;
