/**
 * Writes JSON Lines, and decides how each SQL value is spelled in JSON. Depends on what formats
 * share, and on Jackson. Start at {@link JsonFormat}.
 */
@NullMarked
package dev.dovetail.exec.format.json;

import org.jspecify.annotations.NullMarked;
