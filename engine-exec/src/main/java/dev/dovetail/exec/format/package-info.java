/**
 * The contract that a file format meets, and what all formats share: how several files become one
 * table that a scan can stream, options, and error messages. Depends on the source contract,
 * storage and casts. Start at {@link FileFormat}, then {@link FileTable}.
 */
@NullMarked
package dev.dovetail.exec.format;

import org.jspecify.annotations.NullMarked;
