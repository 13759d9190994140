package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.exec.eval.CompiledFilter;
import dev.dovetail.exec.eval.CompiledProjection;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.joinfilter.JoinFilter;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.ColumnChunk;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.vector.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a table that pass its conditions and its join filters. It holds no state, and
 * keeps the table's order.
 *
 * <p>Each morsel meets the cheapest tests first, and each test sees only what the earlier ones
 * left:
 *
 * <ol>
 *   <li>the chunk's minimum and maximum, which may rule it out unread;
 *   <li>{@link MaskTest}s, on the stored bytes;
 *   <li>join filters, the most selective first;
 *   <li>all other conditions.
 * </ol>
 *
 * The survivors leave as row numbers. A column is decoded only when an operator asks for it.
 */
public final class TableScanSource implements Source {
  private final Scan scan;
  private final OperatorContext context;
  private final Layout layout;
  private final List<Morsel> morsels;
  private final List<MaskTest> maskTests;
  private final @Nullable CompiledFilter general;
  private final List<JoinFilter> joinFilters;
  private final List<CompiledProjection> joinKeys;

  /** By morsel, the rows that a first scan selected; or else null. */
  private final long @Nullable [][] selected;

  private long selectedRows = -1;

  public TableScanSource(
      Scan scan, List<Expr> conditions, List<JoinFilter> joinFilters, OperatorContext context) {
    this(scan, conditions, joinFilters, null, context);
  }

  private TableScanSource(
      Scan scan,
      List<Expr> conditions,
      List<JoinFilter> joinFilters,
      long @Nullable [][] selected,
      OperatorContext context) {
    StoredTable table = (StoredTable) scan.table();
    ScanConditions split = new ScanConditions(scan, table, conditions, context.settings());
    this.scan = scan;
    this.context = context;
    this.layout = layoutOf(scan);
    this.morsels = Morsel.split(table, context.morselSize());
    this.maskTests = split.maskTests();
    ExprCompiler compiler = new ExprCompiler(layout, context.settings());
    this.general = split.general().isEmpty() ? null : compiler.compileFilter(split.general());
    this.joinFilters = joinFilters;
    this.joinKeys =
        joinFilters.stream().map(filter -> compiler.compileProjection(filter.keys())).toList();
    this.selected = selected;
  }

  public static Layout layoutOf(Scan scan) {
    return new Layout(
        scan.output(), scan.ordinals().stream().map(((StoredTable) scan.table())::shape).toList());
  }

  public Layout layout() {
    return layout;
  }

  /**
   * Runs the first scan of a double scan: applies every test now, and keeps a bit for each row. The
   * source returned reads those rows without testing them again.
   */
  public TableScanSource selectRows() {
    long[][] masks = new long[morsels.size()][];
    context
        .workers()
        .forEach(
            morsels.size(),
            _ -> {
              Reader reader = new Reader();
              return morsel ->
                  masks[morsel] =
                      reader.filter(morsel)
                          ? reader.survivors.copyAsMask(context.memory())
                          : new long[0];
            },
            () -> false);
    return new TableScanSource(scan, List.of(), List.of(), masks, context);
  }

  /** How many rows {@link #selectRows} kept. */
  public long selectedRows() {
    if (selectedRows < 0) {
      selectedRows =
          Arrays.stream(Objects.requireNonNull(selected))
              .flatMapToLong(Arrays::stream)
              .map(Long::bitCount)
              .sum();
    }
    return selectedRows;
  }

  /** The rows that {@link #selectRows} kept, under further filters. */
  public TableScanSource withJoinFilters(List<JoinFilter> further) {
    return new TableScanSource(scan, List.of(), further, Objects.requireNonNull(selected), context);
  }

  @Override
  public int morselCount() {
    return morsels.size();
  }

  @Override
  public IntConsumer open(Driver driver, BatchConsumer out) {
    Reader reader = new Reader();
    return morsel -> {
      if (reader.filter(morsel)) {
        reader.survivors.emit(out);
      }
    };
  }

  private boolean mayHaveRows(Morsel morsel, long @Nullable [] selectedRows) {
    Chunk chunk = morsel.chunk();
    for (MaskTest test : maskTests) {
      if (!test.mayPass(chunk)) {
        return false;
      }
    }
    for (JoinFilter joinFilter : joinFilters) {
      if (rulesOut(joinFilter, chunk)) {
        if (joinFilter.countsNullKeys()) {
          new DroppedNullKeys(scan, joinFilter.profile()).countSkipped(morsel, selectedRows);
        }
        return false;
      }
    }
    return true;
  }

  private boolean rulesOut(JoinFilter joinFilter, Chunk chunk) {
    if (joinFilter.filter().keyCount() == 0) {
      return true;
    }
    if (joinFilter.keys().getFirst() instanceof Column key && !key.type().isText()) {
      ColumnChunk column = chunk.column(scan.ordinalOf(key));
      return column.width() > 0 && !joinFilter.filter().mayOverlap(column.min(), column.max());
    }
    return false;
  }

  /** One thread's scratch space. */
  private final class Reader {
    private final Survivors survivors = new Survivors(scan.ordinals(), context.batchSize());
    private final @Nullable Selector selector = general == null ? null : general.newSelector();
    private final List<JoinFilterStep> steps = new ArrayList<>();

    Reader() {
      boolean mayRest = context.settings().joinFilters() == JoinFilters.AUTO;
      for (int i = 0; i < joinFilters.size(); i++) {
        steps.add(
            new JoinFilterStep(joinFilters.get(i), joinKeys.get(i).newProjector(), scan, mayRest));
      }
    }

    /** Leaves the morsel's passing rows in {@code survivors}; false if it was skipped whole. */
    boolean filter(int number) {
      Morsel morsel = morsels.get(number);
      if (selected != null && selected[number].length == 0) {
        return false;
      }
      if (!mayHaveRows(morsel, selected == null ? null : selected[number])) {
        context.counters().chunksSkipped.add(morsel.from() == 0 ? 1 : 0);
        return false;
      }
      survivors.startWithAll(morsel);
      if (selected != null) {
        survivors.retainByMask(
            mask -> System.arraycopy(selected[number], 0, mask, 0, selected[number].length));
      } else {
        context.counters().rowsIn.add(morsel.count());
        maskTests.forEach(test -> survivors.retainByMask(mask -> test.apply(morsel, mask)));
      }
      steps.sort(Comparator.comparingDouble(JoinFilterStep::share));
      for (JoinFilterStep step : steps) {
        step.apply(survivors);
      }
      if (selector != null) {
        survivors.retain(selector);
      }
      return true;
    }
  }
}
