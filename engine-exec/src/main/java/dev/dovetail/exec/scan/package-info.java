/**
 * The contract between a scan and whatever it reads: stored tables, files and table functions.
 * Depends only on vectors. Start at {@link TableSource}, then {@link Splits}.
 */
@NullMarked
package dev.dovetail.exec.scan;

import org.jspecify.annotations.NullMarked;
