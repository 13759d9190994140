package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.vector.Batch;

/** One thread's way to ask which probe rows have any match. */
interface ExistenceTest {
  /** Sets the flag of each row that has a match. Rows flagged already are not looked at again. */
  void flagMatches(Batch probe, boolean[] matched);
}
