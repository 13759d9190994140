package dev.dovetail.exec.operator.join;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.exec.eval.CompiledFilter;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether a probe row matches a build row: the table's keys, then the residual
 * conditions. Threads share it, and each opens a {@link Matcher}.
 */
public record Matching(
    JoinTable table,
    int[] probeKeyColumns,
    @Nullable CandidateIndex candidates,
    @Nullable CompiledFilter residual,
    OperatorContext context) {
  public static Matching of(
      JoinTable table, Layout probe, Layout build, List<Expr> residual, OperatorContext context) {
    return new Matching(
        table,
        probe.indexesOf(table.keys().stream().map(JoinKey::probe).toList()),
        null,
        residual.isEmpty() ? null : context.compiler(probe.concat(build)).compileFilter(residual),
        context);
  }

  /** This matching, with only the index's candidates tested in place of whole chains. */
  public Matching through(@Nullable CandidateIndex index) {
    return new Matching(table, probeKeyColumns, index, residual, context);
  }

  /** Whether every row of a probe's chain matches it, so that no pair needs a look. */
  boolean chainsDecide() {
    return table.isExact() && residual == null;
  }
}
