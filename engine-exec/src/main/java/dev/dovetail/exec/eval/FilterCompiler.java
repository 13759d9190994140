package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.And;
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
  private static final int MOST_BLENDED_TERMS = 8;

  private final NodeCompiler nodes;
  private final EvalContext context;

  FilterCompiler(NodeCompiler nodes) {
    this.nodes = nodes;
    this.context = nodes.context();
  }

  CompiledFilter compile(Expr condition) {
    if (nodes.overDictionary(condition) != null) {
      return whereTrue(nodes.compile(condition), context);
    }
    return switch (condition) {
      case And and -> {
        List<CompiledFilter> terms = compileAll(and.children());
        yield () -> allOf(Terms.selectors(terms, context));
      }
      case Or or -> compileOr(nodes.termsOf(or));
      default -> whereTrue(nodes.compile(condition), context);
    };
  }

  /** Flags first, then row numbers: the first loop vectorizes, so two beat one that does both. */
  static CompiledFilter whereTrue(CompiledExpr condition, EvalContext context) {
    return () -> {
      Evaluator evaluator = condition.newEvaluator(context);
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

  /** Cheap tests cost less run on every row than it costs to leave rows out between them. */
  private CompiledFilter compileOr(List<Expr> terms) {
    if (nodes.fastPaths()
        && terms.size() <= MOST_BLENDED_TERMS
        && terms.stream().allMatch(FilterCompiler::isSimpleTest)) {
      return whereTrue(
          terms.size() == 1
              ? nodes.compile(terms.getFirst())
              : Connective.or(nodes.compileAll(terms), true),
          context);
    }
    List<CompiledFilter> filters = compileAll(terms);
    return () -> anyOf(Terms.selectors(filters, context));
  }

  private static boolean isSimpleTest(Expr term) {
    return term.children().stream().allMatch(operand -> operand.children().isEmpty());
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
