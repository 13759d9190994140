package dev.dovetail.core.plan;

import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the binder and the optimizer know of an aggregate function. The executor's registry declares
 * the functions and holds their implementations; only those that rewrites introduce are named here.
 *
 * <p>An aggregate skips a row whose first argument is NULL, unless it {@link Property#KEEPS_NULLS}.
 * Over no rows, one that {@link Property#COUNTS} gives 0, and any other NULL.
 *
 * @param typing gives the result's type from the first argument's
 */
public record AggregateFunction(
    String name,
    List<Parameter> parameters,
    UnaryOperator<SqlType> typing,
    Set<Property> properties) {

  /** What an argument may be, and what it is converted to. */
  public enum Parameter {
    ANY,
    /** Any number or an interval, which keeps its type. */
    QUANTITY,
    /** A value that has others between it and the next: a number as a DOUBLE, or a time. */
    CONTINUOUS,
    /** A constant DOUBLE from 0 to 1, or down to -1 to count from the greatest value. */
    FRACTION,
    /** A whole number, which keeps its type if that is an integer type. */
    INTEGER,
    /** Any number, as a DOUBLE. */
    DOUBLE,
    BOOLEAN,
    /** Any value, as text. */
    TEXT,
    /** A constant text. A call that leaves it out gets a comma. */
    SEPARATOR
  }

  /** Facts that allow a rewrite or improve an estimate. A function need not declare any. */
  public enum Property {
    /** The result is a number of rows or values. */
    COUNTS,
    /** The result is the sum of the argument's values. */
    ADDS,
    /** The result is one of the first argument's values, and a repeated row does not change it. */
    PICKS,
    /** The result is the least or the greatest of the argument's values. */
    EXTREME,
    /** The call's ORDER BY matters. Other functions ignore one. */
    ORDERED,
    /** A row counts even if its argument is NULL. */
    KEEPS_NULLS,
    /** The state grows with the rows, as no summary of fixed size can stand for them. */
    HOLISTIC
  }

  /** {@code count(*)}. */
  public static final AggregateFunction COUNT_ROWS =
      new AggregateFunction("count", List.of(), _ -> SqlType.BIGINT, Set.of(Property.COUNTS));

  public static final AggregateFunction COUNT =
      new AggregateFunction(
          "count", List.of(Parameter.ANY), _ -> SqlType.BIGINT, Set.of(Property.COUNTS));

  /** {@code count(DISTINCT x)} under OVER, where DISTINCT cannot be applied beforehand. */
  public static final AggregateFunction COUNT_DISTINCT =
      new AggregateFunction(
          "count_distinct",
          List.of(Parameter.ANY),
          _ -> SqlType.BIGINT,
          Set.of(Property.COUNTS, Property.HOLISTIC));

  public static final AggregateFunction SUM =
      new AggregateFunction(
          "sum", List.of(Parameter.QUANTITY), AggregateFunction::sumType, Set.of(Property.ADDS));

  public static final AggregateFunction AVG =
      new AggregateFunction(
          "avg",
          List.of(Parameter.QUANTITY),
          type -> type.equals(SqlType.INTERVAL) ? type : SqlType.DOUBLE,
          Set.of());

  /** Some value of the group that is not NULL, if it has one. */
  public static final AggregateFunction ANY_VALUE =
      new AggregateFunction(
          "any_value", List.of(Parameter.ANY), type -> type, Set.of(Property.PICKS));

  /**
   * The count and the unrounded sum of some doubles, or of earlier results of this function, as
   * opaque bytes. A rewrite that divides a sum of doubles passes this on: rounded sums of the parts
   * would make the total depend on the plan. SQL cannot name it, nor the next two.
   */
  public static final AggregateFunction PARTIAL_SUM =
      new AggregateFunction("partial_sum", List.of(Parameter.ANY), _ -> SqlType.VARCHAR, Set.of());

  public static final AggregateFunction SUM_OF_PARTIALS =
      new AggregateFunction(
          "sum_of_partials", List.of(Parameter.ANY), _ -> SqlType.DOUBLE, Set.of());

  public static final AggregateFunction AVG_OF_PARTIALS =
      new AggregateFunction(
          "avg_of_partials", List.of(Parameter.ANY), _ -> SqlType.DOUBLE, Set.of());

  public AggregateFunction {
    parameters = List.copyOf(parameters);
    properties = Set.copyOf(properties);
  }

  public boolean has(Property property) {
    return properties.contains(property);
  }

  public boolean isCount() {
    return has(Property.COUNTS);
  }

  /** The result's type, given the first argument's. */
  public SqlType resultType(SqlType argument) {
    return typing.apply(argument);
  }

  /** A call as it is written, given the text of its arguments. */
  public String toSql(String arguments) {
    if (this == COUNT_DISTINCT) {
      return "count(DISTINCT " + arguments + ")";
    }
    return name + "(" + (parameters.isEmpty() ? "*" : arguments) + ")";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }

  private static SqlType sumType(SqlType argument) {
    return switch (argument.kind()) {
      case SMALLINT, INTEGER -> SqlType.BIGINT;
      case BIGINT, DECIMAL -> SqlType.decimal(SqlType.MAX_PRECISION, argument.scale());
      case INTERVAL -> argument;
      default -> SqlType.DOUBLE;
    };
  }
}
