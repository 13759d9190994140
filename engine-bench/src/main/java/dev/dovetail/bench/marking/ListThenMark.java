package dev.dovetail.bench.marking;

import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.PairedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The baseline: a right semi join that lists every matching pair, a batch at a time, and then flags
 * the build row of each. It has the engine's own index and evaluator, so only the method differs.
 */
final class ListThenMark implements BatchConsumer {
  private static final int CAPACITY = 2048;

  private final Rows build;
  private final ChainIndex index;
  private final @Nullable Selector residual;
  private final boolean[] flags;
  private final int[] heads = new int[CAPACITY];
  private final Selection probeRows = new Selection();
  private final Selection buildRows = new Selection();
  private final SelectedBatch probeSide = new SelectedBatch();
  private final SelectedBatch buildSide = new SelectedBatch();
  private final PairedBatch pairs = new PairedBatch();

  ListThenMark(SemiJoinInput input, ChainIndex index) {
    this.build = input.build();
    this.index = index;
    this.residual =
        input.residual().isEmpty()
            ? null
            : new ExprCompiler(
                    SemiJoinInput.PROBE.concat(SemiJoinInput.BUILD),
                    Settings.DEFAULT,
                    EvalContext.unlimited())
                .compileFilter(input.residual())
                .newSelector();
    this.flags = new boolean[build.rowCount()];
  }

  @Override
  public boolean accept(Batch probe) {
    index.find(probe.column(0).values(), probe.rowCount(), heads);
    int[] next = Objects.requireNonNull(index.next());
    int[] left = probeRows.writable(CAPACITY);
    int[] right = buildRows.writable(CAPACITY);
    int count = 0;
    for (int row = 0; row < probe.rowCount(); row++) {
      for (int match = heads[row]; match != ChainIndex.END; match = next[match]) {
        left[count] = row;
        right[count++] = match;
        if (count == CAPACITY) {
          flag(probe, count);
          count = 0;
        }
      }
    }
    if (count > 0) {
      flag(probe, count);
    }
    return true;
  }

  private void flag(Batch probe, int count) {
    int[] right = buildRows.rows();
    if (residual == null) {
      for (int i = 0; i < count; i++) {
        flags[right[i]] = true;
      }
      return;
    }
    Selection passed =
        residual.select(
            pairs.of(
                probeSide.select(probe, probeRows.setCount(count)),
                buildSide.select(build, buildRows.setCount(count))));
    for (int i = 0; i < passed.count(); i++) {
      flags[right[passed.rows()[i]]] = true;
    }
  }

  int flaggedRows() {
    return new Selection().setWhere(flags, true, flags.length).count();
  }
}
