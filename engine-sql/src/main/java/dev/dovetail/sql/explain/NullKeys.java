package dev.dovetail.sql.explain;

import dev.dovetail.core.expr.Column;
import dev.dovetail.exec.joinfilter.FilterRoutes;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The measured part of the fifth answer: the rows with a NULL key that reached an operator, and
 * those that a join filter dropped on their way to it.
 */
final class NullKeys {
  private NullKeys() {}

  /** Empty for an operator that has no keys. */
  static String describe(OperatorProfile operator) {
    if (operator.node() instanceof PhysicalNode.TableScan) {
      long dropped = operator.filters().stream().mapToLong(each -> each.nullKeys().sum()).sum();
      return dropped == 0
          ? ""
          : (missesSome(operator) ? "At least " : "")
              + rows(dropped)
              + ", dropped by join filters.";
    }
    List<Column> keys = keysOf(operator.node());
    if (keys.isEmpty()) {
      return "";
    }
    List<OperatorProfile> scans = new ArrayList<>();
    Set<Column> origins = new HashSet<>(keys);
    long dropped = droppedBelow(operator, origins, scans);
    String bound = scans.stream().anyMatch(NullKeys::missesSome) ? "at least " : "";
    if (operator.counters().nullKeys.sum() == 0) {
      return dropped == 0
          ? "No NULL key arrived."
          : "Join filters dropped %s in %s, so none arrived."
              .formatted(bound + rows(dropped), phrase(scans));
    }
    return arrived(operator)
        + (dropped == 0
            ? ""
            : " Join filters dropped %s more in %s."
                .formatted(bound + Prose.count(dropped), phrase(scans)));
  }

  /** The rows of a join's build side that it took in but did not store, as they cannot match. */
  static long unstored(OperatorProfile operator) {
    return operator.counters().nullKeysBuilt.sum() == 0
        ? 0
        : operator.children().getLast().counters().rowsOut.sum()
            - operator.counters().rowsBuilt.sum();
  }

  /** A filter on one column may remove a row before the filter on another can see its NULL. */
  private static boolean missesSome(OperatorProfile scan) {
    return scan.filters().stream().map(FilterProfile::targetColumns).distinct().count() > 1;
  }

  private static List<Column> keysOf(PhysicalNode node) {
    return switch (node) {
      case PhysicalNode.HashJoin join ->
          join.keys().stream().flatMap(key -> Stream.of(key.probe(), key.build())).toList();
      case PhysicalNode.Group group -> group.streaming() ? List.of() : group.keys();
      case PhysicalNode.Distinct distinct -> distinct.keys();
      case PhysicalNode.WindowCalls window -> window.partition();
      default -> List.of();
    };
  }

  private static String arrived(OperatorProfile operator) {
    long all = operator.counters().nullKeys.sum();
    if (!(operator.node() instanceof PhysicalNode.HashJoin join)) {
      return rows(all) + ", grouped like any other.";
    }
    long built = operator.counters().nullKeysBuilt.sum();
    return "%s (%s on the probe side, %s on the build side)%s."
        .formatted(rows(all), Prose.count(all - built), Prose.count(built), fate(join));
  }

  private static String fate(PhysicalNode.HashJoin join) {
    List<JoinKey.Nulls> kinds = join.keys().stream().map(JoinKey::nulls).distinct().toList();
    if (kinds.contains(JoinKey.Nulls.MATCH_NULL)) {
      // Beside a key of another kind, a row's fate depends on which of them is NULL.
      return kinds.size() == 1 ? ", matched like any other" : "";
    }
    return kinds.contains(JoinKey.Nulls.MATCH_ANY)
        ? ", for which = is UNKNOWN"
        : ", left without a match";
  }

  /**
   * Follows the keys down to their scans, adding the names they have there to {@code origins}, and
   * the scans that dropped any to {@code scans}.
   */
  private static long droppedBelow(
      OperatorProfile operator, Set<Column> origins, List<OperatorProfile> scans) {
    switch (operator.node()) {
      case PhysicalNode.TableScan _ -> {
        long dropped =
            operator.filters().stream()
                .filter(filter -> origins.containsAll(filter.targetColumns()))
                .mapToLong(filter -> filter.nullKeys().sum())
                .sum();
        if (dropped > 0) {
          scans.add(operator);
        }
        return dropped;
      }
      case PhysicalNode.Project project ->
          project.assignments().stream()
              .filter(each -> origins.contains(each.column()))
              .filter(each -> FilterRoutes.columnOfKey(each.value()) != null)
              .forEach(each -> origins.addAll(each.value().columns()));
      case PhysicalNode.UnionAll union -> {
        for (int column = 0; column < union.output().size(); column++) {
          if (origins.contains(union.output().get(column))) {
            for (List<Column> branch : union.branchColumns()) {
              origins.add(branch.get(column));
            }
          }
        }
      }
      default -> {}
    }
    long dropped = 0;
    for (OperatorProfile child : operator.children()) {
      dropped += droppedBelow(child, origins, scans);
    }
    return dropped;
  }

  private static String rows(long count) {
    return Prose.count(count, "row") + " with a NULL key";
  }

  private static String phrase(List<OperatorProfile> scans) {
    return scans.stream()
        .map(each -> ((PhysicalNode.TableScan) each.node()).scan().alias())
        .collect(
            Collectors.joining(" and ", scans.size() == 1 ? "the scan of " : "the scans of ", ""));
  }
}
