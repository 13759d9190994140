/**
 * Takes a statement through parsing, binding, optimizing and running, and owns the catalog that it
 * reads or changes. It decides what concurrent statements see, and what a failure leaves behind:
 * nothing. Depends on every stage; the Java API, JDBC and the command line are thin layers over it.
 * Open {@link dev.dovetail.sql.session.SqlSession} first.
 */
@NullMarked
package dev.dovetail.sql.session;

import org.jspecify.annotations.NullMarked;
