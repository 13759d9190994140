/**
 * Writes JSON: the lines of COPY TO, and the documents of the command line and EXPLAIN. Depends on
 * what formats share, and on Jackson. Start at {@link JsonFormat} or {@link Json}.
 */
@NullMarked
package dev.dovetail.exec.format.json;

import org.jspecify.annotations.NullMarked;
