/**
 * Decides which files a path or glob names, whether a statement may use them, which format they
 * have, and how COPY TO replaces a file safely. Depends on the formats. Start at {@link FileImport}
 * or {@link FileExport}.
 */
@NullMarked
package dev.dovetail.exec.file;

import org.jspecify.annotations.NullMarked;
