package dev.dovetail.sql.explain;

import dev.dovetail.core.plan.PlanPrinter;
import dev.dovetail.exec.format.json.Json;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.FilterProfile;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.profile.Replanned;
import dev.dovetail.sql.bind.BoundStatement.Explain.Option;
import java.util.Map;

/** The JSON form of EXPLAIN, as maps and lists. Scripts rely on these names. */
public final class JsonProfile {
  private JsonProfile() {}

  public static Map<String, Object> of(Explanation explanation) {
    Map<String, Object> json =
        Json.object("plan", operator(explanation.profile().root(), explanation));
    if (explanation.analyzed()) {
      QueryProfile.Totals totals = explanation.profile().totals();
      json.put(
          "totals",
          Json.object(
              "rows_probed",
              totals.rowsProbed(),
              "rows_built",
              totals.rowsBuilt(),
              "rows_filter_checked",
              totals.rowsFilterChecked(),
              "largest_join_output",
              totals.largestJoinOutput(),
              "peak_memory_bytes",
              totals.peakMemoryBytes()));
      json.put(
          "replanned",
          explanation.profile().replanned().stream().map(JsonProfile::replanned).toList());
    }
    json.put(
        "join_order", explanation.query().joinSearches().stream().map(JoinSearches::json).toList());
    Timings timings = explanation.timings();
    json.put(
        "nanos",
        Json.object(
            "parse",
            timings.parseNanos(),
            "bind",
            timings.bindNanos(),
            "optimize",
            timings.optimizeNanos(),
            "lower",
            timings.lowerNanos(),
            "run",
            timings.runNanos()));
    if (explanation.options().contains(Option.REFUSED)) {
      json.put("refused", explanation.refusedReorderings());
    }
    if (explanation.options().contains(Option.PASSES)) {
      json.put(
          "passes",
          explanation.query().passes().stream()
              .map(pass ->
                  Json.object(
                      "name",
                      pass.name(),
                      "nanos",
                      pass.nanos(),
                      "plan",
                      PlanPrinter.print(pass.plan())))
              .toList());
    }
    return json;
  }

  private static Map<String, Object> operator(OperatorProfile operator, Explanation explanation) {
    Map<String, Object> json =
        Json.object(
            "id",
            operator.id(),
            "name",
            operator.name(),
            "detail",
            operator.detail(),
            "estimated_rows",
            Math.round(operator.estimatedRows()));
    if (explanation.options().contains(Option.COSTS)) {
      json.put("costs", CostAnswers.declared(operator));
    }
    if (explanation.analyzed()) {
      Counters counters = operator.counters();
      json.putAll(
          Json.object(
              "actual_rows",
              counters.rowsOut.sum(),
              "rows_in",
              counters.rowsIn.sum(),
              "rows_built",
              counters.rowsBuilt.sum(),
              "rows_before_first_output",
              counters.rowsBeforeFirstOutput.get(),
              "entries",
              counters.entries.sum(),
              "null_keys",
              counters.nullKeys.sum(),
              "chain_steps",
              counters.chainSteps.sum(),
              "chunks_skipped",
              counters.chunksSkipped.sum(),
              "nanos",
              counters.nanos.sum(),
              "peak_memory_bytes",
              operator.peakMemoryBytes(),
              "filters",
              operator.filters().stream().map(JsonProfile::filter).toList()));
    }
    json.put(
        "children",
        operator.children().stream().map(child -> operator(child, explanation)).toList());
    return json;
  }

  private static Map<String, Object> replanned(Replanned again) {
    return Json.object(
        "build_id",
        again.buildId(),
        "estimated_rows",
        Math.round(again.estimatedRows()),
        "actual_rows",
        again.actualRows(),
        "cost_before",
        again.costBefore(),
        "cost_after",
        again.costAfter(),
        "order_changed",
        again.orderChanged());
  }

  private static Map<String, Object> filter(FilterProfile filter) {
    return Json.object(
        "source_id",
        filter.sourceId(),
        "source",
        filter.source(),
        "target",
        filter.target(),
        "kind",
        filter.kind(),
        "bytes",
        filter.bytes(),
        "rows_in",
        filter.rowsIn().sum(),
        "rows_out",
        filter.rowsOut().sum(),
        "null_keys",
        filter.nullKeys().sum());
  }
}
