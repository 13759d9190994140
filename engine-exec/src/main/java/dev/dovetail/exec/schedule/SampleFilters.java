package dev.dovetail.exec.schedule;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.estimate.FilterSampler;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.operator.scan.TableScanSource;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the estimator's questions by running the executor's own filters on a table's sample. */
public final class SampleFilters implements FilterSampler {
  @Override
  public @Nullable Outcome sample(Scan scan, List<Expr> conditions) {

    if (!(scan.table() instanceof StoredTable table)
        || conditions.stream().anyMatch(Expr::isVolatile)) {
      return null;
    }
    Rows sample = table.sample();
    if (sample.rowCount() == 0) {
      return new Outcome(0, 0);
    }
    Batch columns =
        new RemappedBatch(scan.ordinals().stream().mapToInt(Integer::intValue).toArray())
            .of(sample);
    try {
      Selector selector =
          new ExprCompiler(TableScanSource.layoutOf(scan), Settings.DEFAULT)
              .compileFilter(conditions)
              .newSelector();
      return new Outcome(selector.select(columns).count(), sample.rowCount());
    } catch (SqlException e) {
      // The query itself may never meet the row that fails, so planning must not report it.
      return null;
    }
  }
}
