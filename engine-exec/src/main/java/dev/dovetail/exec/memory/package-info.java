/** Counts memory against the limit, on the heap and off it. Start at {@link MemoryPool}. */
@NullMarked
package dev.dovetail.exec.memory;

import org.jspecify.annotations.NullMarked;
