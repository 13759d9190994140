/**
 * The {@code dovetail} command: one file for each subcommand, and one for each output format. Rows
 * go to standard output, and everything else to standard error. Depends on {@code sql.session}.
 * Open {@link dev.dovetail.tools.cli.Main} first.
 */
@NullMarked
package dev.dovetail.tools.cli;

import org.jspecify.annotations.NullMarked;
