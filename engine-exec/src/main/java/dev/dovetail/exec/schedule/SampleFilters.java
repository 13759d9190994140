package dev.dovetail.exec.schedule;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.estimate.FilterSampler;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.operator.scan.TableScanSource;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the estimator's questions by running the executor's own filters on a table's sample. */
public final class SampleFilters implements FilterSampler {
  private final EvalContext context;

  public SampleFilters(EvalContext context) {
    this.context = context;
  }

  @Override
  public @Nullable Outcome sample(Scan scan, List<Expr> conditions) {

    List<Column> read =
        conditions.stream().flatMap(condition -> condition.columns().stream()).distinct().toList();
    if (conditions.stream().anyMatch(Expr::isVolatile) || !scan.output().containsAll(read)) {
      return null;
    }
    Batch sample = TableSource.of(scan).sample(read.stream().map(scan::ordinalOf).toList());
    if (sample == null) {
      return null;
    }
    if (sample.rowCount() == 0) {
      return new Outcome(0, 0);
    }
    try {
      Selector selector =
          new ExprCompiler(TableScanSource.layoutOf(scan).keep(read), Settings.DEFAULT, context)
              .compileFilter(conditions)
              .newSelector();
      return new Outcome(selector.select(sample).count(), sample.rowCount());
    } catch (SqlException e) {
      // The query itself may never meet the row that fails, so planning must not report it.
      return null;
    }
  }
}
