/**
 * The interactive shell, on JLine: when an entry is complete, how it is coloured and completed, and
 * what the dot commands do. Depends on {@code sql.session} and {@code sql.parse}, and prints
 * through a {@link dev.dovetail.tools.shell.Host}. Open {@link dev.dovetail.tools.shell.Shell}
 * first.
 */
@NullMarked
package dev.dovetail.tools.shell;

import org.jspecify.annotations.NullMarked;
