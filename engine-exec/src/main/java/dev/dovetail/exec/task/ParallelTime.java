package dev.dovetail.exec.task;

/**
 * The time during which several threads worked for a statement. All its other time was serial.
 *
 * @param wallNanos that time by the clock
 * @param threadNanos that time summed over the threads
 */
public record ParallelTime(long wallNanos, long threadNanos) {}
