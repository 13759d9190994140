package dev.dovetail.sql.explain;

import dev.dovetail.core.optimizer.OptimizedQuery;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanPrinter;
import dev.dovetail.exec.format.json.Json;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.bind.BoundStatement.Explain.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The answer to EXPLAIN. With ANALYZE, the query has been run. */
public record Explanation(
    OptimizedQuery query, QueryProfile profile, Timings timings, Set<Option> options) {
  private static final int PROSE_WIDTH = 120;

  /** The result's rows: the lines of the text form, or the one JSON document. */
  public List<String> rows() {
    return options.contains(Option.JSON) ? List.of(Json.of(JsonProfile.of(this))) : lines();
  }

  boolean analyzed() {
    return options.contains(Option.ANALYZE);
  }

  private List<String> lines() {
    List<String> lines = new ArrayList<>(new OperatorTree(analyzed()).lines(profile.root()));
    lines.add("");
    query
        .joinSearches()
        .forEach(search -> lines.add("Join order: " + JoinSearches.summary(search)));
    profile.replanned().forEach(again -> lines.add(again.describe()));
    if (analyzed()) {
      QueryProfile.Totals totals = profile.totals();
      lines.add(
          String.format(
              Locale.ROOT,
              "Rows probed %,d, built %,d, checked by join filters %,d; peak memory %s",
              totals.rowsProbed(),
              totals.rowsBuilt(),
              totals.rowsFilterChecked(),
              MemoryPool.describe(totals.peakMemoryBytes())));
      lines.add(
          "Planned in "
              + Timings.describe(timings.planningNanos())
              + ", ran in "
              + Timings.describe(timings.runNanos()));
    }
    if (lines.getLast().isEmpty()) {
      lines.removeLast();
    }
    if (options.contains(Option.REFUSED)) {
      List<String> refused = refusedReorderings();
      lines.addAll(
          List.of("", refused.isEmpty() ? "No reordering was refused." : "Refused reorderings:"));
      refused.forEach(reason -> lines.add("  " + reason));
    }
    if (options.contains(Option.COSTS)) {
      lines.addAll(new CostAnswers(profile, analyzed()).lines(PROSE_WIDTH));
    }
    if (options.contains(Option.PASSES)) {
      lines.addAll(passLines());
    }
    return lines;
  }

  List<String> refusedReorderings() {
    return query.joinSearches().stream()
        .flatMap(search -> JoinSearches.refused(search).stream())
        .toList();
  }

  /** The plan after each pass that changed it. */
  public List<String> passLines() {
    List<String> lines = new ArrayList<>();
    Plan previous = null;
    for (OptimizedQuery.PassResult pass : query.passes()) {
      boolean changed = pass.plan() != previous;
      if (changed) {
        lines.add("");
      }
      // The first plan is the binder's, which is not timed.
      String time = previous == null ? "" : " (" + Timings.describe(pass.nanos()) + ")";
      lines.add("After " + pass.name() + time + (changed ? ":" : ": no change"));
      if (changed) {
        PlanPrinter.print(pass.plan()).lines().forEach(line -> lines.add("  " + line));
      }
      previous = pass.plan();
    }
    return lines;
  }
}
