/**
 * The guesses about a delimited file's layout: its delimiter, title, header, units and footer, and
 * the mark by which COPY TO turns them off. Where the signs point both ways, the statement fails
 * and names an option. Depends on {@code csv.parse}. Start at {@link Sniffer}.
 */
@NullMarked
package dev.dovetail.exec.format.csv.layout;

import org.jspecify.annotations.NullMarked;
