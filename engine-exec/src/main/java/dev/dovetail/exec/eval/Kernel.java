package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Vector;

/** The work of one operator or function on one batch. */
@FunctionalInterface
public interface Kernel {
  /**
   * Fills in {@code out.values()}. For a {@link CompiledExpr#strict strict} kernel, the rows in
   * which any argument is NULL are NULL in {@code out} already, and must raise no error.
   */
  void apply(Vector[] arguments, int count, Vector out);
}
