/**
 * The Java API. This package and the JDBC driver are public, with the five classes that they name:
 * {@code SqlException}, {@code ErrorCode}, {@code SqlType}, {@code Interval} and {@code
 * UserFunction}. Everything else may change. Depends on {@code sql.session}. Open {@link
 * dev.dovetail.sql.api.Database} first.
 */
@NullMarked
package dev.dovetail.sql.api;

import org.jspecify.annotations.NullMarked;
