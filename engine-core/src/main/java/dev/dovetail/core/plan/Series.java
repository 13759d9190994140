package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;
import java.util.stream.Stream;

/**
 * Repeats each row of the input once for each value from its {@code start} towards its {@code
 * stop}, and adds that value as {@code column}. A row with a NULL argument has no values. The three
 * arguments are columns of the input, and have the value's type, except that the step of timestamps
 * is an interval.
 *
 * @param inclusive whether {@code stop} itself may be a value, as in {@code generate_series} but
 *     not in {@code range}
 */
public record Series(
    Plan input, Column column, Column start, Column stop, Column step, boolean inclusive)
    implements Plan {
  public List<Column> arguments() {
    return List.of(start, stop, step);
  }

  /** The name of the table function. */
  public String function() {
    return inclusive ? "generate_series" : "range";
  }

  @Override
  public List<Column> output() {
    return Stream.concat(input.output().stream(), Stream.of(column)).toList();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Series(inputs.getFirst(), column, start, stop, step, inclusive);
  }
}
