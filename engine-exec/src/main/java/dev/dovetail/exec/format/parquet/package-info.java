/**
 * Reads and writes Parquet files, and decides which SQL type each column has. Depends on what
 * formats share, and on Hardwood for encoding and decoding. Start at {@link ParquetFile} or {@link
 * ParquetSink}.
 */
@NullMarked
package dev.dovetail.exec.format.parquet;

import org.jspecify.annotations.NullMarked;
