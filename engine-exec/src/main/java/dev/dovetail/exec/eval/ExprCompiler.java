package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.vector.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions over the columns of one input, as values, projections or filters.
 *
 * <p>In each, a deterministic subexpression that occurs twice is computed once per row, a volatile
 * one once per occurrence and row, and no error comes from a row that an earlier condition, CASE
 * branch or COALESCE operand has settled.
 */
public final class ExprCompiler {
  private final Layout input;
  private final boolean fastPaths;
  private final EvalContext context;

  public ExprCompiler(Layout input, Settings settings, EvalContext context) {
    this.context = context;
    this.input = input;
    this.fastPaths = settings.fastPaths();
  }

  public CompiledExpr compile(Expr expr) {
    NodeCompiler nodes = sharing(List.of(expr));
    CompiledExpr compiled = nodes.compile(expr);
    if (nodes.shared().isEmpty()) {
      return compiled;
    }
    return new CompiledExpr(
        compiled.shape(),
        compiled.eager(),
        own -> {
          SharedBatch shared = new SharedBatch(input.size(), nodes.shared(), own);
          Evaluator evaluator = compiled.newEvaluator(own);
          return batch -> evaluator.evaluate(shared.over(batch));
        });
  }

  public CompiledProjection compileProjection(List<Expr> exprs) {
    NodeCompiler nodes = sharing(exprs);
    int[] passedThrough = new int[exprs.size()];
    for (int i = 0; i < passedThrough.length; i++) {
      passedThrough[i] = exprs.get(i) instanceof Column column ? input.indexOf(column) : -1;
    }
    return new CompiledProjection(
        nodes.compileAll(exprs), passedThrough, input.size(), nodes.shared(), context);
  }

  /** The conditions run in the order given, each on the rows that passed those before it. */
  public CompiledFilter compileFilter(List<Expr> conditions) {
    NodeCompiler nodes = sharing(conditions);
    CompiledFilter filter = new FilterCompiler(nodes).compile(And.of(conditions));
    if (nodes.shared().isEmpty()) {
      return filter;
    }
    return () -> {
      SharedBatch shared = new SharedBatch(input.size(), nodes.shared(), context);
      Selector selector = filter.newSelector();
      return batch -> selector.select(shared.over(batch));
    };
  }

  /**
   * For a scan that filters codes itself: whether the condition is TRUE for each code of the one
   * dictionary column that it reads, and in one more, last place, for NULL. Null if it is no such
   * condition, if the dictionary is too large to try ahead, or if some entry raises an error.
   */
  public boolean @Nullable [] matchingCodes(Expr condition) {
    DictionaryExpr overDictionary = fastPaths ? DictionaryExpr.of(condition, input, context) : null;
    return overDictionary == null ? null : overDictionary.matchingCodes();
  }

  private NodeCompiler sharing(List<Expr> exprs) {
    return new NodeCompiler(input, fastPaths, context, RepeatedExprs.in(exprs));
  }
}
