/**
 * The interactive shell, on JLine: when an entry is complete, how it is coloured and completed, and
 * what the dot commands do. Depends on {@code sql.session} and {@code sql.parse}, and prints
 * through a {@link dev.dovetail.sql.shell.Host}. Open {@link dev.dovetail.sql.shell.Shell} first.
 */
@NullMarked
package dev.dovetail.sql.shell;

import org.jspecify.annotations.NullMarked;
