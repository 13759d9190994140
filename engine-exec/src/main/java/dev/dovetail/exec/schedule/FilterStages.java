package dev.dovetail.exec.schedule;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.joinfilter.BitmapFilter;
import dev.dovetail.exec.joinfilter.BloomFilter;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs first scans, and makes join filters of finished sources' keys. Each filter is made once. */
final class FilterStages {
  private record FilterName(int nodeId, boolean firstScan, List<Expr> keys, long capacity) {}

  private final JoinStages joins;
  private final RunContext run;
  private final Map<Integer, TableScanSource> firstScans = new HashMap<>();
  private final Map<FilterName, KeyFilter> filters = new HashMap<>();

  FilterStages(JoinStages joins, RunContext run) {
    this.joins = joins;
    this.run = run;
  }

  /**
   * Selects the rows that pass the scan's conditions and these filters, unless that has been done.
   */
  void firstScan(PhysicalNode.TableScan scan, List<JoinFilter> joinFilters) {
    if (!isFirstScanned(scan)) {
      OperatorContext context = run.contextOf(scan);
      firstScans.put(
          scan.id(),
          run.charge(
              scan.id(),
              context.counters(),
              new TableScanSource(scan.scan(), scan.conditions(), joinFilters, context)
                  ::selectRows));
    }
  }

  boolean isFirstScanned(PhysicalNode scan) {
    return firstScans.containsKey(scan.id());
  }

  TableScanSource secondScan(PhysicalNode scan, List<JoinFilter> joinFilters) {
    return selectionOf(scan).withJoinFilters(joinFilters);
  }

  private TableScanSource selectionOf(PhysicalNode scan) {
    return Objects.requireNonNull(firstScans.get(scan.id()));
  }

  boolean isFinished(KeySource source) {
    PhysicalNode.HashJoin join = source.builtFor();
    return join == null ? isFirstScanned(source.node()) : joins.isBuilt(join);
  }

  /** The rows of a finished source. */
  long rowsOf(KeySource source) {
    PhysicalNode.HashJoin join = source.builtFor();
    return join == null
        ? selectionOf(source.node()).selectedRows()
        : joins.build(join).table().rows().rowCount();
  }

  /** A filter of one source's keys. Several routes make a composite key. */
  JoinFilter fromKeys(
      List<FilterRoutes.Route> key, PhysicalNode.TableScan target, double expectedShare) {
    KeySource source = key.getFirst().source();
    List<Expr> keys = key.stream().map(FilterRoutes.Route::sourceKey).toList();
    PhysicalNode.HashJoin join = source.builtFor();
    PhysicalNode owner = join == null ? source.node() : join;
    long freeBits = freeBits(target, key.getFirst().targetKey());
    KeyFilter filter =
        filters.computeIfAbsent(
            new FilterName(source.node().id(), join == null, keys, 0),
            _ ->
                run.charge(
                    owner.id(),
                    run.contextOf(owner).counters(),
                    () ->
                        join == null
                            ? ofFirstScan(source.node(), keys, freeBits)
                            : ofBuildSide(join, keys, freeBits)));
    return describe(filter, join == null ? "first-scan " : "runtime ", key, target, expectedShare);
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

  private KeyFilter ofFirstScan(PhysicalNode scan, List<Expr> keys, long freeBits) {
    return withSelectedKeys(
        scan, keys, rows -> KeyFilter.of(rows, typesOf(keys), freeBits, run.contextOf(scan)));
  }

  private KeyFilter ofBuildSide(PhysicalNode.HashJoin join, List<Expr> keys, long freeBits) {
    JoinStages.Built built = joins.build(join);
    KeyBitmap ready =
        keys.size() == 1 && keys.getFirst() instanceof Column column
            ? built.table().bitmapOf(column)
            : null;
    if (ready != null) {
      return new BitmapFilter(ready);
    }
    Batch values =
        run.compiler(built.layout())
            .compileProjection(keys)
            .newProjector()
            .project(built.table().rows());
    Rows rows =
        new Rows(
            IntStream.range(0, keys.size()).mapToObj(values::column).toList(), values.rowCount());
    return KeyFilter.of(rows, typesOf(keys), freeBits, run.contextOf(join));
  }

  /**
   * The double scan's filter: the AND of two equally sized Bloom filters, one of each table's keys.
   */
  JoinFilter fromBothSides(
      List<FilterRoutes.Route> key, PhysicalNode.TableScan target, double expectedShare) {
    PhysicalNode.TableScan source = (PhysicalNode.TableScan) key.getFirst().source().node();
    List<Expr> sourceKeys = key.stream().map(FilterRoutes.Route::sourceKey).toList();
    List<Expr> targetKeys = key.stream().map(FilterRoutes.Route::targetKey).toList();
    long capacity =
        Math.max(selectedKeysAtMost(source, sourceKeys), selectedKeysAtMost(target, targetKeys));
    KeyFilter both =
        bloom(source, sourceKeys, capacity)
            .and(bloom(target, targetKeys, capacity), run.contextOf(target).memory());
    return describe(both, "double-scan ", key, target, expectedShare);
  }

  private long selectedKeysAtMost(PhysicalNode.TableScan scan, List<Expr> keys) {
    return (long) Math.min(selectionOf(scan).selectedRows(), distinctKeys(scan, keys));
  }

  private BloomFilter bloom(PhysicalNode scan, List<Expr> keys, long capacity) {
    OperatorContext context = run.contextOf(scan);
    return (BloomFilter)
        filters.computeIfAbsent(
            new FilterName(scan.id(), true, keys, capacity),
            _ ->
                run.charge(
                    scan.id(),
                    context.counters(),
                    () ->
                        withSelectedKeys(
                            scan,
                            keys,
                            rows -> BloomFilter.of(rows, typesOf(keys), capacity, context))));
  }

  /**
   * Reads the keys of the rows that a first scan selected, and holds them just while {@code use}
   * runs.
   */
  private KeyFilter withSelectedKeys(
      PhysicalNode scan, List<Expr> keys, Function<Rows, KeyFilter> use) {
    TableScanSource selection = selectionOf(scan);
    Operator project =
        new ProjectOperator(run.compiler(selection.layout()).compileProjection(keys));
    try (MemoryAccount memory = run.contextOf(scan).memory().temporary()) {
      RowCollector collector =
          new RowCollector(
              typesOf(keys),
              new OperatorContext(run.settings(), run.workers(), memory, new Counters()));
      run.workers()
          .forEach(
              selection.morselCount(),
              _ -> {
                Driver driver = new Driver();
                return selection.open(driver, project.open(driver, collector.open(driver)));
              },
              () -> false);
      collector.finish();
      return use.apply(collector.rows());
    }
  }

  private JoinFilter describe(
      KeyFilter filter,
      String mechanism,
      List<FilterRoutes.Route> key,
      PhysicalNode.TableScan target,
      double expectedShare) {
    List<Expr> targetKeys = key.stream().map(FilterRoutes.Route::targetKey).toList();
    FilterProfile profile =
        new FilterProfile(
            key.getFirst().source().node().id(),
            key.stream().map(route -> route.sourceKey().toSql()).collect(Collectors.joining(", ")),
            targetKeys.stream().map(Expr::toSql).collect(Collectors.joining(", ")),
            key.stream().flatMap(route -> route.sourceKey().columns().stream()).distinct().toList(),
            targetKeys.stream().flatMap(each -> each.columns().stream()).distinct().toList(),
            mechanism + filter.kind(),
            filter.byteSize(),
            new LongAdder(),
            new LongAdder(),
            new LongAdder());
    run.profile().of(target).filters().add(profile);
    return new JoinFilter(filter, targetKeys, expectedShare, profile, run.timed());
  }

  /** The distinct values that these keys have in the scan's whole table; at least 1. */
  static double distinctKeys(PhysicalNode.TableScan scan, List<Expr> keys) {
    List<Integer> ordinals =
        keys.stream()
            .flatMap(key -> key.columns().stream())
            .distinct()
            .map(scan.scan()::ordinalOf)
            .toList();
    Table table = scan.scan().table();
    return Math.max(
        1,
        ordinals.size() == 1
            ? table.statistics(ordinals.getFirst()).distinctCount()
            : table.distinctCount(ordinals));
  }

  private static List<SqlType> typesOf(List<Expr> keys) {
    return keys.stream().map(Expr::type).toList();
  }
}
