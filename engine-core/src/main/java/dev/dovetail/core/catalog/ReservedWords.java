package dev.dovetail.core.catalog;

import java.util.Set;

/** The words that SQL takes as names only when quoted, beside a dot, or after AS. */
public final class ReservedWords {
  /** In upper case. */
  public static final Set<String> ALL =
      Set.of(
          """
          ALL AND ANY AS ASC BETWEEN CASE CROSS DEFAULT DESC DISTINCT ELSE END EXCEPT FALSE FETCH FOR
          FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT INTO IS JOIN LATERAL LEFT LIKE LIMIT NATURAL
          NOT NULL OFFSET ON OR ORDER OUTER RIGHT SELECT THEN TRUE UNION USING WHEN WHERE WITH
          """
              .strip()
              .split("\\s+"));

  private ReservedWords() {}
}
