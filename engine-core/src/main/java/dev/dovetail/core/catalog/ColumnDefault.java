package dev.dovetail.core.catalog;

import org.jspecify.annotations.Nullable;

/**
 * What a column gets when a statement gives it no value.
 *
 * @param sql the expression, which is bound again at each use; null stands for NULL
 * @param ownedSequence the sequence that is dropped with the column
 */
public record ColumnDefault(
    @Nullable String sql, @Nullable String ownedSequence, Identity identity) {
  public static final ColumnDefault NONE = new ColumnDefault(null, null, Identity.NONE);

  /** How a column that is numbered by its own sequence treats a value that a statement gives. */
  public enum Identity {
    /** The column is no identity column. */
    NONE,
    /** The value is refused, unless the statement says OVERRIDING SYSTEM VALUE. */
    ALWAYS,
    /** The value is stored, and the sequence stays where it is. */
    BY_DEFAULT,
    /** The sequence moves past the value, and NULL stands for the next number, as in SQLite. */
    AUTOINCREMENT
  }
}
