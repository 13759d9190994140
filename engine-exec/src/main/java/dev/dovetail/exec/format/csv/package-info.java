/**
 * Reads and writes delimited text, and decides which passes over a file a statement needs. Depends
 * on {@code csv.layout}, {@code csv.parse} and FastCSV. Start at {@link CsvFormat}, then {@link
 * DelimitedFiles}.
 */
@NullMarked
package dev.dovetail.exec.format.csv;

import org.jspecify.annotations.NullMarked;
