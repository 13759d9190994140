package dev.dovetail.tools.compare;

import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.Outcome;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays comparisons out as rows, and as text. */
public final class ComparisonReport {
  private static final SqlType MILLISECONDS = SqlType.decimal(18, 2);
  private static final SqlType SHORT_MILLISECONDS = SqlType.decimal(9, 2);

  private record Row(String query, Measurement measurement) {}

  private record Field(String name, SqlType type, Function<Row, @Nullable Object> value) {}

  private static final List<Field> MEASURES =
      List.of(
          new Field("query", SqlType.VARCHAR, Row::query),
          new Field(
              "filters",
              SqlType.VARCHAR,
              row -> row.measurement().filters().name().toLowerCase(Locale.ROOT)),
          new Field("order", SqlType.VARCHAR, row -> row.measurement().title()),
          new Field(
              "plan_ms", MILLISECONDS, row -> milliseconds(row.measurement().planningNanos())),
          new Field("plans", SqlType.BIGINT, row -> row.measurement().plansConsidered()),
          new Field(
              "est_cost", SqlType.BIGINT, row -> Math.round(row.measurement().estimatedCost())),
          ifFinished("join_rows", SqlType.BIGINT, Measurement.Finished::joinRows),
          ifFinished("run_ms", MILLISECONDS, run -> milliseconds(run.medianNanos())),
          ifFinished("spread_ms", MILLISECONDS, run -> milliseconds(run.spreadNanos())));

  private static final List<Field> FOR_PEOPLE =
      List.of(
          new Field(
              "checksum",
              SqlType.VARCHAR,
              row ->
                  row.measurement().ending() instanceof Measurement.Finished run
                      ? checksum(run).substring(0, 8)
                      : status(row)));

  private static final List<Field> FOR_PROGRAMS =
      List.of(
          ifFinished("timed_runs", SqlType.BIGINT, run -> (long) run.runNanos().size()),
          ifFinished("result_rows", SqlType.BIGINT, Measurement.Finished::resultRows),
          ifFinished("checksum", SqlType.VARCHAR, ComparisonReport::checksum),
          new Field("status", SqlType.VARCHAR, ComparisonReport::status),
          new Field(
              "join_trees",
              SqlType.VARCHAR,
              row ->
                  row.measurement().searches().stream()
                      .map(search -> search.describe(search.tree()))
                      .collect(Collectors.joining("; "))));

  private ComparisonReport() {}

  /** A row per measurement. {@code full} adds the columns that would not fit on a screen. */
  public static Outcome table(List<OrderComparison> comparisons, boolean full) {
    List<Field> fields =
        Stream.concat(MEASURES.stream(), (full ? FOR_PROGRAMS : FOR_PEOPLE).stream()).toList();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (OrderComparison comparison : comparisons) {
      for (Measurement measurement : comparison.measurements()) {
        List<@Nullable Object> values = new ArrayList<>();
        fields.forEach(
            field -> values.add(field.value().apply(new Row(comparison.name(), measurement))));
        rows.add(values);
      }
    }
    return Outcome.of(
        "SELECT",
        fields.stream().map(Field::name).toList(),
        IntStream.range(0, fields.size())
            .mapToObj(i -> full ? fields.get(i).type() : narrowed(fields.get(i).type(), rows, i))
            .toList(),
        rows);
  }

  /** A type's name heads its column, where that of the full decimal is wider than any time. */
  private static SqlType narrowed(SqlType type, List<List<@Nullable Object>> rows, int column) {
    boolean fits =
        rows.stream()
            .allMatch(row ->
                !(row.get(column) instanceof BigDecimal time)
                    || time.precision() <= SHORT_MILLISECONDS.precision());
    return type.equals(MILLISECONDS) && fits ? SHORT_MILLISECONDS : type;
  }

  /** Each order's join trees, with estimated rows. Join filters do not change them. */
  public static List<String> trees(OrderComparison comparison) {
    List<String> lines = new ArrayList<>();
    for (Measurement measurement : comparison.measurements()) {
      if (measurement.filters() == JoinFilters.OFF && !measurement.searches().isEmpty()) {
        lines.add("");
        lines.add(measurement.title() + ", with estimated rows:");
        measurement
            .searches()
            .forEach(search -> draw(search.tree(), search.relationNames(), "  ", "  ", lines));
      }
    }
    return lines;
  }

  /** Each contestant's totals, over the queries that all of them finished. */
  public static List<String> totals(List<OrderComparison> comparisons) {
    List<List<Measurement.Finished>> complete = new ArrayList<>();
    for (OrderComparison comparison : comparisons) {
      if (comparison.measurements().stream()
          .allMatch(each -> each.ending() instanceof Measurement.Finished)) {
        complete.add(
            comparison.measurements().stream()
                .map(each -> (Measurement.Finished) each.ending())
                .toList());
      }
    }
    if (complete.isEmpty()) {
      return List.of();
    }
    List<String> lines =
        new ArrayList<>(
            List.of(
                "", "Totals of the " + complete.size() + " queries that finished in every order:"));
    List<Measurement> contestants = comparisons.getFirst().measurements();
    for (int i = 0; i < contestants.size(); i++) {
      long rows = 0;
      long nanos = 0;
      for (List<Measurement.Finished> runs : complete) {
        rows += runs.get(i).joinRows();
        nanos += runs.get(i).medianNanos();
      }
      Measurement contestant = contestants.get(i);
      lines.add(
          String.format(
                  Locale.ROOT,
                  "  filters %-11s %-8s %,15d join rows %,10.1f ms",
                  contestant.filters(),
                  contestant.order(),
                  rows,
                  nanos / 1e6)
              .toLowerCase(Locale.ROOT));
    }
    return lines;
  }

  private static void draw(
      JoinTree tree, List<String> names, String lead, String indent, List<String> lines) {
    String label =
        switch (tree) {
          case JoinTree.Leaf leaf -> names.get(leaf.relation());
          case JoinTree.Branch join -> join.kind().name().toLowerCase(Locale.ROOT) + " join";
        };
    lines.add(
        String.format(
            Locale.ROOT,
            tree.rows() < 1e15 ? "%-56s %,15.0f" : "%-56s %15.1e",
            lead + label,
            tree.rows()));
    if (tree instanceof JoinTree.Branch join) {
      draw(join.left(), names, indent + "├─ ", indent + "│  ", lines);
      draw(join.right(), names, indent + "└─ ", indent + "   ", lines);
    }
  }

  private static Field ifFinished(
      String name, SqlType type, Function<Measurement.Finished, Object> value) {
    return new Field(
        name,
        type,
        row ->
            row.measurement().ending() instanceof Measurement.Finished run
                ? value.apply(run)
                : null);
  }

  private static String status(Row row) {
    return row.measurement().ending() instanceof Measurement.Stopped stopped
        ? "stopped: " + stopped.reason()
        : "finished";
  }

  private static String checksum(Measurement.Finished run) {
    return "%016x".formatted(run.checksum());
  }

  private static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos / 10_000, 2);
  }
}
