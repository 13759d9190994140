/**
 * Decides how tables lie in memory: chunks of Arrow vectors in the narrowest encoding that their
 * values allow, with dictionaries, zone maps and statistics. Depends on vectors, memory accounting
 * and the workers. Start at {@link StoredTable} to read a table, or {@link TableBuilder} to make
 * one.
 */
@NullMarked
package dev.dovetail.exec.storage;

import org.jspecify.annotations.NullMarked;
