package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.eval.SlotRange;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a scan's conditions into those that become {@link MaskTest}s and those left to the
 * evaluator. The evaluator gets them all unless the table is in memory.
 */
final class ScanConditions {
  /** Each range is a pass over the column; past this many, a lookup per row is cheaper. */
  private static final int MOST_RANGES = 4;

  private final Scan scan;
  private final TableSource table;
  private final OperatorContext context;
  private final Map<Integer, MaskTest.InRanges> rangesByOrdinal = new LinkedHashMap<>();
  private final List<MaskTest> columnComparisons = new ArrayList<>();
  private final Map<Integer, KeyRange> keyRanges = new LinkedHashMap<>();
  private final List<Expr> general = new ArrayList<>();

  ScanConditions(Scan scan, List<Expr> conditions, OperatorContext context) {
    this.scan = scan;
    this.table = TableSource.of(scan);
    this.context = context;
    for (Expr condition : conditions) {
      if (!context.settings().fastPaths() || !addMaskTest(condition) || !table.isInMemory()) {
        general.add(condition);
      }
      if (context.settings().fastPaths()
          && !table.isInMemory()
          && KeyRange.of(condition, scan) instanceof KeyRange range) {
        keyRanges.merge(range.ordinal(), range, KeyRange::and);
      }
    }
  }

  List<MaskTest> maskTests() {
    List<MaskTest> tests = new ArrayList<>(rangesByOrdinal.values());
    tests.addAll(columnComparisons);
    return tests;
  }

  List<KeyRange> keyRanges() {
    return List.copyOf(keyRanges.values());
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
    ColumnShape shape = table.shape(scan.ordinalOf(column));
    List<ColumnStatistics.Range> ranges =
        isInteger(column) ? valueRanges(condition, shape) : codeRanges(condition, column, shape);
    if (ranges == null || ranges.size() > MOST_RANGES) {
      return false;
    }
    int ordinal = scan.ordinalOf(column);
    MaskTest.InRanges own = new MaskTest.InRanges(ordinal, ranges);
    MaskTest.InRanges earlier = rangesByOrdinal.get(ordinal);
    MaskTest.InRanges both = earlier == null ? own : earlier.and(own);
    if (both.ranges().size() > MOST_RANGES) {
      return false;
    }
    rangesByOrdinal.put(ordinal, both);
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
    return table.shape(scan.ordinalOf(column)).range() != null;
  }

  /** The values for which the condition is TRUE, or null if it has no simple form. */
  private static @Nullable List<ColumnStatistics.Range> valueRanges(
      Expr condition, ColumnShape shape) {
    return switch (condition) {
      case Comparison(var operator, Column _, Literal literal) ->
          rangesOf(SlotRange.of(shape, operator, literal));
      case Comparison(var operator, Literal literal, Column _) ->
          rangesOf(SlotRange.of(shape, operator.flipped(), literal));
      case InList(Column _, var literals) -> {
        Set<Long> values = new TreeSet<>();
        for (Literal literal : literals) {
          SlotRange equal = SlotRange.of(shape, Comparison.Operator.EQUAL, literal);
          if (equal == null || equal.negated()) {
            yield null;
          }
          values.add(equal.min());
        }
        List<ColumnStatistics.Range> ranges = new ArrayList<>();
        values.forEach(value -> append(ranges, value));
        yield ranges;
      }
      case Is(Column _, var test) when test == Is.Test.NOT_NULL ->
          List.of(new ColumnStatistics.Range(Long.MIN_VALUE, Long.MAX_VALUE));
      default -> null;
    };
  }

  private static @Nullable List<ColumnStatistics.Range> rangesOf(@Nullable SlotRange slots) {
    if (slots == null) {
      return null;
    }
    if (!slots.negated()) {
      return List.of(new ColumnStatistics.Range(slots.min(), slots.max()));
    }
    List<ColumnStatistics.Range> around = new ArrayList<>();
    if (slots.min() > Long.MIN_VALUE) {
      around.add(new ColumnStatistics.Range(Long.MIN_VALUE, slots.min() - 1));
    }
    if (slots.max() < Long.MAX_VALUE) {
      around.add(new ColumnStatistics.Range(slots.max() + 1, Long.MAX_VALUE));
    }
    return around;
  }

  /**
   * The dictionary codes for which the condition is TRUE; null if there are no codes, or NULL
   * passes.
   */
  private @Nullable List<ColumnStatistics.Range> codeRanges(
      Expr condition, Column column, ColumnShape shape) {
    boolean[] passes =
        isNarrow(column)
            ? context.compiler(Layout.EMPTY.with(column, shape)).matchingCodes(condition)
            : null;
    if (passes == null || passes[passes.length - 1]) {
      return null;
    }
    List<ColumnStatistics.Range> ranges = new ArrayList<>();
    IntStream.range(0, passes.length)
        .filter(code -> passes[code])
        .forEach(code -> append(ranges, code));
    return ranges;
  }

  /** Adds a value above all earlier ones, extending the last range if it can. */
  private static void append(List<ColumnStatistics.Range> ranges, long value) {
    boolean adjacent = !ranges.isEmpty() && ranges.getLast().max() == value - 1;
    ranges.add(new ColumnStatistics.Range(adjacent ? ranges.removeLast().min() : value, value));
  }
}
