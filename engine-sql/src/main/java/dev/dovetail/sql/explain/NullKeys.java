package dev.dovetail.sql.explain;

import dev.dovetail.core.expr.Column;
import dev.dovetail.exec.lower.FilterRoutes;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.OperatorProfile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
      return dropped == 0 ? "" : rows(dropped) + ", dropped by join filters.";
    }
    List<Column> keys = keysOf(operator.node());
    if (keys.isEmpty()) {
      return "";
    }
    List<String> scans = new ArrayList<>();
    Set<Column> origins = new HashSet<>(keys);
    long dropped = droppedBelow(operator, origins, scans);
    if (operator.counters().nullKeys.sum() == 0) {
      return dropped == 0
          ? "No NULL key arrived."
          : "Join filters dropped %s in %s, so none arrived."
              .formatted(rows(dropped), phrase(scans));
    }
    return arrived(operator)
        + (dropped == 0
            ? ""
            : " Join filters dropped %s more in %s."
                .formatted(Prose.count(dropped), phrase(scans)));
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
      OperatorProfile operator, Set<Column> origins, List<String> scans) {
    switch (operator.node()) {
      case PhysicalNode.TableScan scan -> {
        long dropped =
            operator.filters().stream()
                .filter(filter -> origins.containsAll(filter.targetColumns()))
                .mapToLong(filter -> filter.nullKeys().sum())
                .sum();
        if (dropped > 0) {
          scans.add(scan.scan().alias());
        }
        return dropped;
      }
      case PhysicalNode.Compute compute ->
          compute.assignments().stream()
              .filter(each -> origins.contains(each.column()))
              .filter(each -> FilterRoutes.columnOfKey(each.value()) != null)
              .forEach(each -> origins.addAll(each.value().columns()));
      case PhysicalNode.Concatenate union -> {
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

  private static String phrase(List<String> scans) {
    return (scans.size() == 1 ? "the scan of " : "the scans of ") + String.join(" and ", scans);
  }
}
