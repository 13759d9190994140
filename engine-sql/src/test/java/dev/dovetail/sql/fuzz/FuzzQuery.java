package dev.dovetail.sql.fuzz;

/**
 * A query whose result is fully determined.
 *
 * @param referenceSql the same query in DuckDB's dialect
 * @param ordered whether the order of the rows is determined too
 */
record FuzzQuery(String sql, String referenceSql, boolean ordered) {}
