/**
 * The syntax tree that the parser hands to the binder: plain records that hold only what the engine
 * honours. Each {@code at} is an offset into the script, for errors. Depends on core's types. Open
 * {@link QueryNode} first.
 */
@NullMarked
package dev.dovetail.sql.parse.ast;

import org.jspecify.annotations.NullMarked;
