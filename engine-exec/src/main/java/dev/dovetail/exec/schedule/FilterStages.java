package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.joinfilter.BitmapFilter;
import dev.dovetail.exec.joinfilter.BloomFilter;
import dev.dovetail.exec.joinfilter.FilterPolicy;
import dev.dovetail.exec.joinfilter.FilterRoutes;
import dev.dovetail.exec.joinfilter.JoinFilter;
import dev.dovetail.exec.joinfilter.KeyFilter;
import dev.dovetail.exec.joinfilter.KeySource;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.operator.project.ProjectOperator;
import dev.dovetail.exec.operator.scan.TableScanSource;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Makes join filters of finished sources' keys, each once, and those of one scan side by side. */
final class FilterStages {
  private record FilterName(int nodeId, boolean firstScan, List<Expr> keys, long capacity) {}

  private final JoinStages joins;
  private final Function<PhysicalNode.TableScan, Stage<TableScanSource>> firstScans;
  private final RunContext run;
  private final Map<FilterName, Stage<KeyFilter>> filters = new HashMap<>();

  FilterStages(
      JoinStages joins,
      Function<PhysicalNode.TableScan, Stage<TableScanSource>> firstScans,
      RunContext run) {
    this.joins = joins;
    this.firstScans = firstScans;
    this.run = run;
  }

  Stage<List<JoinFilter>> make(List<FilterPolicy.Choice> choices, PhysicalNode.TableScan target) {
    boolean doubleScan = run.settings().joinFilters() == JoinFilters.DOUBLE_SCAN;
    List<Stage<KeyFilter>> stages = new ArrayList<>();
    for (FilterPolicy.Choice choice : choices) {
      stages.add(doubleScan ? fromBothSides(choice.key(), target) : fromKeys(choice.key(), target));
    }
    return Stage.after(
        stages,
        () -> {
          List<JoinFilter> made = new ArrayList<>();
          for (FilterPolicy.Choice choice : choices) {
            boolean built = choice.key().getFirst().source().builtFor() != null;
            String mechanism = doubleScan ? "double-scan " : built ? "runtime " : "first-scan ";
            made.add(describe(stages.get(made.size()).result(), mechanism, choice, target));
          }
          return Stage.done(made);
        });
  }

  private TableScanSource selectionOf(PhysicalNode scan) {
    return firstScans.apply((PhysicalNode.TableScan) scan).result();
  }

  /** A filter of one source's keys. */
  private Stage<KeyFilter> fromKeys(List<FilterRoutes.Route> key, PhysicalNode.TableScan target) {
    KeySource source = key.getFirst().source();
    List<Expr> keys = key.stream().map(FilterRoutes.Route::sourceKey).toList();
    PhysicalNode.HashJoin join = source.builtFor();
    long freeBits = freeBits(target, key.getFirst().targetKey());
    return filters.computeIfAbsent(
        new FilterName(source.node().id(), join == null, keys, 0),
        _ ->
            join == null
                ? ofFirstScan(source.node(), keys, freeBits)
                : ofBuildSide(join, keys, freeBits));
  }

  /**
   * Clearing a few bits for each row of the target is nothing beside hashing that row. But a large
   * bitmap misses the cache, unless the target reads it in order.
   */
  private static long freeBits(PhysicalNode.TableScan target, Expr key) {
    long bits = 16 * target.scan().table().rowCount();
    return key instanceof Column column && target.scan().statisticsOf(column).sorted()
        ? bits
        : Math.min(bits, KeyBitmap.CACHED_BITS);
  }

  private Stage<KeyFilter> ofFirstScan(PhysicalNode scan, List<Expr> keys, long freeBits) {
    return withSelectedKeys(
        scan, keys, rows -> KeyFilter.of(rows, typesOf(keys), freeBits, run.contextOf(scan)));
  }

  private Stage<KeyFilter> ofBuildSide(PhysicalNode.HashJoin join, List<Expr> keys, long freeBits) {
    JoinStages.Built built = joins.build(join).result();
    KeyBitmap ready =
        keys.size() == 1 && keys.getFirst() instanceof Column column
            ? built.table().bitmapOf(column)
            : null;
    return ready == null
        ? run.charged(join, () -> ofRows(built, keys, freeBits, run.contextOf(join)))
        : Stage.done(new BitmapFilter(ready));
  }

  private KeyFilter ofRows(
      JoinStages.Built built, List<Expr> keys, long freeBits, OperatorContext context) {
    Batch values =
        context
            .compiler(built.layout())
            .compileProjection(keys)
            .newProjector()
            .project(built.table().rows());
    Rows rows =
        new Rows(
            IntStream.range(0, keys.size()).mapToObj(values::column).toList(), values.rowCount());
    return KeyFilter.of(rows, typesOf(keys), freeBits, context);
  }

  /**
   * The double scan's filter: the AND of two equally sized Bloom filters, one of each table's keys.
   */
  private Stage<KeyFilter> fromBothSides(
      List<FilterRoutes.Route> key, PhysicalNode.TableScan target) {
    PhysicalNode.TableScan source = (PhysicalNode.TableScan) key.getFirst().source().node();
    List<Expr> sourceKeys = key.stream().map(FilterRoutes.Route::sourceKey).toList();
    List<Expr> targetKeys = key.stream().map(FilterRoutes.Route::targetKey).toList();
    long capacity =
        Math.max(selectedKeysAtMost(source, sourceKeys), selectedKeysAtMost(target, targetKeys));
    return Stage.all(
            List.of(bloom(source, sourceKeys, capacity), bloom(target, targetKeys, capacity)))
        .then(both ->
            run.charged(
                target,
                () ->
                    ((BloomFilter) both.getFirst())
                        .and((BloomFilter) both.getLast(), run.contextOf(target).memory())));
  }

  private long selectedKeysAtMost(PhysicalNode.TableScan scan, List<Expr> keys) {
    return (long) Math.min(selectionOf(scan).selectedRows(), FilterPolicy.distinctKeys(scan, keys));
  }

  private Stage<KeyFilter> bloom(PhysicalNode scan, List<Expr> keys, long capacity) {
    return filters.computeIfAbsent(
        new FilterName(scan.id(), true, keys, capacity),
        _ ->
            withSelectedKeys(
                scan,
                keys,
                rows -> BloomFilter.of(rows, typesOf(keys), capacity, run.contextOf(scan))));
  }

  /**
   * Reads the keys of the rows that a first scan selected, and holds them just while {@code use}
   * runs.
   */
  private Stage<KeyFilter> withSelectedKeys(
      PhysicalNode scan, List<Expr> keys, Function<Rows, KeyFilter> use) {
    TableScanSource selection = selectionOf(scan);
    Operator project =
        new ProjectOperator(
            run.contextOf(scan).compiler(selection.layout()).compileProjection(keys));
    return run.charged(
        scan,
        () -> {
          try (MemoryAccount memory = run.contextOf(scan).memory().temporary()) {
            RowCollector collector =
                new RowCollector(
                    typesOf(keys),
                    new OperatorContext(run.settings(), run.workers(), memory, new Counters()));
            run.workers()
                .forEach(
                    selection.morselCount(),
                    slot -> {
                      Driver driver = new Driver(slot, false);
                      IntConsumer reader =
                          selection.open(driver, project.open(driver, collector.open(driver)));
                      // Keys that stay in the table's order often ascend, and then need no
                      // partitioning.
                      return morsel -> driver.run(reader, morsel, morsel);
                    },
                    () -> false);
            collector.finish();
            return use.apply(collector.rows());
          }
        });
  }

  private JoinFilter describe(
      KeyFilter filter,
      String mechanism,
      FilterPolicy.Choice choice,
      PhysicalNode.TableScan target) {
    List<FilterRoutes.Route> key = choice.key();
    List<Expr> targetKeys = key.stream().map(FilterRoutes.Route::targetKey).toList();
    FilterProfile profile =
        new FilterProfile(
            key.getFirst().source().node().id(),
            key.stream().map(FilterRoutes.Route::sourceKey).toList(),
            targetKeys,
            mechanism + filter.kind(),
            filter.byteSize(),
            new LongAdder(),
            new LongAdder(),
            new LongAdder(),
            new LongAdder());
    run.profile().of(target).filters().add(profile);
    return new JoinFilter(filter, targetKeys, choice.expectedShare(), profile, run.timed());
  }

  private static List<SqlType> typesOf(List<Expr> keys) {
    return keys.stream().map(Expr::type).toList();
  }
}
