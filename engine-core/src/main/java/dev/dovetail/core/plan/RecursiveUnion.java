package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * WITH RECURSIVE. The rows of {@code base} are the first round. Each further round is what {@code
 * step} makes of the one before, until a round is empty. The output is the rows of all rounds.
 *
 * <p>The step reads the round before it, the <em>working table</em>, through {@link SharedScan}s of
 * this id, whose sources are columns of {@code output}. Both lists of columns line up with the
 * output, as those of a {@link UnionAll} do.
 *
 * @param distinct whether a round drops the rows that have been output already, as UNION does
 */
public record RecursiveUnion(
    int id,
    String name,
    boolean distinct,
    List<Column> output,
    Plan base,
    List<Column> baseColumns,
    Plan step,
    List<Column> stepColumns)
    implements Plan {
  public RecursiveUnion {
    output = List.copyOf(output);
    baseColumns = List.copyOf(baseColumns);
    stepColumns = List.copyOf(stepColumns);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(base, step);
  }

  @Override
  public RecursiveUnion withInputs(List<Plan> inputs) {
    return new RecursiveUnion(
        id, name, distinct, output, inputs.get(0), baseColumns, inputs.get(1), stepColumns);
  }

  /** The same recursion with {@code change} applied to each of its three lists of columns. */
  public RecursiveUnion mapColumns(UnaryOperator<List<Column>> change) {
    return new RecursiveUnion(
        id,
        name,
        distinct,
        change.apply(output),
        base,
        change.apply(baseColumns),
        step,
        change.apply(stepColumns));
  }
}
