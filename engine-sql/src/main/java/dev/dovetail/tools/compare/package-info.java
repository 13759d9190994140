/**
 * Runs one query under several contenders, such as join orders, and says which is the faster. The
 * results are plain records, apart from their rendering. Depends on sessions and the optimizer.
 * Start at {@link OrderRace}.
 */
@NullMarked
package dev.dovetail.tools.compare;

import org.jspecify.annotations.NullMarked;
