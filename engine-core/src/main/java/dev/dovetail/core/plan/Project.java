package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import java.util.List;
import java.util.stream.Stream;

/** Computes its whole output from each input row. */
public record Project(Plan input, List<Assignment> assignments) implements Plan {
  /** Defines a column, or passes one through if the value is that same column. */
  public record Assignment(Column column, Expr value) {
    public static Assignment passThrough(Column column) {
      return new Assignment(column, column);
    }

    public boolean isPassThrough() {
      return column.equals(value);
    }
  }

  public Project {
    assignments = List.copyOf(assignments);
  }

  /** The input's columns, then the added ones; the input itself if there are none. */
  public static Plan extend(Plan input, List<Assignment> added) {
    if (added.isEmpty()) {
      return input;
    }
    return new Project(
        input,
        Stream.concat(input.output().stream().map(Assignment::passThrough), added.stream())
            .toList());
  }

  /** Only the given columns of the input. */
  public static Project keep(Plan input, List<Column> columns) {
    return new Project(input, columns.stream().map(Assignment::passThrough).toList());
  }

  @Override
  public List<Column> output() {
    Column[] output = new Column[assignments.size()];
    for (int i = 0; i < output.length; i++) {
      output[i] = assignments.get(i).column();
    }
    return List.of(output);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Project(inputs.getFirst(), assignments);
  }
}
