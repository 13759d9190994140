/**
 * Runs a physical plan: makes its operators, and runs their pipelines one after another, each on
 * all threads. Depends on everything else in this module. Start at {@link Execution}, then {@link
 * FlowBuilder}.
 */
@NullMarked
package dev.dovetail.exec.schedule;

import org.jspecify.annotations.NullMarked;
