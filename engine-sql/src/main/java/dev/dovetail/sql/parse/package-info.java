/**
 * Decides what SQL text says, without looking up any name: text goes in, and the records of {@code
 * sql.parse.ast} come out. JSqlParser supplies the grammar of queries and expressions, and no other
 * package sees it. Depends on core's types and errors. Open {@link SqlParser} first.
 */
@NullMarked
package dev.dovetail.sql.parse;

import org.jspecify.annotations.NullMarked;
