/**
 * The JDBC driver for {@code jdbc:dovetail:} URLs. Only the driver class is public; programs use
 * the interfaces of {@code java.sql}. Depends on {@code sql.session}. The classes named {@code
 * Abstract...} hold the methods that merely refuse or delegate. Open {@link
 * dev.dovetail.sql.jdbc.DovetailDriver} first.
 */
@NullMarked
package dev.dovetail.sql.jdbc;

import org.jspecify.annotations.NullMarked;
