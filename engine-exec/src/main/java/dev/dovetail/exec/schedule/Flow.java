package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Column;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.Pipeline;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.RemappedBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's output that has not been produced yet: pipelines to run in order, still without a sink.
 * There are several after a union, or where an operator has rows left once its input has ended.
 *
 * @param maxRows a true upper bound on the rows, which saturates
 */
record Flow(Layout layout, List<Pipeline> pipelines, long maxRows) {
  static Flow from(Source source, OperatorProfile profile, Layout layout, long maxRows) {
    return new Flow(layout, List.of(new Pipeline(source, profile)), maxRows);
  }

  Flow then(Operator operator, @Nullable OperatorProfile profile, Layout output, long newMaxRows) {
    return new Flow(
        output,
        pipelines.stream().map(pipeline -> pipeline.then(operator, profile)).toList(),
        newMaxRows);
  }

  /** This flow's rows, and then those of another with the same columns. */
  Flow followedBy(Flow other) {
    List<ColumnShape> shapes = new ArrayList<>();
    for (int column = 0; column < layout.size(); column++) {
      shapes.add(layout.shapes().get(column).union(other.layout.shapes().get(column)));
    }
    long rows = maxRows + other.maxRows;
    return new Flow(
        new Layout(layout.columns(), shapes),
        Stream.concat(pipelines.stream(), other.pipelines.stream()).toList(),
        rows < 0 ? Long.MAX_VALUE : rows);
  }

  /** Just these columns, in this order. */
  Flow keep(List<Column> columns) {
    if (columns.equals(layout.columns())) {
      return this;
    }
    int[] indexes = layout.indexesOf(columns);
    Operator remap =
        (_, out) -> {
          RemappedBatch kept = new RemappedBatch(indexes);
          return batch -> out.accept(kept.of(batch));
        };
    return then(remap, null, layout.keep(columns), maxRows);
  }

  /** The same data under other column ids. */
  Flow renamed(List<Column> columns) {
    return new Flow(new Layout(columns, layout.shapes()), pipelines, maxRows);
  }
}
