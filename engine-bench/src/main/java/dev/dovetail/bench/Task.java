package dev.dovetail.bench;

/**
 * A statement to time. {@code setup}, unless it is empty, runs before each run and is not timed.
 */
record Task(String name, String sql, String setup) {
  Task(String name, String sql) {
    this(name, sql, "");
  }
}
