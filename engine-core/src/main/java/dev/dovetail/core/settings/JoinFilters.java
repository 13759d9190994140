package dev.dovetail.core.settings;

/** How joins keep rows without a partner from being read. */
public enum JoinFilters {
  /** Both mechanisms, over several hops, where they are expected to pay. */
  AUTO,
  OFF,
  /** Each finished build side filters the scans on its probe side. */
  RUNTIME,
  /** A first scan of both tables builds Bloom filters, whose AND filters the second. */
  DOUBLE_SCAN
}
