package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.NullRejection;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Splits a scan's conditions into those that become {@link MaskTest}s and those left to the
 * evaluator.
 */
final class ScanConditions {
  /** Each range is a pass over the column; past this many, a lookup per row is cheaper. */
  private static final int MOST_RANGES = 4;

  private static final int MOST_DICTIONARY_ENTRIES = 2048;

  private final Scan scan;
  private final StoredTable table;
  private final Settings settings;
  private final Map<Integer, MaskTest.InRanges> rangesByOrdinal = new LinkedHashMap<>();
  private final List<MaskTest> columnComparisons = new ArrayList<>();
  private final List<Expr> general = new ArrayList<>();

  ScanConditions(Scan scan, StoredTable table, List<Expr> conditions, Settings settings) {
    this.scan = scan;
    this.table = table;
    this.settings = settings;
    for (Expr condition : conditions) {
      if (!settings.fastPaths() || !addMaskTest(condition)) {
        general.add(condition);
      }
    }
  }

  List<MaskTest> maskTests() {
    List<MaskTest> tests = new ArrayList<>(rangesByOrdinal.values());
    tests.addAll(columnComparisons);
    return tests;
  }

  /** In their original order, which puts guards before what they guard. */
  List<Expr> general() {
    return general;
  }

  private boolean addMaskTest(Expr condition) {
    if (condition instanceof Comparison(var operator, Column left, Column right)) {
      return isInteger(left)
          && isInteger(right)
          && addComparison(operator, scan.ordinalOf(left), scan.ordinalOf(right));
    }
    Set<Column> columns = condition.columns();
    if (columns.size() != 1) {
      return false;
    }
    Column column = columns.iterator().next();
    List<ColumnStatistics.Range> ranges =
        isInteger(column) ? valueRanges(condition) : codeRanges(condition, column);
    if (ranges == null || ranges.size() > MOST_RANGES) {
      return false;
    }
    int ordinal = scan.ordinalOf(column);
    rangesByOrdinal.merge(ordinal, new MaskTest.InRanges(ordinal, ranges), MaskTest.InRanges::and);
    return true;
  }

  private boolean addComparison(Comparison.Operator operator, int left, int right) {
    return switch (operator) {
      case GREATER_OR_EQUAL -> columnComparisons.add(new MaskTest.AtLeast(left, right, true));
      case LESS -> columnComparisons.add(new MaskTest.AtLeast(left, right, false));
      case LESS_OR_EQUAL, GREATER -> addComparison(operator.flipped(), right, left);
      case EQUAL, NOT_EQUAL, DISTINCT, NOT_DISTINCT -> false;
    };
  }

  private boolean isInteger(Column column) {
    return !column.type().isText() && isNarrow(column);
  }

  private boolean isNarrow(Column column) {
    int ordinal = scan.ordinalOf(column);
    for (Chunk chunk : table.chunks()) {
      if (chunk.column(ordinal).width() == 0) {
        return false;
      }
    }
    return true;
  }

  /** The values for which the condition is TRUE, or null if it has no simple form. */
  private static @Nullable List<ColumnStatistics.Range> valueRanges(Expr condition) {
    return switch (condition) {
      case Comparison(var operator, Column _, Literal literal) -> {
        Long value = longOf(literal);
        yield value == null ? null : comparisonRanges(operator, value);
      }
      case Comparison(var _, Literal _, Column _) ->
          valueRanges(((Comparison) condition).flipped());
      case InList(Column _, var literals) -> {
        List<ColumnStatistics.Range> ranges = new ArrayList<>();
        TreeSet<Long> values = new TreeSet<>();
        for (Literal literal : literals) {
          Long value = longOf(literal);
          if (value == null) {
            yield null;
          }
          values.add(value);
        }
        values.forEach(value -> append(ranges, value));
        yield ranges;
      }
      case Is(Column _, var test) when test == Is.Test.NOT_NULL ->
          List.of(new ColumnStatistics.Range(Long.MIN_VALUE, Long.MAX_VALUE));
      default -> null;
    };
  }

  /** Null for NULL, and for values at or past the ends of a long, whose neighbours overflow. */
  private static @Nullable Long longOf(Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return null;
    }
    long low = Boxing.low(value);
    return Boxing.high(value) == low >> 63 && low != Long.MIN_VALUE && low != Long.MAX_VALUE
        ? low
        : null;
  }

  private static @Nullable List<ColumnStatistics.Range> comparisonRanges(
      Comparison.Operator operator, long value) {
    ColumnStatistics.Range below = new ColumnStatistics.Range(Long.MIN_VALUE, value - 1);
    ColumnStatistics.Range above = new ColumnStatistics.Range(value + 1, Long.MAX_VALUE);
    return switch (operator) {
      case EQUAL, NOT_DISTINCT -> List.of(new ColumnStatistics.Range(value, value));
      case NOT_EQUAL -> List.of(below, above);
      case LESS -> List.of(below);
      case GREATER -> List.of(above);
      case LESS_OR_EQUAL -> List.of(new ColumnStatistics.Range(Long.MIN_VALUE, value));
      case GREATER_OR_EQUAL -> List.of(new ColumnStatistics.Range(value, Long.MAX_VALUE));
      case DISTINCT -> null;
    };
  }

  /** Runs the condition once on each dictionary entry, and gives the codes that pass. */
  private @Nullable List<ColumnStatistics.Range> codeRanges(Expr condition, Column column) {
    StringPool dictionary = table.shape(scan.ordinalOf(column)).dictionary();
    if (dictionary == null
        || dictionary.size() > MOST_DICTIONARY_ENTRIES
        || !isNarrow(column)
        || ExprCost.canFail(condition)
        || !NullRejection.isStrict(condition, Set.of(column))) {
      return null;
    }
    long[] codes = new long[dictionary.size()];
    Arrays.setAll(codes, code -> code);
    Rows entries = new Rows(List.of(new Vector(codes, null, null, dictionary)), codes.length);
    Layout layout = new Layout(List.of(column), List.of(ColumnShape.of(column.type())));
    Selection passing =
        new ExprCompiler(layout, settings)
            .compileFilter(List.of(condition))
            .newSelector()
            .select(entries);
    List<ColumnStatistics.Range> ranges = new ArrayList<>();
    for (int i = 0; i < passing.count(); i++) {
      append(ranges, passing.rows()[i]);
    }
    return ranges;
  }

  /** Adds a value above all earlier ones, extending the last range if it can. */
  private static void append(List<ColumnStatistics.Range> ranges, long value) {
    boolean adjacent = !ranges.isEmpty() && ranges.getLast().max() == value - 1;
    ranges.add(new ColumnStatistics.Range(adjacent ? ranges.removeLast().min() : value, value));
  }
}
