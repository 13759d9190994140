/**
 * Runs a physical plan. {@link PlanStages} turns it into a graph of {@link Stage}s, and the {@link
 * Scheduler} runs each when its inputs have finished. Depends on everything else in this module.
 * Start at {@link Execution}.
 */
@NullMarked
package dev.dovetail.exec.schedule;

import org.jspecify.annotations.NullMarked;
