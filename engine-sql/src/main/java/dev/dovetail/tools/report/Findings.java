package dev.dovetail.tools.report;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.CostProfile;
import dev.dovetail.exec.profile.CostProfiles;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorKind;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.Replanned;
import dev.dovetail.sql.explain.Estimates;
import dev.dovetail.sql.explain.Prose;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in plain sentences where a run's time and memory went, and how good its estimates were. */
final class Findings {
  /** A sentence or two, and the operator that they are mostly about. */
  record Finding(String topic, String text, int operatorId) {}

  private static final int LONGEST_CONDITION = 48;
  private static final double NOTABLE_ERROR = 1.5;

  private final ProfiledRun run;
  private final List<OperatorProfile> operators;
  private final Estimates estimates;

  private Findings(ProfiledRun run) {
    this.run = run;
    this.operators = run.profile().operators();
    this.estimates = new Estimates(run.profile());
  }

  static List<Finding> of(ProfiledRun run) {
    Findings findings = new Findings(run);
    return Stream.of(
            findings.time(),
            findings.memory(),
            findings.worstEstimate(),
            findings.newOrder(),
            findings.filters())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> time() {
    long total = run.operatorNanos();
    if (total == 0) {
      return Optional.empty();
    }
    List<OperatorProfile> slowest =
        operators.stream().sorted(Comparator.comparingLong(Findings::nanos).reversed()).toList();
    OperatorProfile first = slowest.getFirst();
    String text = Prose.percent(nanos(first), total) + " went to " + phrase(first);
    if (slowest.size() > 1 && nanos(slowest.get(1)) * 10 >= total) {
      text +=
          ", and " + Prose.percent(nanos(slowest.get(1)), total) + " to " + phrase(slowest.get(1));
    }
    boolean readsTable =
        operators.stream().anyMatch(operator -> operator.kind() == OperatorKind.SCAN);
    return Optional.of(
        new Finding(
            "Time",
            text
                + "."
                + (readsTable
                    ? " A column's decoding is charged to the operator that first reads it."
                    : ""),
            first.id()));
  }

  private Optional<Finding> memory() {
    return operators.stream()
        .filter(operator -> operator.peakMemoryBytes() > 0)
        .max(Comparator.comparingLong(OperatorProfile::peakMemoryBytes))
        .map(largest -> {
          long entries = largest.counters().entries.sum();
          String noun =
              CostProfiles.of(largest.node()).growth() == CostProfile.Growth.DISTINCT_KEYS
                  ? "key"
                  : "row";
          return new Finding(
              "Memory",
              "The largest state is that of %s: %s%s."
                  .formatted(
                      phrase(largest),
                      MemoryPool.describe(largest.peakMemoryBytes()),
                      entries == 0 ? "" : " for " + Prose.count(entries, noun)),
              largest.id());
        });
  }

  /**
   * Of equal errors it takes the first, which is the lowest in the plan and so the cause of the
   * rest.
   */
  private Optional<Finding> worstEstimate() {
    return operators.stream()
        .filter(estimates::canJudge)
        .reduce((worst, next) -> Estimates.error(next) > Estimates.error(worst) ? next : worst)
        .map(worst ->
            new Finding(
                "Estimates",
                Estimates.error(worst) == 1
                    ? "All that the run can check are exactly right."
                    : "%s is for %s: %s expected and %s found, %s."
                        .formatted(
                            Estimates.error(worst) < NOTABLE_ERROR
                                ? "All that the run can check are close. The worst"
                                : "The worst",
                            phrase(worst),
                            Prose.count(worst.estimatedRows(), "row"),
                            Prose.count(worst.counters().rowsOut.sum()),
                            estimates.verdict(worst)),
                worst.id()));
  }

  private Optional<Finding> newOrder() {
    return run.profile().replanned().stream()
        .filter(Replanned::orderChanged)
        .findFirst()
        .map(again -> new Finding("New order", again.describe() + ".", again.buildId()));
  }

  private Optional<Finding> filters() {
    long total = operators.stream().mapToLong(Findings::removedByFilters).sum();
    return operators.stream()
        .filter(scan -> removedByFilters(scan) > 0)
        .max(Comparator.comparingLong(Findings::removedByFilters))
        .map(scan ->
            new Finding(
                "Filters",
                "Join filters removed %s, %s in %s. Estimates leave filters out, so a count marked * may differ without any error."
                    .formatted(
                        Prose.count(total, "row"),
                        removedByFilters(scan) == total
                            ? "all"
                            : Prose.percent(removedByFilters(scan), total) + " of them",
                        phrase(scan)),
                scan.id()));
  }

  private static long nanos(OperatorProfile operator) {
    return operator.counters().nanos.sum();
  }

  private static long removedByFilters(OperatorProfile scan) {
    return scan.filters().stream().mapToLong(FilterProfile::rowsRemoved).sum();
  }

  /** An operator as part of a sentence. */
  private static String phrase(OperatorProfile operator) {
    return switch (operator.node()) {
      case PhysicalNode.TableScan scan -> "the scan of " + scan.scan().alias();
      case PhysicalNode.HashJoin join -> {
        String detail = operator.detail();
        int on = detail.indexOf(" on ");
        yield on < 0
            ? "the " + detail + " join"
            : "the "
                + (join.kind() == JoinKind.INNER ? "" : detail.substring(0, on) + " ")
                + "join on "
                + shortened(detail.substring(on + 4));
      }
      case PhysicalNode.Group group ->
          group.keys().isEmpty()
              ? "the aggregation"
              : "the grouping by "
                  + shortened(
                      group.keys().stream().map(Column::name).collect(Collectors.joining(", ")));
      case PhysicalNode.Filter _ -> "the filter " + shortened(operator.detail());
      case PhysicalNode.Project _ ->
          operator.detail().isEmpty()
              ? "the projection"
              : "the projection of " + shortened(operator.detail());
      case PhysicalNode.Distinct _ -> "the DISTINCT on " + shortened(operator.detail());
      case PhysicalNode.WindowCalls _ -> "the window " + shortened(operator.detail());
      case PhysicalNode.Sort _ -> "the sort";
      case PhysicalNode.TopN _ -> "the top-N";
      case PhysicalNode.Limit _ -> "the limit";
      case PhysicalNode.UnionAll _ -> "the union";
      case PhysicalNode.ConstantRows _ -> "the constant rows";
      case PhysicalNode.Expand _ -> "the series " + shortened(operator.detail());
      case PhysicalNode.Recursion recursion -> "the recursion " + recursion.union().name();
      case PhysicalNode.ReadRound read -> "the scan of the latest round of " + read.scan().name();
      case PhysicalNode.Share share -> "the shared subquery " + share.name();
      case PhysicalNode.ReadShared read -> "the scan of " + read.name();
    };
  }

  private static String shortened(String text) {
    int secondCondition = text.indexOf(" AND ");
    if (text.length() > LONGEST_CONDITION
        && secondCondition > 0
        && secondCondition < LONGEST_CONDITION) {
      return text.substring(0, secondCondition) + " and more";
    }
    return text.codePointCount(0, text.length()) <= LONGEST_CONDITION
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_CONDITION - 1)) + "…";
  }
}
