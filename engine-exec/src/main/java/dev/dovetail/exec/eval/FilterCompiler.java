package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Or;
import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Compiles a condition into the rows for which it is TRUE. A filter need not tell FALSE from NULL,
 * so AND and OR can hand each term just the rows still in doubt, and a later term's columns are
 * fetched for those rows alone.
 */
final class FilterCompiler {
  private final NodeCompiler nodes;

  FilterCompiler(NodeCompiler nodes) {
    this.nodes = nodes;
  }

  CompiledFilter compile(Expr condition) {
    if (nodes.overDictionary(condition) != null) {
      return whereTrue(nodes.compile(condition));
    }
    return switch (condition) {
      case And and -> {
        List<CompiledFilter> terms = compileAll(and.children());
        yield () -> allOf(Terms.selectors(terms));
      }
      case Or or -> {
        List<CompiledFilter> terms = compileAll(nodes.termsOf(or));
        yield terms.size() == 1 ? terms.getFirst() : () -> anyOf(Terms.selectors(terms));
      }
      case Comparison comparison when nodes.fastPaths() -> compileComparison(comparison);
      default -> whereTrue(nodes.compile(condition));
    };
  }

  static CompiledFilter whereTrue(CompiledExpr condition) {
    return () -> {
      Evaluator evaluator = condition.newEvaluator();
      Selection selection = new Selection();
      return batch -> {
        int count = batch.rowCount();
        Vector truths = evaluator.evaluate(batch);
        return selection.setCount(
            Flags.select(truths.values(), 0, truths.nulls(), count, selection.writable(count)));
      };
    };
  }

  private List<CompiledFilter> compileAll(List<Expr> conditions) {
    List<CompiledFilter> filters = new ArrayList<>();
    for (Expr condition : conditions) {
      filters.add(compile(condition));
    }
    return filters;
  }

  private CompiledFilter compileComparison(Comparison comparison) {
    CompiledExpr left = nodes.compile(comparison.left());
    CompiledExpr right = nodes.compile(comparison.right());
    SlotRange range = Comparisons.asRange(comparison.operator(), left, right);
    return range != null
        ? within(left, range)
        : whereTrue(Comparisons.compile(comparison.operator(), left, right, true));
  }

  private static CompiledFilter within(CompiledExpr operand, SlotRange range) {
    return () -> {
      Evaluator evaluator = operand.newEvaluator();
      Selection selection = new Selection();
      return batch -> {
        Vector vector = evaluator.evaluate(batch);
        int[] rows = selection.writable(batch.rowCount());
        int count =
            Flags.selectBetween(
                vector.values(), range.min(), range.max(), range.flip(), batch.rowCount(), rows);
        boolean[] nulls = vector.nulls();
        return selection.setCount(nulls == null ? count : Flags.dropNulls(rows, count, nulls));
      };
    };
  }

  private static Selector allOf(Terms<Selector> terms) {
    PendingRows passing = new PendingRows();
    return batch -> {
      passing.start(batch);
      for (int i = 0; i < terms.size() && passing.count() > 0; i++) {
        passing.keep(terms.get(i).select(passing.batch()));
      }
      return passing.rows();
    };
  }

  private static Selector anyOf(Terms<Selector> terms) {
    PendingRows failing = new PendingRows();
    PendingRows passing = new PendingRows();
    return batch -> {
      failing.start(batch);
      for (int i = 0; i < terms.size() && failing.count() > 0; i++) {
        failing.remove(terms.get(i).select(failing.batch()));
      }
      passing.start(batch);
      passing.remove(failing.rows());
      return passing.rows();
    };
  }
}
