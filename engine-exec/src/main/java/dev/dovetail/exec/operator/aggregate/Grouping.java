package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.accumulate.Aggregates;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.List;

/** What an aggregation computes: where its keys lie in the input, their shapes, and its calls. */
public record Grouping(
    int[] keyColumns, List<ColumnShape> keyShapes, Aggregates aggregates, int callCount) {
  GroupBatch newBatch(GroupBatch.KeyReader keys, AggregateStates states) {
    return new GroupBatch(keyColumns.length, callCount, keys, states);
  }
}
