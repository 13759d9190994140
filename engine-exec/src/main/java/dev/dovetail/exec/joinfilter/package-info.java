/**
 * Summaries of one join input's keys, with which a scan drops rows that cannot match. A filter may
 * pass a row needlessly, but never drops one that has a partner. Depends on hashing. Start at
 * {@link KeyFilter}.
 */
@NullMarked
package dev.dovetail.exec.joinfilter;

import org.jspecify.annotations.NullMarked;
