/**
 * Turns delimited text of a known {@link Dialect} into records, fields and typed values, and
 * decides the columns' types. Depends on what formats share and on {@code format.text}. Start at
 * {@link FieldGrid}.
 */
@NullMarked
package dev.dovetail.exec.format.csv.parse;

import org.jspecify.annotations.NullMarked;
