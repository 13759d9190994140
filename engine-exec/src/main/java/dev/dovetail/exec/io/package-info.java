/**
 * Reads and writes users' files: delimited text, Parquet, Arrow IPC and JSON Lines. It decides how
 * a file is spelled and what its columns' types are, and stops where it would have to guess.
 * Depends on storage, Arrow conversion and casts. Start at {@link FileImport}, then {@link
 * DelimitedFiles}.
 */
@NullMarked
package dev.dovetail.exec.io;

import org.jspecify.annotations.NullMarked;
