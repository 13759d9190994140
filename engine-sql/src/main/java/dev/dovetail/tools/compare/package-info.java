/**
 * Runs one query under the written, greedy and DPsub join orders, and measures each. The results
 * are plain records, apart from their rendering. Depends on sessions and the optimizer. Start at
 * {@link OrderRace}.
 */
@NullMarked
package dev.dovetail.tools.compare;

import org.jspecify.annotations.NullMarked;
