package dev.dovetail.core.expr;

/** Whether an expression or a plan can raise an error. {@link FailureAnalysis} works it out. */
public enum Risk {
  NONE,
  /**
   * Only values far from everyday ones fail, such as doubles whose product overflows. Nothing
   * bounds a DOUBLE column, so nearly all floating-point arithmetic has this risk. A guard that the
   * query spells out, such as CASE, protects it; the optimizer is otherwise free to move it.
   */
  REMOTE,
  /** Everyday values can fail, such as a divisor of zero or text that is no number. */
  REAL;

  /** The greater of the two. */
  public Risk or(Risk other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
