package dev.dovetail.tools.report;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.exec.format.json.Json;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorDetails;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.profile.Replanned;
import dev.dovetail.sql.explain.CostAnswers;
import dev.dovetail.sql.explain.Estimates;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the page's scripts draw of one run, as maps and lists. Only they rely on these names. */
final class PageData {
  private static final int MOST_REFUSALS_PER_SUBSET = 8;

  private final Estimates estimates;
  private final CostAnswers answers;

  private PageData(ProfiledRun run) {
    this.estimates = new Estimates(run.profile());
    this.answers = new CostAnswers(run.profile(), true);
  }

  static Map<String, Object> of(String label, ProfiledRun run) {
    QueryProfile.Totals totals = run.profile().totals();
    return Json.object(
        "label", label,
        "runs", run.runs(),
        "runNanos", run.timings().runNanos(),
        "planNanos", run.timings().planningNanos(),
        "operatorNanos", run.operatorNanos(),
        "probed", totals.rowsProbed(),
        "built", totals.rowsBuilt(),
        "checked", totals.rowsFilterChecked(),
        "memory", MemoryPool.describe(totals.peakMemoryBytes()),
        "findings",
            Findings.of(run).stream()
                .map(each ->
                    Json.object(
                        "topic", each.topic(), "text", each.text(), "operator", each.operatorId()))
                .toList(),
        "plan", new PageData(run).operator(run.profile().root()),
        "spans",
            run.profile().timeline().stream()
                .map(span ->
                    Json.object(
                        "source",
                        span.sourceId(),
                        "sink",
                        span.sinkId(),
                        "thread",
                        span.thread(),
                        "start",
                        span.startNanos(),
                        "end",
                        span.endNanos()))
                .toList(),
        "orderChanged", run.profile().replanned().stream().anyMatch(Replanned::orderChanged),
        "searches",
            run.query().joinSearches().stream()
                .sorted(Comparator.comparingInt(search -> -search.relationNames().size()))
                .map(PageData::search)
                .toList());
  }

  private Map<String, Object> operator(OperatorProfile operator) {
    return Json.object(
        "id", operator.id(),
        "name", operator.name(),
        "table", operator.node() instanceof PhysicalNode.TableScan scan ? scan.scan().alias() : "",
        "title",
            operator.node() instanceof PhysicalNode.TableScan scan
                ? "Scan " + OperatorDetails.table(scan.scan())
                : operator.name(),
        "detail", operator.detail(),
        "isJoin", operator.kind().isJoin(),
        "estimate", Math.round(operator.estimatedRows()),
        "rows", operator.counters().rowsOut.sum(),
        "coverage", estimates.coverage(operator).name().toLowerCase(Locale.ROOT),
        "error", estimates.canJudge(operator) ? Estimates.error(operator) : 1,
        "nanos", operator.counters().nanos.sum(),
        "memory",
            operator.peakMemoryBytes() == 0 ? "" : MemoryPool.describe(operator.peakMemoryBytes()),
        "answers",
            answers.of(operator).stream()
                .map(each ->
                    Json.object(
                        "question",
                        each.question(),
                        "declared",
                        each.declared(),
                        "measured",
                        each.measured()))
                .toList(),
        "filters", operator.filtersAsRun().stream().map(PageData::filter).toList(),
        "children", operator.children().stream().map(this::operator).toList());
  }

  private static Map<String, Object> filter(FilterProfile filter) {
    return Json.object(
        "from",
        filter.sourceId(),
        "source",
        filter.qualifiedSource(),
        "target",
        filter.target(),
        "kind",
        filter.kind(),
        "size",
        MemoryPool.describe(filter.bytes()),
        "tested",
        filter.rowsIn().sum(),
        "removed",
        filter.rowsRemoved(),
        "untested",
        filter.rowsUntested().sum());
  }

  /**
   * Sets of relations are lists of their numbers, and a refusal is its place in {@code reasons}.
   */
  private static Map<String, Object> search(JoinSearch search) {
    Map<JoinSearch.Refusal, Integer> reasons = new LinkedHashMap<>();
    search.refusals().forEach(refusal -> reasons.putIfAbsent(refusal, reasons.size()));
    List<Map<String, Object>> table =
        search.table().stream()
            .filter(subset -> subset.relations().size() > 1)
            .map(subset -> subset(subset, reasons))
            .toList();
    return Json.object(
        "algorithm", search.algorithm().title(),
        "relations", search.relationNames(),
        "order", search.describe(search.tree()),
        "cost", search.cost(),
        "considered", search.plansConsidered(),
        "mostTabulated", JoinSearch.MOST_TABULATED,
        "links",
            search.links().stream()
                .map(link ->
                    Json.object(
                        "kind",
                        kind(link.kind()),
                        "condition",
                        link.condition(),
                        "left",
                        link.left().members(),
                        "right",
                        link.right().members()))
                .toList(),
        "greedy", search.greedySteps().stream().map(PageData::join).toList(),
        "best", cheapest(search).stream().map(PageData::join).toList(),
        "table", table,
        "reasons",
            reasons.keySet().stream()
                .map(
                    each -> Json.object("consequence", each.consequence(), "rule", each.describe()))
                .toList());
  }

  /** The joins of the cheapest plan; none if finding it would take long. */
  private static List<JoinTree.Branch> cheapest(JoinSearch search) {
    if (search.algorithm().isExact()) {
      return search.tree().joins();
    }
    return search.relationNames().size() > JoinSearch.MOST_TABULATED
        ? List.of()
        : search.searchAgain(JoinSearch.Algorithm.DPSUB, new Cancellation()).joins();
  }

  private static Map<String, Object> subset(
      JoinSearch.Subset subset, Map<JoinSearch.Refusal, Integer> reasons) {
    Map<String, Object> json =
        Json.object(
            "set", subset.relations().members(),
            "legal", subset.legalSplits(),
            "refusedCount", subset.refused().size(),
            "refused",
                subset.refused().stream()
                    .limit(MOST_REFUSALS_PER_SUBSET)
                    .map(split ->
                        Json.object(
                            "left",
                            split.left().members(),
                            "right",
                            split.right().members(),
                            "link",
                            split.link(),
                            "reason",
                            reasons.computeIfAbsent(split.reason(), _ -> reasons.size())))
                    .toList());
    if (subset.winner() instanceof JoinTree.Branch winner) {
      json.put("winner", join(winner));
    }
    return json;
  }

  private static Map<String, Object> join(JoinTree.Branch join) {
    return Json.object(
        "kind",
        kind(join.kind()),
        "left",
        join.left().relations().members(),
        "right",
        join.right().relations().members(),
        "rows",
        Math.rint(join.rows()),
        "cost",
        Math.rint(join.cost()));
  }

  private static String kind(JoinKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
