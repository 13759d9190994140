/**
 * Push-based, morsel-driven execution (Leis et al., SIGMOD 2014). A {@link Source} divides its rows
 * into morsels; each thread takes one at a time and pushes its batches through {@link Operator}s
 * into a {@link Sink}. Those three hold what threads share, and each opens a {@link BatchConsumer}
 * or reader for what they do not. Depends on vectors and profiles. Start at {@link Pipeline}.
 */
@NullMarked
package dev.dovetail.exec.pipeline;

import org.jspecify.annotations.NullMarked;
