package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalDouble;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/**
 * A scalar function that a program adds to a database. It works on Arrow vectors, a batch at a
 * time.
 *
 * @param name what SQL calls it; case is ignored
 * @param deterministic whether equal arguments always give equal results. If so, calls may be
 *     folded, shared between expressions, and made once per dictionary entry. If not, each call in
 *     the query's text is made once for each row
 * @param cost the work per row, where comparing two integers is 1; cheaper conditions run first
 * @param selectivity for a BOOLEAN function, the share of rows expected to pass
 */
public record UserFunction(
    String name,
    List<SqlType> parameters,
    SqlType result,
    boolean deterministic,
    double cost,
    OptionalDouble selectivity,
    Body body) {
  private static final double DEFAULT_COST = 100;

  /** The function's work. Several threads may call it at once. */
  @FunctionalInterface
  public interface Body {
    /**
     * Computes {@code rowCount} results, for NULL arguments too.
     *
     * @param arguments one vector per parameter, valid during this call only
     * @param allocator for the result and for scratch space; all of it is freed after the call
     * @return a vector of the result type's Arrow type with {@code rowCount} values, which the
     *     engine closes
     */
    FieldVector apply(List<FieldVector> arguments, int rowCount, BufferAllocator allocator)
        throws Exception;
  }

  public UserFunction {
    name = name.toLowerCase(Locale.ROOT);
    parameters = List.copyOf(parameters);
    Objects.requireNonNull(body);
    require(
        name.matches("[a-z][a-z0-9_]*"),
        name,
        "its name must be a letter followed by letters, digits or underscores");
    require(
        !result.equals(SqlType.NULL) && !parameters.contains(SqlType.NULL),
        name,
        "NULL is not a type for a parameter or result");
    require(cost > 0 && Double.isFinite(cost), name, "its cost must be a positive number");
    require(
        selectivity.stream().allMatch(share -> share >= 0 && share <= 1),
        name,
        "its selectivity must lie between 0 and 1");
    require(
        selectivity.isEmpty() || result.equals(SqlType.BOOLEAN),
        name,
        "only a BOOLEAN function has a selectivity");
  }

  /** A function whose equal arguments always give equal results. */
  public static UserFunction ofDeterministic(
      String name, List<SqlType> parameters, SqlType result, Body body) {
    return new UserFunction(
        name, parameters, result, true, DEFAULT_COST, OptionalDouble.empty(), body);
  }

  /** A function that must be called for every row, as {@code random()} is. */
  public static UserFunction ofVolatile(
      String name, List<SqlType> parameters, SqlType result, Body body) {
    return new UserFunction(
        name, parameters, result, false, DEFAULT_COST, OptionalDouble.empty(), body);
  }

  public UserFunction withCost(double perRow) {
    return new UserFunction(name, parameters, result, deterministic, perRow, selectivity, body);
  }

  public UserFunction withSelectivity(double share) {
    return new UserFunction(
        name, parameters, result, deterministic, cost, OptionalDouble.of(share), body);
  }

  private static void require(boolean holds, String name, String rule) {
    if (!holds) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "cannot define function \"" + name + "\": " + rule);
    }
  }
}
