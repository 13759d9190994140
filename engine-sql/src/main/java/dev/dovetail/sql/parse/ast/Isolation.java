package dev.dovetail.sql.parse.ast;

/**
 * What a transaction sees of others' commits before its own first change. After it, there are none.
 */
public enum Isolation {
  /** Each statement sees the latest commit. */
  READ_COMMITTED,
  /** Queries share one snapshot, and the first change moves on to the latest commit. */
  SNAPSHOT,
  /** Queries share one snapshot, and a change fails if anyone has committed since. */
  SERIALIZABLE
}
