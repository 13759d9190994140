/**
 * Reads Parquet files, and decides which SQL type each column has. Depends on what formats share,
 * and on Hardwood for decoding. Start at {@link ParquetFile}.
 */
@NullMarked
package dev.dovetail.exec.format.parquet;

import org.jspecify.annotations.NullMarked;
