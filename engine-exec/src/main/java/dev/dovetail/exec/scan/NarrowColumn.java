package dev.dovetail.exec.scan;

import java.lang.foreign.MemorySegment;

/**
 * Signed integers or dictionary codes of {@code width} bytes each, outside the heap and in native
 * byte order, which a scan can test without widening them. Every slot, even that of a NULL, holds a
 * value from {@code min} to {@code max}.
 */
public record NarrowColumn(MemorySegment data, int width, long min, long max) {}
