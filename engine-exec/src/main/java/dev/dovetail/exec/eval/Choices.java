package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles CASE and COALESCE, which evaluate each alternative only for the rows that take it. */
final class Choices {
  /** Past this many conditions, leaving rows out pays even if every branch is cheap. */
  private static final int MOST_BLENDED_CONDITIONS = 4;

  private static final int MOST_MERGED_ENTRIES = 4096;

  private Choices() {}

  /** The results are one more than the conditions: the last is the ELSE. */
  static CompiledExpr searchedCase(
      List<CompiledExpr> conditions,
      List<CompiledExpr> alternatives,
      SqlType type,
      boolean fastPaths) {
    List<CompiledExpr> results = onOneDictionary(alternatives);
    ColumnShape shape =
        shapeOf(results, type, results.stream().anyMatch(result -> result.shape().nullable()));
    boolean eager = CompiledExpr.allEager(conditions) && CompiledExpr.allEager(results);
    if (fastPaths
        && eager
        && conditions.size() <= MOST_BLENDED_CONDITIONS
        && (shape.range() != null || type.isFloating())) {
      List<CompiledExpr> arguments = Stream.concat(conditions.stream(), results.stream()).toList();
      return CompiledExpr.nullAware(
          shape, true, arguments, _ -> blending(conditions.size(), shape.dictionary()));
    }
    return new CompiledExpr(
        shape, false, context -> branching(conditions, results, shape, context));
  }

  static CompiledExpr coalesce(List<CompiledExpr> alternatives, SqlType type) {
    List<CompiledExpr> operands = onOneDictionary(alternatives);
    ColumnShape shape =
        shapeOf(operands, type, operands.stream().allMatch(operand -> operand.shape().nullable()));
    return new CompiledExpr(
        shape,
        !type.isText() && CompiledExpr.allEager(operands),
        context -> firstKnown(Terms.evaluators(operands, context), shape, context));
  }

  private static Evaluator branching(
      List<CompiledExpr> tests,
      List<CompiledExpr> alternatives,
      ColumnShape shape,
      EvalContext context) {
    Terms<Selector> conditions =
        Terms.selectors(
            tests.stream().map(test -> FilterCompiler.whereTrue(test, context)).toList(), context);
    Terms<Evaluator> results = Terms.evaluators(alternatives, context);
    PendingRows pending = new PendingRows();
    Selection taken = new Selection();
    SelectedBatch takenRows = new SelectedBatch();
    Scatter out = new Scatter(shape, context);
    return batch -> {
      pending.start(batch);
      out.start(batch.rowCount());
      for (int i = 0; i < conditions.size() && pending.count() > 0; i++) {
        Selection picks = conditions.get(i).select(pending.batch());
        if (picks.count() > 0) {
          pending.locate(picks, taken);
          out.put(taken, results.get(i).evaluate(takenRows.select(batch, taken)));
          pending.remove(picks);
        }
      }
      if (pending.count() > 0) {
        out.put(pending.rows(), results.get(conditions.size()).evaluate(pending.batch()));
      }
      return out.vector();
    };
  }

  private static Evaluator firstKnown(
      Terms<Evaluator> operands, ColumnShape shape, EvalContext context) {
    PendingRows pending = new PendingRows();
    Selection stillNull = new Selection();
    Scatter out = new Scatter(shape, context);
    return batch -> {
      Vector operand = operands.get(0).evaluate(batch);
      if (operand.nulls() == null) {
        return operand;
      }
      pending.start(batch);
      out.start(batch.rowCount());
      out.put(pending.rows(), operand);
      for (int i = 1;
          i < operands.size() && selectNulls(operand, pending.count(), stillNull) > 0;
          i++) {
        pending.keep(stillNull);
        operand = operands.get(i).evaluate(pending.batch());
        out.put(pending.rows(), operand);
      }
      return out.vector();
    };
  }

  private static int selectNulls(Vector vector, int count, Selection out) {
    int[] rows = out.writable(count);
    int found = 0;
    for (int i = 0; i < count; i++) {
      rows[found] = i;
      found += vector.isNull(i) ? 1 : 0;
    }
    return out.setCount(found).count();
  }

  /** Fast path: with every branch computed for every row, lays them over the ELSE, last first. */
  private static Kernel blending(int conditions, @Nullable StringPool dictionary) {
    Vector scratch = new Vector();
    return (arguments, count, out) -> {
      Vector otherwise = arguments[2 * conditions];
      System.arraycopy(otherwise.values(), 0, out.values(), 0, count);
      out.addNullsOf(otherwise, count);
      long[] taken = scratch.reset(count);
      for (int branch = conditions - 1; branch >= 0; branch--) {
        Vector result = arguments[conditions + branch];
        Flags.known(arguments[branch].values(), 0, arguments[branch].nulls(), count, taken);
        LongArithmetic.blend(taken, result.values(), count, out.values());
        if (out.nulls() != null || result.nulls() != null) {
          blendNulls(taken, result, count, out.writableNulls(count));
        }
      }
      if (dictionary != null) {
        out.useStrings(dictionary);
      }
    };
  }

  private static void blendNulls(long[] taken, Vector result, int count, boolean[] nulls) {
    for (int i = 0; i < count; i++) {
      nulls[i] ^= (nulls[i] ^ result.isNull(i)) & (taken[i] != 0);
    }
  }

  private static ColumnShape shapeOf(
      List<CompiledExpr> alternatives, SqlType type, boolean nullable) {
    ColumnShape union = null;
    for (CompiledExpr alternative : alternatives) {
      if (!alternative.isNullConstant()) {
        union = union == null ? alternative.shape() : union.union(alternative.shape());
      }
    }
    return union == null
        ? ColumnShape.of(type)
        : new ColumnShape(type, nullable, union.range(), union.dictionary());
  }

  /** If every alternative has a dictionary, and they are small, recodes them into a common one. */
  private static List<CompiledExpr> onOneDictionary(List<CompiledExpr> alternatives) {
    Set<StringPool> dictionaries = new LinkedHashSet<>();
    for (CompiledExpr alternative : alternatives) {
      if (alternative.shape().dictionary() == null) {
        return alternatives;
      }
      if (!alternative.isNullConstant()) {
        dictionaries.add(alternative.shape().dictionary());
      }
    }
    if (dictionaries.size() < 2
        || dictionaries.stream().mapToLong(StringPool::size).sum() > MOST_MERGED_ENTRIES) {
      return alternatives;
    }
    TextSet merged = new TextSet();
    List<long[]> newCodes = new ArrayList<>();
    for (CompiledExpr alternative : alternatives) {
      StringPool own = Objects.requireNonNull(alternative.shape().dictionary());
      long[] codes = new long[alternative.isNullConstant() ? 0 : own.size()];
      Arrays.setAll(codes, code -> merged.add(own, code));
      newCodes.add(codes);
    }
    StringPool dictionary = merged.toDictionary();
    return IntStream.range(0, alternatives.size())
        .mapToObj(i -> recode(alternatives.get(i), newCodes.get(i), dictionary))
        .toList();
  }

  private static CompiledExpr recode(CompiledExpr text, long[] newCodes, StringPool dictionary) {
    Range range = new Range(0, Math.max(0, dictionary.size() - 1));
    ColumnShape shape = new ColumnShape(text.type(), text.shape().nullable(), range, dictionary);
    return CompiledExpr.nullAware(
        shape,
        true,
        List.of(text),
        _ ->
            (arguments, count, out) -> {
              out.addNullsOf(arguments[0], count);
              out.useStrings(dictionary);
              long[] codes = arguments[0].values();
              long[] recoded = out.values();
              for (int i = 0; i < count; i++) {
                recoded[i] = out.isNull(i) ? 0 : newCodes[(int) codes[i]];
              }
            });
  }
}
