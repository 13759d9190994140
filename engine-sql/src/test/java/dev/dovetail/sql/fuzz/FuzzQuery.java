package dev.dovetail.sql.fuzz;

/**
 * A query whose result is fully determined.
 *
 * @param referenceSql the same query in DuckDB's dialect
 * @param ordered whether the order of the rows is determined too
 */
record FuzzQuery(String sql, String referenceSql, boolean ordered) {
  /** Parts the statements that prepare a query from each other, and from the query. */
  static final String THEN = ";\n";

  private static final String CHOICE = "«([^¦]*)¦([^»]*)»";

  /** Text that differs between the engines, to be resolved by {@link #of}. It cannot nest. */
  static String either(String forDovetail, String forReference) {
    return "«" + forDovetail + "¦" + forReference + "»";
  }

  static FuzzQuery of(String text, boolean ordered) {
    return new FuzzQuery(text.replaceAll(CHOICE, "$1"), text.replaceAll(CHOICE, "$2"), ordered);
  }
}
