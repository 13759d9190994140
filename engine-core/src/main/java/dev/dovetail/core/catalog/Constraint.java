package dev.dovetail.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule for a table's rows. Expressions are kept as SQL text, and bound again at each use. */
public sealed interface Constraint {
  String name();

  /** No two rows agree on all these columns. A row with a NULL in one of them agrees with none. */
  record Key(String name, List<Integer> columns, Kind kind) implements Constraint {
    /** How the key was declared. */
    public enum Kind {
      PRIMARY,
      UNIQUE,
      INDEX
    }
  }

  /** A unique index that is no plain {@link Key}: it has expressions, or covers only some rows. */
  record ComputedKey(String name, List<String> expressions, @Nullable String where)
      implements Constraint {}

  /** The condition is not FALSE for any row that is inserted or updated. */
  record Check(String name, String condition) implements Constraint {}

  /**
   * A declared reference to another table. It is not enforced, so no plan may rely on it.
   *
   * @param targetColumns empty for the target's primary key
   * @param options the words that followed, such as {@code ON DELETE CASCADE}
   */
  record ForeignKey(
      String name, List<Integer> columns, String target, List<String> targetColumns, String options)
      implements Constraint {}
}
