package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A deterministic expression of one dictionary column. It runs once per entry, with NULL as one
 * more entry, and each row then costs a lookup.
 *
 * <p>A small dictionary is run whole while compiling, which yields an exact shape, and for text a
 * new dictionary. That is given up if an entry raises an error, since no live row may hold it.
 * Then, and for a larger dictionary or a costly function, each thread runs entries as rows first
 * show them. For the largest, see {@link LargeDictionaryExpr}.
 */
final class DictionaryExpr {
  private static final int MOST_ENTRIES_AHEAD = 4096;
  private static final int MOST_ENTRIES_PER_THREAD = 65_536;
  private static final double MOST_COST_AHEAD = 50;

  private final Expr expr;
  private final Column column;
  private final StringPool dictionary;
  private final boolean nullable;
  private final EvalContext context;

  private DictionaryExpr(
      Expr expr, Column column, StringPool dictionary, boolean nullable, EvalContext context) {
    this.context = context;
    this.expr = expr;
    this.column = column;
    this.dictionary = dictionary;
    this.nullable = nullable;
  }

  static @Nullable DictionaryExpr of(Expr expr, Layout input, EvalContext context) {
    Column column = firstColumn(expr);
    if (column == null || !column.type().isText()) {
      return null;
    }
    ColumnShape shape = input.shapeOf(column);
    StringPool dictionary = shape.dictionary();
    if (dictionary == null
        || expr.contains(part -> part instanceof Column && !part.equals(column))
        || expr.isVolatile()) {
      return null;
    }
    return new DictionaryExpr(
        expr, column, dictionary, shape.nullable() || dictionary.size() == 0, context);
  }

  Column column() {
    return column;
  }

  CompiledExpr compile(CompiledExpr codes) {
    CompiledExpr perEntry = compilePerEntry();
    Vector table = runAhead(perEntry);
    if (table != null) {
      return lookUp(codes, table, entryCount(), expr.type());
    }
    if (dictionary.size() > MOST_ENTRIES_PER_THREAD) {
      return new LargeDictionaryExpr(perEntry, isCostly(), dictionary, nullable, context)
          .compile(codes);
    }
    Rows entries = entries();
    return CompiledExpr.nullAware(
        perEntry.shape(),
        false,
        List.of(codes),
        own -> {
          Memo memo = new Memo(perEntry.shape(), perEntry.newEvaluator(own), own);
          memo.forget(entries.rowCount());
          Selection scratch = new Selection();
          return (arguments, count, out) -> {
            int[] wanted = entryNumbers(arguments[0], dictionary.size(), count, scratch);
            out.gather(memo.compute(entries, wanted, count), wanted, count);
          };
        });
  }

  boolean @Nullable [] matchingCodes() {
    Vector table = runAhead(compilePerEntry());
    if (table == null) {
      return null;
    }
    boolean[] matches = new boolean[dictionary.size() + 1];
    for (int i = 0; i < entryCount(); i++) {
      matches[i] = !table.isNull(i) && table.values()[i] != 0;
    }
    return matches;
  }

  private int entryCount() {
    return dictionary.size() + (nullable ? 1 : 0);
  }

  private CompiledExpr compilePerEntry() {
    ColumnShape plainText = ColumnShape.of(column.type()).withNullable(nullable);
    return new ExprCompiler(
            new Layout(List.of(column), List.of(plainText)), Settings.DEFAULT, context)
        .compile(expr);
  }

  private Rows entries() {
    Vector entries = new Vector();
    entries.resetToSequence(0, entryCount());
    if (nullable) {
      entries.writableNulls(entryCount())[dictionary.size()] = true;
    }
    entries.useStrings(dictionary);
    return new Rows(List.of(entries), entryCount());
  }

  private boolean isCostly() {
    return expr.contains(
        part -> part instanceof Call call && call.function().cost() > MOST_COST_AHEAD);
  }

  private @Nullable Vector runAhead(CompiledExpr perEntry) {
    if (dictionary.size() > MOST_ENTRIES_AHEAD || isCostly()) {
      return null;
    }
    try {
      return perEntry.newEvaluator(context).evaluate(entries());
    } catch (SqlException e) {
      return null;
    }
  }

  /** Reads results from a table that has a row for each entry. */
  private CompiledExpr lookUp(CompiledExpr codes, Vector results, int size, SqlType type) {
    long[] slots = Arrays.copyOf(results.values(), size);
    TextSet texts = type.isText() ? new TextSet() : null;
    boolean anyNull = false;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < size; i++) {
      if (results.isNull(i)) {
        anyNull = true;
        continue;
      }
      slots[i] = texts == null ? slots[i] : texts.add(results.strings(), (int) slots[i]);
      min = Math.min(min, slots[i]);
      max = Math.max(max, slots[i]);
    }
    StringPool pool = texts == null ? null : texts.toDictionary();
    Vector table = new Vector(slots, anyNull ? results.nulls() : null, results.high(), pool);
    boolean bounded =
        results.high() == null && !type.isFloating() && type.kind() != SqlType.Kind.INTERVAL;
    Range range =
        !bounded
            ? ColumnShape.of(type).range()
            : min <= max ? new Range(min, max) : new Range(0, 0);
    // When only NULL gives NULL, a batch without any can skip the flags.
    boolean plain =
        table.high() == null && IntStream.range(0, dictionary.size()).noneMatch(table::isNull);
    return CompiledExpr.nullAware(
        new ColumnShape(type, anyNull, range, pool),
        true,
        List.of(codes),
        _ -> {
          Selection scratch = new Selection();
          return (arguments, count, out) -> {
            if (!plain || arguments[0].nulls() != null) {
              out.gather(
                  table, entryNumbers(arguments[0], dictionary.size(), count, scratch), count);
              return;
            }
            LongArithmetic.lookUp(slots, arguments[0].values(), count, out.values());
            if (pool != null) {
              out.useStrings(pool);
            }
          };
        });
  }

  static int[] entryNumbers(Vector codes, int entryOfNull, int count, Selection scratch) {
    int[] numbers = scratch.writable(count);
    long[] values = codes.values();
    for (int i = 0; i < count; i++) {
      numbers[i] = codes.isNull(i) ? entryOfNull : (int) values[i];
    }
    return numbers;
  }

  private static @Nullable Column firstColumn(Expr expr) {
    if (expr instanceof Column column) {
      return column;
    }
    for (Expr child : expr.children()) {
      Column column = firstColumn(child);
      if (column != null) {
        return column;
      }
    }
    return null;
  }
}
