package dev.dovetail.exec.accumulate;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides what state a list of aggregate calls needs, and which calls share it. SUM, AVG and COUNT
 * are slots of one {@link SumTable}; each other family has an {@link Accumulator} per argument.
 * Immutable, and shared by threads, each of which makes its own {@link #newStates states}.
 *
 * <p>A group that saw only NULLs, or only rows that fail a FILTER, knows it. A group that saw no
 * row at all is recognised only when its whole {@link AggregateStates} saw none, merges included.
 * That covers an aggregation without keys, and spares the others a counter per group.
 */
public final class Aggregates {
  /** Where the result of a call comes from. */
  sealed interface Output {}

  /** The slots of a sum and of the number of its terms; -1 for one that is not needed. */
  record FromSums(int sumSlot, int countSlot) implements Output {}

  record FromAccumulator(int index) implements Output {}

  private enum Family {
    MINIMUM,
    MAXIMUM,
    ANY_VALUE,
    VARIANCE,
    MEDIAN,
    STRING_AGG
  }

  /** Calls with equal states share an accumulator. */
  private record State(
      Family family, Argument argument, List<Expr> arguments, List<SortKey> order) {}

  private final Layout input;
  private final List<AggregateCall> calls;
  private final long maxRows;
  private final OperatorContext context;
  private final List<SumTable.Slot> slots = new ArrayList<>();
  private final List<State> states = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();

  /**
   * Plans calls whose arguments and filters are literals or columns of {@code input}. DISTINCT is
   * the caller's business.
   *
   * @param maxRows a true upper bound on the rows that all threads will add, or {@link
   *     Long#MAX_VALUE}
   */
  public Aggregates(
      Layout input, List<AggregateCall> calls, long maxRows, OperatorContext context) {
    this.input = input;
    this.calls = List.copyOf(calls);
    this.maxRows = Math.max(1, maxRows);
    this.context = context;
    for (AggregateCall call : calls) {
      outputs.add(plan(call));
    }
  }

  /** The shape of each call's result. Groups may be empty when there are no keys. */
  public List<ColumnShape> resultShapes(boolean groupsMayBeEmpty) {
    return calls.stream()
        .map(call ->
            resultShape(call.function(), Argument.of(call).shape(input), maxRows, groupsMayBeEmpty))
        .toList();
  }

  /** The shape of a function's result over groups of at most {@code maxRows} rows. */
  public static ColumnShape resultShape(
      AggregateFunction function, ColumnShape argument, long maxRows, boolean groupsMayBeEmpty) {
    SqlType type = function.resultType(argument.type());
    boolean mayBeEmpty = groupsMayBeEmpty || argument.nullable();
    return switch (function) {
      case COUNT_ROWS, COUNT ->
          new ColumnShape(type, false, new ColumnStatistics.Range(0, maxRows), null);
      case SUM -> {
        ColumnStatistics.Range terms = argument.range();
        if (terms == null || !type.isExact() || safeRows(argument) < maxRows) {
          yield ColumnShape.of(type).withNullable(mayBeEmpty);
        }
        long min = Math.min(terms.min(), terms.min() * maxRows);
        long max = Math.max(terms.max(), terms.max() * maxRows);
        yield new ColumnShape(type, mayBeEmpty, new ColumnStatistics.Range(min, max), null);
      }
      case MIN, MAX, ANY_VALUE -> argument.withNullable(mayBeEmpty);
      case VAR_SAMP, STDDEV_SAMP -> ColumnShape.of(type);
      case AVG, BOOL_AND, BOOL_OR, VAR_POP, STDDEV_POP, MEDIAN, STRING_AGG ->
          ColumnShape.of(type).withNullable(mayBeEmpty);
    };
  }

  /** Empty states for one thread, which grow in the given account. */
  public AggregateStates newStates(MemoryAccount memory) {
    List<Accumulator> accumulators = new ArrayList<>();
    AnyValue opener = null;
    for (State state : states) {
      Argument argument = state.argument();
      ColumnShape shape = argument.shape(input);
      ArgumentReader reader = new ArgumentReader(argument, input);
      accumulators.add(
          switch (state.family()) {
            case MINIMUM, MAXIMUM ->
                newExtreme(reader, shape, state.family() == Family.MAXIMUM, memory);
            case ANY_VALUE -> {
              AnyValue any =
                  new AnyValue(argument, input, shape.nullable() ? null : opener, memory);
              opener = opener == null && !shape.nullable() ? any : opener;
              yield any;
            }
            case VARIANCE -> new Variance(reader, memory);
            case MEDIAN -> new Median(reader, memory, context);
            case STRING_AGG ->
                new StringAggregation(
                    reader, state.arguments().get(1), state.order(), input, memory, context);
          });
    }
    return new AggregateStates(
        calls,
        outputs,
        input,
        new SumTable(slots, input, context.settings().fastPaths(), memory),
        accumulators);
  }

  private Accumulator newExtreme(
      ArgumentReader reader, ColumnShape shape, boolean maximum, MemoryAccount memory) {
    boolean fitsLong =
        shape.type().isFloating() || (shape.range() != null && !shape.type().isText());
    return fitsLong && context.settings().fastPaths()
        ? new LongExtreme(reader, shape, maximum, memory)
        : new ComparedExtreme(reader, shape, maximum, memory);
  }

  private Output plan(AggregateCall call) {
    Argument argument = Argument.of(call);
    return switch (call.function()) {
      case COUNT_ROWS, COUNT -> new FromSums(-1, countSlot(argument));
      case SUM ->
          new FromSums(
              sumSlot(argument), argument.shape(input).nullable() ? countSlot(argument) : -1);
      case AVG -> new FromSums(sumSlot(argument), countSlot(argument));
      case MIN, BOOL_AND -> accumulator(Family.MINIMUM, call);
      case MAX, BOOL_OR -> accumulator(Family.MAXIMUM, call);
      case ANY_VALUE -> accumulator(Family.ANY_VALUE, call);
      case VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP -> accumulator(Family.VARIANCE, call);
      case MEDIAN -> accumulator(Family.MEDIAN, call);
      case STRING_AGG -> accumulator(Family.STRING_AGG, call);
    };
  }

  private Output accumulator(Family family, AggregateCall call) {
    return new FromAccumulator(
        intern(states, new State(family, Argument.of(call), call.arguments(), call.order())));
  }

  private int countSlot(Argument argument) {
    return intern(
        slots, new SumTable.Slot(SumTable.Kind.COUNT, argument.presence(input), Long.MAX_VALUE));
  }

  private int sumSlot(Argument argument) {
    ColumnShape shape = argument.shape(input);
    if (!shape.type().isExact()) {
      return intern(slots, new SumTable.Slot(SumTable.Kind.FLOATING, argument, 0));
    }
    long safeRows = safeRows(shape);
    long unchecked =
        !context.settings().fastPaths() ? 0 : safeRows >= maxRows ? Long.MAX_VALUE : safeRows;
    return intern(slots, new SumTable.Slot(SumTable.Kind.EXACT, argument, unchecked));
  }

  /** How many values of this shape can be added up before a long could overflow. */
  private static long safeRows(ColumnShape shape) {
    ColumnStatistics.Range range = shape.range();
    if (range == null || range.min() == Long.MIN_VALUE) {
      return 0;
    }
    return Long.MAX_VALUE / Math.max(1, Math.max(Math.abs(range.min()), Math.abs(range.max())));
  }

  private static <T> int intern(List<T> known, T item) {
    if (!known.contains(item)) {
      known.add(item);
    }
    return known.indexOf(item);
  }
}
