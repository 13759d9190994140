package dev.dovetail.exec.eval;

import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * AND and OR as three-valued results. A row is decided by its first TRUE term under OR, or its
 * first FALSE one under AND; a row that stays undecided is NULL if any term was.
 */
final class Connective implements Evaluator {
  private final List<CompiledExpr> compiled;
  private final Terms<Evaluator> terms;

  /** 1 for AND, whose deciding value is 0. */
  private final long flip;

  private final boolean fastPaths;
  private final Vector out = new Vector();
  private final Vector scratch = new Vector();
  private final Selection undecided = new Selection();
  private final SelectedBatch undecidedRows = new SelectedBatch();

  private Connective(
      List<CompiledExpr> compiled, long flip, boolean fastPaths, EvalContext context) {
    this.compiled = compiled;
    this.terms = Terms.evaluators(compiled, context);
    this.flip = flip;
    this.fastPaths = fastPaths;
  }

  static CompiledExpr and(List<CompiledExpr> terms, boolean fastPaths) {
    return compile(terms, 1, fastPaths);
  }

  static CompiledExpr or(List<CompiledExpr> terms, boolean fastPaths) {
    return compile(terms, 0, fastPaths);
  }

  private static CompiledExpr compile(List<CompiledExpr> terms, long flip, boolean fastPaths) {
    boolean nullable = terms.stream().anyMatch(term -> term.shape().nullable());
    return new CompiledExpr(
        TruthTests.NEVER_NULL.withNullable(nullable),
        CompiledExpr.allEager(terms),
        context -> new Connective(terms, flip, fastPaths, context));
  }

  @Override
  public Vector evaluate(Batch batch) {
    int count = batch.rowCount();
    long[] decided = out.reset(count);
    Arrays.fill(decided, 0, count, 0);
    for (int i = 0; i < terms.size(); i++) {
      if (i == 0 || (fastPaths && compiled.get(i).eager())) {
        addForAllRows(terms.get(i).evaluate(batch), count);
        continue;
      }
      undecided.setCount(Flags.select(decided, 1, null, count, undecided.writable(count)));
      if (undecided.count() == 0) {
        break;
      }
      addForUndecided(terms.get(i).evaluate(undecidedRows.select(batch, undecided)), count);
    }
    if (out.nulls() != null) {
      boolean[] nulls = out.writableNulls(count);
      for (int i = 0; i < count; i++) {
        nulls[i] &= decided[i] == 0;
      }
    }
    LongArithmetic.xor(decided, flip, count, decided);
    return out;
  }

  private void addForAllRows(Vector term, int count) {
    long[] deciding = scratch.reset(count);
    Flags.known(term.values(), flip, term.nulls(), count, deciding);
    Flags.or(deciding, count, out.values());
    out.addNullsOf(term, count);
  }

  private void addForUndecided(Vector term, int count) {
    int[] rows = undecided.rows();
    long[] decided = out.values();
    long[] deciding = scratch.reset(count);
    Flags.known(term.values(), flip, term.nulls(), undecided.count(), deciding);
    for (int i = 0; i < undecided.count(); i++) {
      decided[rows[i]] = deciding[i];
    }
    boolean[] termNulls = term.nulls();
    if (termNulls != null) {
      boolean[] nulls = out.writableNulls(count);
      for (int i = 0; i < undecided.count(); i++) {
        nulls[rows[i]] |= termNulls[i];
      }
    }
  }
}
