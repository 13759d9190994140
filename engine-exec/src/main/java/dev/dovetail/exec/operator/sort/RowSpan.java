package dev.dovetail.exec.operator.sort;

/** The rows that LIMIT {@code count} OFFSET {@code offset} keeps. */
record RowSpan(long count, long offset) {
  /** How many leading rows decide the result. */
  long needed() {
    return count == 0 ? 0 : Math.min(count, Long.MAX_VALUE - offset) + offset;
  }

  /** Where the span starts among so many rows. */
  int from(int rowCount) {
    return (int) Math.min(offset, to(rowCount));
  }

  int to(int rowCount) {
    return (int) Math.min(needed(), rowCount);
  }
}
