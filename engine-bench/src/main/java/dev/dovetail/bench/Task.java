package dev.dovetail.bench;

/**
 * A statement to time. Two more may go with it, which are not timed and may be empty.
 *
 * @param setup runs before each run
 * @param check a query whose rows are compared in place of the statement's, to see what it wrote
 */
record Task(String name, String sql, String setup, String check) {
  Task(String name, String sql, String setup) {
    this(name, sql, setup, "");
  }

  Task(String name, String sql) {
    this(name, sql, "");
  }
}
