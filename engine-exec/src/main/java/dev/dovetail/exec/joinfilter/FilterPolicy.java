package dev.dovetail.exec.joinfilter;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.exec.joinfilter.FilterRoutes.Route;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.scan.TableSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of its legal {@link FilterRoutes} a scan uses. It runs nothing and changes nothing:
 * a decision follows from the plan and the true sizes of the sources that have finished.
 *
 * <p>Under {@code auto} a scan may first have other sources run ahead of it:
 *
 * <ul>
 *   <li>a build side that would have run later anyway, if it is the smaller, or if it loses no
 *       filter by running early. This carries filters forward over any number of hops;
 *   <li>a first scan of a table on the probe side, if that is expected to remove most of this
 *       scan's rows. This carries them backward, and shrinks a build side before it is hashed.
 * </ul>
 */
public final class FilterPolicy {
  /** What to do about a scan. */
  public sealed interface Decision {}

  /** Run these sources, and then ask again. */
  public record RunFirst(List<KeySource> sources) implements Decision {}

  /** Scan now, with these filters. */
  public record Apply(List<Choice> filters) implements Decision {}

  /**
   * One filter.
   *
   * @param key the routes from one source; several make a composite key
   * @param expectedShare the share of the scan's rows that is expected to pass
   */
  public record Choice(List<Route> key, double expectedShare) {}

  private static final double FIRST_SCAN_BELOW_SHARE = 0.3;
  private static final int ROWS_SCANNED_PER_ROW_BUILT = 16;

  /** A source this small costs next to nothing to make a filter of. */
  private static final int TINY_SOURCE_ROWS = 4096;

  private final FilterRoutes routes;
  private final JoinFilters mode;
  private final int morselSize;

  public FilterPolicy(FilterRoutes routes, JoinFilters mode, int morselSize) {
    this.routes = routes;
    this.mode = mode;
    this.morselSize = morselSize;
  }

  /** For the table's first scan while that is under way, and otherwise for its real one. */
  public Decision decide(PhysicalNode.TableScan scan, SourceStates states) {
    return switch (mode) {
      case OFF -> new Apply(List.of());
      case RUNTIME -> runtimeFilters(scan, states);
      case DOUBLE_SCAN -> doubleScanFilters(scan, states);
      case AUTO -> {
        KeySource ahead = sourceToRunAhead(scan, states);
        yield ahead == null ? smallestSources(scan, states) : new RunFirst(List.of(ahead));
      }
    };
  }

  /**
   * Whether the scans under this node wait for no source outside it. Such a part of the plan gets
   * the same filters whenever it runs, so it may run beside another.
   */
  public boolean isSelfContained(PhysicalNode node, SourceStates states) {
    return mode == JoinFilters.OFF
        || routes.sourcesEntering(node).stream().allMatch(states::isSettled);
  }

  private Decision runtimeFilters(PhysicalNode.TableScan scan, SourceStates states) {
    List<Choice> filters = new ArrayList<>();
    for (List<Route> fromOneSource : routes.into(scan).values()) {
      List<Route> direct = fromOneSource.stream().filter(Route::direct).toList();
      direct.forEach(route -> filters.add(new Choice(List.of(route), share(route, scan, states))));
      if (direct.size() > 1) {
        filters.add(new Choice(direct, 1));
      }
    }
    return new Apply(filters);
  }

  private Decision doubleScanFilters(PhysicalNode.TableScan scan, SourceStates states) {
    KeySource own = routes.sourceOf(scan);
    List<KeySource> tables =
        routes.into(scan).keySet().stream().filter(source -> source.builtFor() == null).toList();
    if (tables.isEmpty() || states.underWay().contains(own)) {
      return new Apply(List.of());
    }
    List<KeySource> missing =
        Stream.concat(tables.stream(), Stream.of(own))
            .filter(source -> !states.isFinished(source))
            .toList();
    if (!missing.isEmpty()) {
      return new RunFirst(missing);
    }
    return new Apply(
        tables.stream()
            .map(source -> Objects.requireNonNull(routes.into(scan).get(source)))
            .map(key -> new Choice(key, share(key.getFirst(), scan, states)))
            .toList());
  }

  private @Nullable KeySource sourceToRunAhead(PhysicalNode.TableScan scan, SourceStates states) {
    KeySource build = earlyBuild(scan, scan.scan().table().rowCount(), states);
    if (build != null) {
      return build;
    }
    for (Map.Entry<KeySource, List<Route>> candidate : routes.into(scan).entrySet()) {
      KeySource source = candidate.getKey();
      if (source.builtFor() == null
          && source.node() instanceof PhysicalNode.TableScan other
          && states.mayBegin(source)) {
        double targetRows = expectedRows(scan, states);
        // Further sources only lower the expectation, so none of them could be worth a scan.
        if (targetRows < morselSize) {
          return null;
        }
        // What the other table's own filters remove decides what its first scan is worth.
        build = earlyBuild(other, 0, states);
        if (build != null) {
          return build;
        }
        if (firstScanPays(other, candidate.getValue(), scan, targetRows, states)) {
          return source;
        }
      }
    }
    return null;
  }

  /** The smallest of the build sides that could filter the scan and may run early. */
  private @Nullable KeySource earlyBuild(
      PhysicalNode.TableScan scan, long tableRows, SourceStates states) {
    KeySource smallest = null;
    for (KeySource source : routes.into(scan).keySet()) {
      if (source.builtFor() != null
          && states.mayBegin(source)
          && (smallest == null || source.largestTable() < smallest.largestTable())
          && mayRunEarly(source, source.largestTable() < tableRows, states)) {
        smallest = source;
      }
    }
    return smallest;
  }

  private boolean mayRunEarly(KeySource build, boolean smaller, SourceStates states) {
    for (KeySource waiting : states.underWay()) {
      // A build side that contains a waiting source would wait for itself.
      if (build.contains(waiting.node().id()) || (!smaller && routes.leads(waiting, build))) {
        return false;
      }
    }
    return true;
  }

  private boolean firstScanPays(
      PhysicalNode.TableScan source,
      List<Route> key,
      PhysicalNode.TableScan target,
      double targetRows,
      SourceStates states) {
    // A file would have to be decoded again for its keys, and once more for its rows.
    if (!TableSource.of(source.scan()).isInMemory()) {
      return false;
    }
    double sourceRows = expectedRows(source, states);
    long tableRows = source.scan().table().rowCount();
    double share = 1;
    for (Route route : key) {
      share = Math.min(share, sourceRows / distinctKeys(target, List.of(route.targetKey())));
    }
    // The first scan must do without the target's own filter, and reads its keys once more.
    double cost = sourceRows + (double) tableRows / ROWS_SCANNED_PER_ROW_BUILT;
    return sourceRows < tableRows * FIRST_SCAN_BELOW_SHARE
        && share < FIRST_SCAN_BELOW_SHARE
        && cost < targetRows;
  }

  private Decision smallestSources(PhysicalNode.TableScan scan, SourceStates states) {
    List<KeySource> finished = new ArrayList<>();
    for (KeySource source : routes.into(scan).keySet()) {
      // The table's first scan, if it had one, has applied the sources that finished before it.
      if (states.isFinished(source) && !states.finishedBefore(source, routes.sourceOf(scan))) {
        finished.add(source);
      }
    }
    finished.sort(Comparator.comparingLong(states::rowsOf));
    long tableRows = scan.scan().table().rowCount();
    List<Choice> filters = new ArrayList<>();
    Map<Expr, KeySource> smallestByKey = new HashMap<>();
    for (KeySource source : finished) {
      long sourceRows = states.rowsOf(source);
      List<Route> key = Objects.requireNonNull(routes.into(scan).get(source));
      boolean composite = false;
      for (Route route : key) {
        // A column's smallest source has usually been filtered by the others, which add nothing.
        KeySource smallest = smallestByKey.putIfAbsent(route.targetKey(), source);
        boolean tiny = sourceRows <= TINY_SOURCE_ROWS;
        if (smallest == null
            ? tiny || sourceRows <= tableRows / 2
            : tiny && !smallest.overlaps(source)) {
          filters.add(new Choice(List.of(route), share(route, scan, states)));
        }
        composite |= !route.sourceKey().equals(key.getFirst().sourceKey());
      }
      if (composite && sourceRows <= tableRows / 16) {
        filters.add(new Choice(key, 1));
      }
    }
    return new Apply(filters);
  }

  /** The rows that a scan would give under its own conditions and the sources finished so far. */
  private double expectedRows(PhysicalNode.TableScan scan, SourceStates states) {
    Map<Expr, Double> shareByKey = new HashMap<>();
    for (Map.Entry<KeySource, List<Route>> entry : routes.into(scan).entrySet()) {
      if (states.isFinished(entry.getKey())) {
        for (Route route : entry.getValue()) {
          shareByKey.merge(route.targetKey(), share(route, scan, states), Math::min);
        }
      }
    }
    double rows = scan.header().estimatedRows();
    for (double share : shareByKey.values()) {
      rows *= share;
    }
    return rows;
  }

  private static double share(Route route, PhysicalNode.TableScan target, SourceStates states) {
    return Math.min(
        1, states.rowsOf(route.source()) / distinctKeys(target, List.of(route.targetKey())));
  }

  /** The distinct values that these keys have in the scan's whole table; at least 1. */
  public static double distinctKeys(PhysicalNode.TableScan scan, List<Expr> keys) {
    List<Integer> ordinals = new ArrayList<>();
    for (Expr key : keys) {
      int ordinal = scan.scan().ordinalOf(Objects.requireNonNull(FilterRoutes.columnOfKey(key)));
      if (!ordinals.contains(ordinal)) {
        ordinals.add(ordinal);
      }
    }
    Table table = scan.scan().table();
    return Math.max(
        1,
        ordinals.size() == 1
            ? table.statistics(ordinals.getFirst()).distinctCount()
            : table.distinctCount(ordinals));
  }
}
