package dev.dovetail.tools.cli;

import dev.dovetail.sql.session.RowCursor;

/** Prints one result, a row at a time. */
interface RowPrinter {
  void print(RowCursor row);

  default void finish(long rowCount) {}
}
