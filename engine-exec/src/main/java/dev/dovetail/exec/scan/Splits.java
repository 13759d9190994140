package dev.dovetail.exec.scan;

import java.util.function.Predicate;

/**
 * The parts of a source that threads can read independently, numbered from 0 in the order of their
 * rows. The scan holds each one's zone maps against its conditions and join filters, and reads only
 * those that are left. Thread-safe.
 */
public interface Splits {
  int count();

  /** What is known of a column's values in a split without reading it. */
  default ZoneMap zoneMap(int split, int ordinal) {
    return ZoneMap.UNKNOWN;
  }

  /** False if the split shares its zone maps with the one before, as parts of one chunk do. */
  default boolean startsChunk(int split) {
    return true;
  }

  /**
   * Hands a split's rows to {@code out} in order, until that returns false. A split may be read
   * again, and then gives the same morsels. Reading is fastest if splits start in ascending order.
   */
  void read(int split, Predicate<Morsel> out);

  /** Gives back the open files and buffers that were kept for the next {@link #read}. */
  default void release() {}
}
