/**
 * Tables that find rows by key, a batch at a time. Every key is first reduced to one long, its
 * <em>code</em>: exactly, by {@link KeyPacker}, where the ranges allow, and otherwise by {@link
 * KeyHasher}, after which candidates must be compared. A join's threads each index some {@link
 * KeyPartitions}. Depends on vectors and workers. Start at {@link GroupTable} for grouping and
 * {@link ChainIndex} for joins.
 */
@NullMarked
package dev.dovetail.exec.hash;

import org.jspecify.annotations.NullMarked;
