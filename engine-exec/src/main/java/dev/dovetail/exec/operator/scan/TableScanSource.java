package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SortKey;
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
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a table that pass its conditions and its join filters. It holds no state, and
 * keeps the table's order.
 *
 * <p>Each split meets the cheapest tests first, and each test sees only what the earlier ones left:
 *
 * <ol>
 *   <li>its zone maps, which may rule it out unread, as those of its pages may a morsel;
 *   <li>{@link MaskTest}s, on the stored bytes of a table in memory;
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
  private final boolean inMemory;
  private final Splits splits;
  private final AtomicInteger splitsDone = new AtomicInteger();
  private final List<MaskTest> maskTests;
  private final List<KeyRange> keyRanges;
  private final @Nullable CompiledFilter general;
  private final List<JoinFilter> joinFilters;
  private final List<CompiledProjection> joinKeys;

  /** By split and by morsel within it, the rows that a first scan selected; or else null. */
  private final long @Nullable [][][] selected;

  private long selectedRows = -1;
  private Predicate<IntFunction<ZoneMap>> isBeaten = _ -> false;
  private boolean backwards;

  public TableScanSource(
      Scan scan, List<Expr> conditions, List<JoinFilter> joinFilters, OperatorContext context) {
    this(scan, conditions, joinFilters, null, context);
  }

  private TableScanSource(
      Scan scan,
      List<Expr> conditions,
      List<JoinFilter> joinFilters,
      long @Nullable [][][] selected,
      OperatorContext context) {
    TableSource table = TableSource.of(scan);
    ScanConditions divided = new ScanConditions(scan, conditions, context);
    this.scan = scan;
    this.context = context;
    this.layout = layoutOf(scan);
    this.inMemory = table.isInMemory();
    this.splits = table.splits(context.morselSize());
    this.maskTests = divided.maskTests();
    this.keyRanges = divided.keyRanges();
    ExprCompiler compiler = context.compiler(layout);
    this.general = divided.general().isEmpty() ? null : compiler.compileFilter(divided.general());
    this.joinFilters = joinFilters;
    this.joinKeys =
        joinFilters.stream().map(filter -> compiler.compileProjection(filter.keys())).toList();
    this.selected = selected;
  }

  public static Layout layoutOf(Scan scan) {
    return new Layout(
        scan.output(), scan.ordinals().stream().map(TableSource.of(scan)::shape).toList());
  }

  public Layout layout() {
    return layout;
  }

  /**
   * Runs the first scan of a double scan: applies every test now, and keeps a bit for each row. The
   * source returned reads those rows without testing them again.
   */
  public TableScanSource selectRows() {
    long[][][] masks = new long[splits.count()][][];
    context
        .workers()
        .forEach(
            splits.count(),
            _ -> {
              Reader reader = new Reader();
              return split -> masks[split] = reader.select(split);
            },
            () -> false);
    return new TableScanSource(scan, List.of(), List.of(), masks, context);
  }

  /** How many rows {@link #selectRows} kept. */
  public long selectedRows() {
    if (selectedRows < 0) {
      selectedRows =
          Arrays.stream(Objects.requireNonNull(selected))
              .flatMap(Arrays::stream)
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

  /**
   * Before the scan runs: lets a top-N that takes its rows skip those that come too late in its
   * order. {@code test} is shown the zone map of its first key. If the last split comes earlier in
   * that order than the first, as when a log's latest rows are wanted, the scan runs backwards.
   */
  public void skipWhen(SortKey key, Predicate<ZoneMap> test) {
    if (scan.output().contains(key.column()) && splits.count() > 0) {
      int ordinal = scan.ordinalOf(key.column());
      isBeaten = zoneMaps -> test.test(zoneMaps.apply(ordinal));
      ZoneMap first = splits.zoneMap(0, ordinal);
      ZoneMap last = splits.zoneMap(splits.count() - 1, ordinal);
      backwards =
          !key.column().type().isText()
              && (key.descending() ? last.min() > first.max() : last.max() < first.min());
    }
  }

  @Override
  public boolean runsBackwards() {
    return backwards;
  }

  @Override
  public int morselCount() {
    return splits.count();
  }

  @Override
  public IntConsumer open(Driver driver, BatchConsumer out) {
    Reader reader = new Reader();
    return split -> reader.scan(split, survivors -> survivors.emit(out));
  }

  /** False if the zone maps show that no row passes the conditions, or that none is wanted. */
  private boolean mayPass(IntFunction<ZoneMap> zoneMaps) {
    boolean may = !isBeaten.test(zoneMaps);
    for (MaskTest test : maskTests) {
      may = may && test.mayPass(zoneMaps);
    }
    for (KeyRange range : keyRanges) {
      may = may && range.mayPass(zoneMaps);
    }
    return may;
  }

  private boolean rulesOut(JoinFilter joinFilter, IntFunction<ZoneMap> zoneMaps) {
    if (joinFilter.filter().keyCount() == 0) {
      return true;
    }
    if (joinFilter.keys().getFirst() instanceof Column key && !key.type().isText()) {
      ZoneMap zoneMap = zoneMaps.apply(scan.ordinalOf(key));
      return zoneMap.hasValues()
          && zoneMap.isBounded()
          && !joinFilter.filter().mayOverlap(zoneMap.min(), zoneMap.max());
    }
    return false;
  }

  /** One thread's scratch space. */
  private final class Reader {
    private final Survivors survivors =
        new Survivors(
            scan.ordinals(),
            context.batchSize(),
            context.settings().fastPaths(),
            context.scratch());
    private final @Nullable Selector selector = general == null ? null : general.newSelector();
    private final List<JoinFilterStep> steps = new ArrayList<>();

    Reader() {
      boolean mayRest = context.settings().joinFilters() == JoinFilters.AUTO;
      for (int i = 0; i < joinFilters.size(); i++) {
        steps.add(
            new JoinFilterStep(joinFilters.get(i), joinKeys.get(i).newProjector(), scan, mayRest));
      }
    }

    /** A mask for each morsel of the split, or none at all if it is skipped. */
    long[][] select(int split) {
      List<long[]> masks = new ArrayList<>();
      scan(split, passed -> masks.add(passed.copyAsMask(context.memory())));
      return masks.toArray(long[][]::new);
    }

    /** Shows {@code out} the passing rows of each morsel, until it returns false. */
    void scan(int split, Predicate<Survivors> out) {
      if ((selected == null || selected[split].length > 0) && !skip(split)) {
        read(
            split,
            () -> {
              filter();
              return out.test(survivors);
            });
      }
      if (splitsDone.incrementAndGet() % splits.count() == 0) {
        splits.release();
      }
    }

    /** Returns true, and counts the split as skipped, if its zone maps rule out all its rows. */
    private boolean skip(int split) {
      IntFunction<ZoneMap> zoneMaps = ordinal -> splits.zoneMap(split, ordinal);
      boolean skipped = !mayPass(zoneMaps);
      for (JoinFilter joinFilter : joinFilters) {
        if (!skipped && rulesOut(joinFilter, zoneMaps)) {
          skipped = true;
          DroppedNullKeys nullKeys = DroppedNullKeys.of(joinFilter, scan);
          if (nullKeys != null && nullKeys.mayOccur(zoneMaps)) {
            read(
                split,
                () -> {
                  nullKeys.countAmong(survivors);
                  return true;
                });
          }
        }
      }
      if (skipped && splits.startsChunk(split)) {
        context.counters().chunksSkipped.increment();
      }
      return skipped;
    }

    /**
     * Runs {@code action} with each morsel in {@code survivors}, less what a first scan dropped.
     */
    private void read(int split, BooleanSupplier action) {
      Iterator<long[]> masks = selected == null ? null : Arrays.asList(selected[split]).iterator();
      splits.read(
          split,
          morsel -> {
            context.checkCancelled();
            survivors.startWithAll(morsel);
            if (masks != null) {
              long[] kept = masks.next();
              survivors.retainByMask(mask -> System.arraycopy(kept, 0, mask, 0, kept.length));
            }
            return action.getAsBoolean();
          });
    }

    /** A filter that counts the NULL keys that it drops must see the rows. */
    private boolean isRuledOut(IntFunction<ZoneMap> zoneMaps) {
      return !mayPass(zoneMaps)
          || joinFilters.stream()
              .anyMatch(filter -> !filter.countsNullKeys() && rulesOut(filter, zoneMaps));
    }

    private void filter() {
      Morsel morsel = survivors.morsel();
      IntFunction<ZoneMap> zoneMaps = morsel.columns().zoneMaps();
      if (zoneMaps != null && context.settings().fastPaths() && isRuledOut(zoneMaps)) {
        survivors.retainByMask(mask -> Arrays.fill(mask, 0));
        return;
      }
      if (selected == null) {
        context.counters().rowsIn.add(morsel.count());
      }
      if (inMemory) {
        maskTests.forEach(test -> survivors.retainByMask(mask -> test.apply(morsel, mask)));
      }
      steps.sort((one, other) -> Double.compare(one.share(), other.share()));
      for (JoinFilterStep step : steps) {
        step.apply(survivors);
      }
      if (selector != null) {
        survivors.retain(selector);
      }
    }
  }
}
