/**
 * What all file formats share: options, error messages, and how several files become one table.
 * Depends on storage and casts. Start at {@link FileFormat}, then {@link FileTable}.
 */
@NullMarked
package dev.dovetail.exec.format;

import org.jspecify.annotations.NullMarked;
