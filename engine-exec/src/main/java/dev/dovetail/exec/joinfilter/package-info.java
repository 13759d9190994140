/**
 * Summaries of one join input's keys, with which a scan drops rows that cannot match. A filter may
 * pass a row needlessly, but never drops one that has a partner. {@link FilterRoutes} finds where
 * one may legally go, and {@link FilterPolicy} decides where it does. Depends on hashing and
 * physical plans. Start at {@link KeyFilter}.
 */
@NullMarked
package dev.dovetail.exec.joinfilter;

import org.jspecify.annotations.NullMarked;
