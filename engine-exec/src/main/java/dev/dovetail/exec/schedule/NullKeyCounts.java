package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Column;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.vector.RemappedBatch;
import java.util.List;
import java.util.function.Function;

/**
 * In a profiled run, counts the rows with a NULL key on their way into a join. There each row
 * passes once, whatever NULL matches and however many tables the join then looks it up in.
 */
final class NullKeyCounts {
  private NullKeyCounts() {}

  static Flow ofProbeSide(Flow flow, PhysicalNode.HashJoin join, RunContext run) {
    return counting(flow, join, false, run);
  }

  static Flow ofBuildSide(Flow flow, PhysicalNode.HashJoin join, RunContext run) {
    return counting(flow, join, true, run);
  }

  private static Flow counting(
      Flow flow, PhysicalNode.HashJoin join, boolean built, RunContext run) {
    if (!run.timed()) {
      return flow;
    }
    Function<JoinKey, Column> side = built ? JoinKey::build : JoinKey::probe;
    List<Column> nullable =
        join.keys().stream()
            .map(side)
            .filter(key -> flow.layout().shapeOf(key).nullable())
            .toList();
    if (nullable.isEmpty()) {
      return flow;
    }
    Counters counters = run.profile().of(join).counters();
    Operator count =
        (lane, out) -> {
          RemappedBatch keys = new RemappedBatch(flow.layout().indexesOf(nullable));
          return batch -> {
            // Reading the keys may decode them, which is the join's cost.
            Counters caller = lane.switchTo(counters);
            int nulls = counters.countNullKeys(keys.of(batch));
            counters.nullKeysBuilt.add(built ? nulls : 0);
            lane.switchTo(caller);
            return out.accept(batch);
          };
        };
    return flow.then(count, null, flow.layout(), flow.maxRows());
  }
}
