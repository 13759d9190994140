/**
 * Reads and writes delimited text. It infers a file's layout, spelling and types, and fails with
 * the name of an option where the evidence points both ways. Depends on what formats share. Start
 * at {@link CsvFormat}, then {@link DelimitedFiles}.
 */
@NullMarked
package dev.dovetail.exec.format.csv;

import org.jspecify.annotations.NullMarked;
