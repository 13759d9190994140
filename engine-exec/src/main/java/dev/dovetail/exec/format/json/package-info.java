/**
 * Reads JSON arrays and JSON Lines, deciding their columns and types, and writes JSON for COPY TO,
 * the command line and EXPLAIN. Depends on what formats share, on {@code format.text} and on
 * Jackson. Start at {@link JsonFormat} or {@link Json}.
 */
@NullMarked
package dev.dovetail.exec.format.json;

import org.jspecify.annotations.NullMarked;
