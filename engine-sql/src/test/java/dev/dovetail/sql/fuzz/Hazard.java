package dev.dovetail.sql.fuzz;

import java.util.regex.Pattern;

/**
 * An integer expression that fails for some rows, and the condition under which it does not. That
 * condition is NULL only for rows on which the expression is NULL too.
 *
 * <p>DuckDB does not always honour a guard, so it gets a form that gives NULL in place of the
 * error.
 */
record Hazard(String safe, String value) {
  /** DuckDB's messages for the errors that hazards raise. */
  static final Pattern ERRORS =
      Pattern.compile("Division by zero|Conversion Error|More than one row");

  /** A hazard over the given integer column. */
  static Hazard on(String column, Dice dice) {
    return switch (dice.below(5)) {
      case 0, 1 -> new Hazard(column + " <> 0", quotient(column));
      case 2 ->
          new Hazard(
              column + " > 1",
              cast(
                  "CASE WHEN %1$s <= 1 THEN 'x' ELSE CAST(%1$s AS VARCHAR) END".formatted(column),
                  "INTEGER"));
      case 3 ->
          new Hazard(
              "(" + column + " BETWEEN -1 AND 1)",
              "(" + cast("CAST(" + column + " AS BIGINT) * 20000", "SMALLINT") + " / 20000)");
      default -> {
        String rows = " FROM %s h WHERE h.b = %s)".formatted(RandomTables.anyTable(dice), column);
        yield new Hazard(
            "(SELECT count(*)" + rows + " <= 1",
            "(SELECT " + FuzzQuery.either("h.a", "min(h.a)") + rows);
      }
    };
  }

  static String quotient(String divisor) {
    return "(6 / " + FuzzQuery.either(divisor, "NULLIF(" + divisor + ", 0)") + ")";
  }

  private static String cast(String operand, String type) {
    return FuzzQuery.either("CAST", "TRY_CAST") + "(" + operand + " AS " + type + ")";
  }
}
