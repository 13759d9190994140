/**
 * Reads and writes Arrow IPC files and streams, and checks what others wrote before trusting it.
 * Depends on what formats share, and on Arrow conversion. Start at {@link ArrowFile}.
 */
@NullMarked
package dev.dovetail.exec.format.arrow;

import org.jspecify.annotations.NullMarked;
