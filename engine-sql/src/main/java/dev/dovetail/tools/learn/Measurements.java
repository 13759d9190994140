package dev.dovetail.tools.learn;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.CostProfiles;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.explain.Prose;
import dev.dovetail.sql.explain.Timings;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.tools.report.ProfiledRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a lesson can quote of one run: {@code rows_probed}, say, or {@code Sort.memory}. */
final class Measurements {
  /** A measurement as the text shows it, and as an SQL literal for a claim. */
  record Value(String text, String sql, double size) {
    static Value count(double number) {
      return new Value(Prose.count(number), String.format(Locale.ROOT, "%.0f", number), number);
    }

    static Value bytes(long bytes) {
      return new Value(MemoryPool.describe(bytes), String.valueOf(bytes), bytes);
    }

    static Value nanos(long nanos) {
      return new Value(Timings.describe(nanos), String.valueOf(nanos), nanos);
    }

    static Value text(String text) {
      return new Value(text, "'" + text.replace("'", "''") + "'", 0);
    }
  }

  private final QueryProfile profile;
  private final Map<String, Supplier<Value>> ofQuery = new LinkedHashMap<>();

  /** Reads the functions' counts at once, as the next run resets them. */
  Measurements(ProfiledRun run, Outcome firstRows, CountingFunctions functions) {
    this.profile = run.profile();
    QueryProfile.Totals totals = profile.totals();
    List<JoinSearch> searches = run.query().joinSearches();
    readRows(firstRows);
    put("rows", Value.count(profile.root().counters().rowsOut.sum()));
    put("time", Value.nanos(run.timings().runNanos()));
    put("memory", Value.bytes(totals.peakMemoryBytes()));
    put("rows_probed", Value.count(totals.rowsProbed()));
    put("rows_built", Value.count(totals.rowsBuilt()));
    put("rows_filter_checked", Value.count(totals.rowsFilterChecked()));
    put("largest_join_output", Value.count(totals.largestJoinOutput()));
    put("calls", Value.count(functions.calls()));
    put("function_rows", Value.count(functions.rows()));
    put("cost", Value.count(searches.stream().mapToDouble(JoinSearch::cost).sum()));
    put("plans", Value.count(searches.stream().mapToLong(JoinSearch::plansConsidered).sum()));
    ofQuery.put(
        "order",
        () ->
            Value.text(
                searches.stream()
                    .map(search -> search.describe(search.tree()))
                    .collect(Collectors.joining("; "))));
    ofQuery.put(
        "joins",
        () ->
            Value.text(
                searches.stream()
                    .flatMap(search -> joinedSets(search.tree(), search.relationNames()))
                    .sorted(
                        Comparator.comparingInt(List<String>::size).thenComparing(List::toString))
                    .map(names -> "(" + String.join(" ", names) + ")")
                    .collect(Collectors.joining(", "))));
    ofQuery.put(
        "refused",
        () ->
            Value.text(
                searches.stream()
                    .flatMap(search -> search.refusals().stream())
                    .map(JoinSearch.Refusal::describe)
                    .collect(Collectors.joining(" "))));
  }

  /** The sorted names of the tables under each join, which say nothing of the side it stores. */
  private static Stream<List<String>> joinedSets(JoinTree tree, List<String> names) {
    if (!(tree instanceof JoinTree.Branch join)) {
      return Stream.empty();
    }
    return Stream.concat(
        Stream.concat(joinedSets(join.left(), names), joinedSets(join.right(), names)),
        Stream.of(join.relations().members().stream().map(names::get).sorted().toList()));
  }

  private void put(String name, Value value) {
    ofQuery.put(name, () -> value);
  }

  private void readRows(Outcome outcome) {
    List<String> rows = new ArrayList<>();
    Value first = new Value("NULL", "NULL", 0);
    for (RowCursor row = new RowCursor(outcome); row.next(); ) {
      if (rows.isEmpty() && !row.isNull(0)) {
        String text = String.valueOf(row.getString(0));
        first =
            switch (row.getObject(0)) {
              case Long whole ->
                  new Value(String.format(Locale.ROOT, "%,d", whole), text, whole.doubleValue());
              case Number number -> new Value(text, text, number.doubleValue());
              case null, default -> Value.text(text);
            };
      }
      List<String> cells = new ArrayList<>();
      for (int column = 0; column < outcome.names().size(); column++) {
        cells.add(Objects.requireNonNullElse(row.getString(column), "NULL"));
      }
      rows.add(String.join(" ", cells));
    }
    put("value", first);
    put("result", Value.text(String.join(", ", rows)));
  }

  /** The measurement of that name: of the query, or after a dot, of one of its operators. */
  Value get(String name) {
    int dot = name.indexOf('.');
    if (dot < 0) {
      return find(ofQuery, name, "measurement").get();
    }
    return find(
        ofOperator(find(operators(), name.substring(0, dot), "operator or table")),
        name.substring(dot + 1),
        "measurement");
  }

  /**
   * Operators by name and scans by alias. Of several with one name, the highest in the plan counts.
   */
  private Map<String, OperatorProfile> operators() {
    Map<String, OperatorProfile> byName = new LinkedHashMap<>();
    for (OperatorProfile operator : profile.operators()) {
      byName.put(operator.name(), operator);
      if (operator.node() instanceof PhysicalNode.TableScan scan) {
        byName.put(scan.scan().alias(), operator);
      }
    }
    return byName;
  }

  private static Map<String, Value> ofOperator(OperatorProfile operator) {
    Counters counters = operator.counters();
    Map<String, Value> values = new LinkedHashMap<>();
    values.put("rows", Value.count(counters.rowsOut.sum()));
    values.put("rows_in", Value.count(counters.rowsIn.sum()));
    values.put("rows_built", Value.count(counters.rowsBuilt.sum()));
    values.put("estimate", Value.count(operator.estimatedRows()));
    values.put("before_first", Value.count(counters.rowsBeforeFirstOutput.get()));
    values.put("entries", Value.count(counters.entries.sum()));
    values.put("memory", Value.bytes(operator.peakMemoryBytes()));
    values.put("null_keys", Value.count(counters.nullKeys.sum()));
    values.put(
        "null_keys_filtered",
        Value.count(operator.filters().stream().mapToLong(each -> each.nullKeys().sum()).sum()));
    values.put("chain_steps", Value.count(counters.chainSteps.sum()));
    values.put("time", Value.nanos(counters.nanos.sum()));
    values.put("kind", Value.text(CostProfiles.of(operator.node()).title()));
    return values;
  }

  static <T> T find(Map<String, T> known, String name, String what) {
    T found = known.get(name);
    if (found == null) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "there is no %s \"%s\"%s"
              .formatted(
                  what,
                  name,
                  known.isEmpty() ? "" : "; there are " + String.join(", ", known.keySet())));
    }
    return found;
  }
}
