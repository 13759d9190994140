package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.exec.joinfilter.FilterRoutes;
import dev.dovetail.exec.joinfilter.JoinFilter;
import dev.dovetail.exec.joinfilter.KeySource;
import dev.dovetail.exec.operator.scan.TableScanSource;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides, as each scan is about to run, which of its legal {@link FilterRoutes} to use. Deciding
 * this late lets it go by the true sizes of the build sides that have finished.
 *
 * <p>Under {@code auto} a scan first has other sources run ahead of it:
 *
 * <ul>
 *   <li>a build side that would have run later anyway, if it is the smaller, or if it loses no
 *       filter by running early. This carries filters forward over any number of hops;
 *   <li>a first scan of a table on the probe side, if that is expected to remove most of this
 *       scan's rows. This carries them backward, and shrinks a build side before it is hashed.
 * </ul>
 */
final class ScanStages {
  private static final double FIRST_SCAN_BELOW_SHARE = 0.3;
  private static final int ROWS_SCANNED_PER_ROW_BUILT = 16;

  /** A source this small costs next to nothing to make a filter of. */
  private static final int TINY_SOURCE_ROWS = 4096;

  private final JoinStages joins;
  private final RunContext run;
  private final JoinFilters mode;
  private final FilterRoutes routes;
  private final FilterStages maker;
  private final Set<Integer> openedScans = new HashSet<>();
  private final Set<KeySource> firstScanning = new HashSet<>();

  /** By scan, the sources whose filters its first scan has applied. */
  private final Map<Integer, Set<KeySource>> applied = new HashMap<>();

  ScanStages(PhysicalNode plan, JoinStages joins, RunContext run) {
    this.joins = joins;
    this.run = run;
    this.mode = run.settings().joinFilters();
    this.routes = new FilterRoutes(plan);
    this.maker = new FilterStages(joins, run);
  }

  TableScanSource open(PhysicalNode.TableScan scan) {
    openedScans.add(scan.id());
    List<JoinFilter> filters =
        switch (mode) {
          case OFF -> List.of();
          case RUNTIME -> runtimeFilters(scan);
          case DOUBLE_SCAN -> doubleScanFilters(scan);
          case AUTO -> chosenFilters(scan);
        };
    return maker.isFirstScanned(scan)
        ? maker.secondScan(scan, filters)
        : new TableScanSource(scan.scan(), scan.conditions(), filters, run.contextOf(scan));
  }

  private List<JoinFilter> runtimeFilters(PhysicalNode.TableScan scan) {
    List<JoinFilter> filters = new ArrayList<>();
    for (List<FilterRoutes.Route> fromOneSource : routes.into(scan).values()) {
      List<FilterRoutes.Route> direct =
          fromOneSource.stream().filter(FilterRoutes.Route::direct).toList();
      direct.forEach(
          route -> filters.add(maker.fromKeys(List.of(route), scan, share(route, scan))));
      if (direct.size() > 1) {
        filters.add(maker.fromKeys(direct, scan, 1));
      }
    }
    return filters;
  }

  private List<JoinFilter> doubleScanFilters(PhysicalNode.TableScan scan) {
    List<JoinFilter> filters = new ArrayList<>();
    routes
        .into(scan)
        .forEach((source, key) -> {
          if (source.builtFor() == null) {
            maker.firstScan((PhysicalNode.TableScan) source.node(), List.of());
            maker.firstScan(scan, List.of());
            filters.add(maker.fromBothSides(key, scan, share(key.getFirst(), scan)));
          }
        });
    return filters;
  }

  private List<JoinFilter> chosenFilters(PhysicalNode.TableScan scan) {
    Map<KeySource, List<FilterRoutes.Route>> candidates = new LinkedHashMap<>(routes.into(scan));
    candidates.keySet().removeAll(applied.getOrDefault(scan.id(), Set.of()));
    long tableRows = scan.scan().table().rowCount();
    buildEarly(candidates.keySet(), tableRows);
    for (Map.Entry<KeySource, List<FilterRoutes.Route>> candidate : candidates.entrySet()) {
      if (candidate.getKey().builtFor() == null
          && candidate.getKey().node() instanceof PhysicalNode.TableScan other
          && mayFirstScan(other)) {
        double targetRows = expectedRows(scan);
        // Further sources only lower the expectation, so none of them could be worth a scan.
        if (targetRows < run.contextOf(scan).morselSize()) {
          break;
        }
        considerFirstScan(other, candidate.getValue(), scan, targetRows);
      }
    }

    List<KeySource> finished =
        candidates.keySet().stream()
            .filter(maker::isFinished)
            .sorted(Comparator.comparingLong(maker::rowsOf))
            .toList();
    applied.computeIfAbsent(scan.id(), _ -> new HashSet<>()).addAll(finished);
    List<JoinFilter> filters = new ArrayList<>();
    Map<Expr, KeySource> smallestByKey = new HashMap<>();
    for (KeySource source : finished) {
      long sourceRows = maker.rowsOf(source);
      List<FilterRoutes.Route> key = Objects.requireNonNull(candidates.get(source));
      for (FilterRoutes.Route route : key) {
        // A column's smallest source has usually been filtered by its others, which then add
        // nothing.
        KeySource smallest = smallestByKey.putIfAbsent(route.targetKey(), source);
        boolean tiny = sourceRows <= TINY_SOURCE_ROWS;
        if (smallest == null
            ? tiny || sourceRows <= tableRows / 2
            : tiny && !smallest.overlaps(source)) {
          filters.add(maker.fromKeys(List.of(route), scan, share(route, scan)));
        }
      }
      if (key.stream().map(FilterRoutes.Route::sourceKey).distinct().count() > 1
          && sourceRows <= tableRows / 16) {
        filters.add(maker.fromKeys(key, scan, 1));
      }
    }
    return filters;
  }

  private void buildEarly(Collection<KeySource> sources, long tableRows) {
    for (KeySource source :
        sources.stream().sorted(Comparator.comparingLong(KeySource::largestTable)).toList()) {
      PhysicalNode.HashJoin join = source.builtFor();
      if (join == null || joins.isBuilt(join)) {
        continue;
      }
      List<KeySource> waiting =
          Stream.concat(joins.building().stream().map(routes::sourceOf), firstScanning.stream())
              .toList();
      boolean possible = waiting.stream().noneMatch(other -> source.contains(other.node().id()));
      if (possible
          && (source.largestTable() < tableRows
              || waiting.stream().noneMatch(other -> routes.leads(other, source)))) {
        joins.build(join);
      }
    }
  }

  private void considerFirstScan(
      PhysicalNode.TableScan other,
      List<FilterRoutes.Route> key,
      PhysicalNode.TableScan target,
      double targetRows) {
    KeySource source = routes.sourceOf(other);
    buildEarly(routes.into(other).keySet(), 0);
    double sourceRows = expectedRows(other);
    double share =
        key.stream()
            .mapToDouble(
                route -> sourceRows / FilterStages.distinctKeys(target, List.of(route.targetKey())))
            .min()
            .orElse(1);
    // The first scan must do without this scan's own filter, and reads its keys once more.
    double cost =
        sourceRows + (double) other.scan().table().rowCount() / ROWS_SCANNED_PER_ROW_BUILT;
    boolean reduced = sourceRows < other.scan().table().rowCount() * FIRST_SCAN_BELOW_SHARE;
    if (reduced && share < FIRST_SCAN_BELOW_SHARE && cost < targetRows && mayFirstScan(other)) {
      firstScanning.add(source);
      maker.firstScan(other, chosenFilters(other));
      firstScanning.remove(source);
    }
  }

  private boolean mayFirstScan(PhysicalNode.TableScan scan) {
    return !openedScans.contains(scan.id())
        && !maker.isFirstScanned(scan)
        && !firstScanning.contains(routes.sourceOf(scan));
  }

  /** The rows that a scan would give under its own conditions and the sources finished so far. */
  private double expectedRows(PhysicalNode.TableScan scan) {
    Map<Expr, Double> shareByKey = new HashMap<>();
    routes
        .into(scan)
        .forEach((source, key) -> {
          if (maker.isFinished(source)) {
            key.forEach(
                route -> shareByKey.merge(route.targetKey(), share(route, scan), Math::min));
          }
        });
    return shareByKey.values().stream()
        .reduce(scan.header().estimatedRows(), (rows, share) -> rows * share);
  }

  private double share(FilterRoutes.Route route, PhysicalNode.TableScan target) {
    return Math.min(
        1,
        maker.rowsOf(route.source())
            / FilterStages.distinctKeys(target, List.of(route.targetKey())));
  }
}
