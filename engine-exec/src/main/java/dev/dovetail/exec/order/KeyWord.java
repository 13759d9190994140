package dev.dovetail.exec.order;

/**
 * As much of the sort keys as fits in a long beside a row number. Rows are sorted by the first
 * word, those that tie by the second, and so on.
 *
 * <pre>
 *   entry:  | key bits, the sign bit inverted | row number |
 * </pre>
 */
sealed interface KeyWord permits PackedWord, TextWord {
  /**
   * Writes this word into entries that hold only their row number and the sign bit.
   *
   * @param depth for text, how many leading bytes to skip
   */
  void encode(long[] entries, int from, int to, int depth);

  /** Brings this word of some entries into the cache, and overwrites those entries. */
  void prefetch(long[] entries, int count);

  /** The {@link SortedRows#changes change} between entries whose highest differing bit is this. */
  byte changeAt(int bit);
}
