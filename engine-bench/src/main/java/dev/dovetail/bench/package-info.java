/**
 * {@code ./dev bench}: times Dovetail beside DuckDB in one JVM, through JDBC, on the same data and
 * threads. Each suite is a subcommand. Depends on the whole engine, and nothing depends on it. Open
 * {@link dev.dovetail.bench.Race} first, which has the method.
 */
@NullMarked
package dev.dovetail.bench;

import org.jspecify.annotations.NullMarked;
