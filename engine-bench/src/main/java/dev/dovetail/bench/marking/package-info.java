/** Microbenchmarks of the right semi join. Start at {@link MarkingBenchmark}. */
@NullMarked
package dev.dovetail.bench.marking;

import org.jspecify.annotations.NullMarked;
