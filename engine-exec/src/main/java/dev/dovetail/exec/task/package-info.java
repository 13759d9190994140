/**
 * The threads on which statements run. Depends on nothing else in the executor. Start at {@link
 * Workers}, then {@link ThreadPool}.
 */
@NullMarked
package dev.dovetail.exec.task;

import org.jspecify.annotations.NullMarked;
