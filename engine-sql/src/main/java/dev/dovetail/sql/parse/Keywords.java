package dev.dovetail.sql.parse;

import dev.dovetail.core.catalog.ReservedWords;
import java.util.List;
import java.util.Set;

/** The words that mean something to the parser. All others are names. */
final class Keywords {
  /** Words that are names only when quoted, beside a dot, or after AS. */
  static final Set<String> RESERVED = ReservedWords.ALL;

  /** Words that start a clause or an operator of some other dialect. */
  static final Set<String> UNSUPPORTED =
      words(
          """
          APPLY ASOF COLLATE CONNECT DEFAULT DIV EXCLUDE FOR GLOB IGNORE INTO MINUS OVERLAPS
          POSITIONAL REGEXP REPLACE RESPECT RETURNING RLIKE SIMILAR STRAIGHT_JOIN
          WITHIN XOR
          """);

  /** Words that a misspelt one is compared with. */
  static final List<String> OFTEN_MISTYPED =
      List.of(
          "FROM",
          "WHERE",
          "GROUP",
          "ORDER",
          "HAVING",
          "LIMIT",
          "SELECT",
          "JOIN",
          "UNION",
          "BETWEEN",
          "DISTINCT",
          "VALUES");

  private Keywords() {}

  static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
