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
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Decides what state a list of aggregate calls needs, and which calls share it. Counts and exact
 * sums are slots of one {@link SumTable}; any other function keeps its state in an {@link
 * Accumulator}. Immutable, and shared by threads, each of which makes its own {@link #newStates
 * states}.
 *
 * <p>A group that saw only NULLs, or only rows that fail a FILTER, knows it. A group that saw no
 * row at all is recognised only when its whole {@link AggregateStates} saw none, merges included.
 * That covers an aggregation without keys, and spares the others a counter per group.
 */
public final class Aggregates {
  /** Reads a call's result from one thread's states. */
  interface Output {
    void write(AggregateStates states, int[] groups, int count, Vector out);
  }

  /** Asks for the state that a call of one function needs. */
  interface Planner {
    Output plan(Aggregates aggregates, AggregateCall call);
  }

  /** Calls with equal keys share an accumulator. */
  private record StateKey(
      Accumulator.Factory<?> factory, List<Expr> arguments, Expr filter, List<SortKey> order) {
    static StateKey of(AggregateCall call, Accumulator.Factory<?> factory) {
      return new StateKey(factory, call.arguments(), call.filter(), call.order());
    }
  }

  private final Layout input;
  private final List<AggregateCall> calls;
  private final long maxRows;
  private final OperatorContext context;
  private final List<SumTable.Slot> slots = new ArrayList<>();
  private final List<StateKey> stateKeys = new ArrayList<>();

  /** For each of the keys, the first call that asked for it. */
  private final List<AggregateCall> stateCalls = new ArrayList<>();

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
      outputs.add(AggregateRegistry.plannerOf(call.function()).plan(this, call));
    }
  }

  /** The shape of each call's result. Groups may be empty when there are no keys. */
  public List<ColumnShape> resultShapes(boolean groupsMayBeEmpty) {
    return calls.stream().map(call -> resultShape(call, input, maxRows, groupsMayBeEmpty)).toList();
  }

  /** The shape of a call's result over groups of at most {@code maxRows} rows. */
  public static ColumnShape resultShape(
      AggregateCall call, Layout input, long maxRows, boolean groupsMayBeEmpty) {
    AggregateFunction function = call.function();
    SqlType type = call.column().type();
    if (function.isCount()) {
      return new ColumnShape(type, false, new ColumnStatistics.Range(0, maxRows), null);
    }
    ColumnShape argument = Argument.of(call, 0).shape(input);
    boolean mayBeNull = groupsMayBeEmpty || argument.nullable() || call.arguments().size() > 1;
    if (function.has(AggregateFunction.Property.PICKS)) {
      return argument.withNullable(mayBeNull);
    }
    if (!function.has(AggregateFunction.Property.ADDS)) {
      return ColumnShape.of(type);
    }
    ColumnStatistics.Range terms = argument.range();
    if (terms == null || !type.isExact() || safeRows(argument) < maxRows) {
      return ColumnShape.of(type).withNullable(mayBeNull);
    }
    long min = Math.min(terms.min(), terms.min() * maxRows);
    long max = Math.max(terms.max(), terms.max() * maxRows);
    return new ColumnShape(type, mayBeNull, new ColumnStatistics.Range(min, max), null);
  }

  /** Empty states for one thread, which grow in the given account. */
  public AggregateStates newStates(MemoryAccount memory) {
    return newStates(memory, memory);
  }

  /** States whose {@code memory} may be closed once they have been merged into others. */
  public AggregateStates newStates(MemoryAccount memory, MemoryAccount sharedMemory) {
    AtomicBoolean frozen = new AtomicBoolean();
    List<Accumulator> accumulators = new ArrayList<>();
    for (int i = 0; i < stateKeys.size(); i++) {
      Accumulator.Setup setup =
          new Accumulator.Setup(
              stateCalls.get(i),
              input,
              context,
              memory,
              sharedMemory,
              frozen,
              List.copyOf(accumulators));
      accumulators.add(stateKeys.get(i).factory().create(setup));
    }
    return new AggregateStates(
        calls,
        outputs,
        input,
        new SumTable(slots, input, fastPaths(), memory),
        accumulators,
        frozen);
  }

  boolean fastPaths() {
    return context.settings().fastPaths();
  }

  /** The shape of the call's first argument, in which a row that fails the FILTER is a NULL. */
  ColumnShape argumentShape(AggregateCall call) {
    return Argument.of(call, 0).shape(input);
  }

  /** Whether an earlier call has an accumulator of this kind that the call could share. */
  boolean hasAccumulator(AggregateCall call, Accumulator.Factory<?> factory) {
    return stateKeys.contains(StateKey.of(call, factory));
  }

  /** Gives the call an accumulator, unless an earlier call has the same. */
  @SuppressWarnings("unchecked") // The accumulator at that index was made by this factory.
  <A extends Accumulator> Output accumulate(
      AggregateCall call, Accumulator.Factory<A> factory, Accumulator.Finisher<A> finisher) {
    int index = intern(stateKeys, StateKey.of(call, factory));
    if (index == stateCalls.size()) {
      stateCalls.add(call);
    }
    return (states, groups, count, out) ->
        finisher.write((A) states.accumulator(index), groups, count, out);
  }

  /** The slot of the {@link SumTable} that counts the rows which the call does not skip. */
  int countSlot(AggregateCall call) {
    return intern(
        slots,
        new SumTable.Slot(
            SumTable.Kind.COUNT, Argument.of(call, 0).presence(input), Long.MAX_VALUE));
  }

  /** The slot of the {@link SumTable} that adds up the call's argument, an exact number. */
  int sumSlot(AggregateCall call) {
    long safeRows = safeRows(argumentShape(call));
    long unchecked = !fastPaths() ? 0 : safeRows >= maxRows ? Long.MAX_VALUE : safeRows;
    return intern(slots, new SumTable.Slot(SumTable.Kind.EXACT, Argument.of(call, 0), unchecked));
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
