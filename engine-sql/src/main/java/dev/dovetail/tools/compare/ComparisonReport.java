package dev.dovetail.tools.compare;

import dev.dovetail.core.joinorder.JoinTree;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.Outcome;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays comparisons out as rows, and as text. */
public final class ComparisonReport {
  private static final SqlType MILLISECONDS = SqlType.decimal(18, 2);
  private static final SqlType SHORT_MILLISECONDS = SqlType.decimal(9, 2);

  private record Row(String query, Measurement measurement, Verdict verdict) {}

  private record Field(String name, SqlType type, Function<Row, @Nullable Object> value) {}

  private static final List<Field> MEASURES =
      List.of(
          new Field("query", SqlType.VARCHAR, Row::query),
          new Field("filters", SqlType.VARCHAR, row -> row.measurement().contender().filters()),
          new Field("order", SqlType.VARCHAR, row -> row.measurement().title()),
          new Field("plan_ms", MILLISECONDS, row -> milliseconds(row.measurement().plan().nanos())),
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
                      .collect(Collectors.joining("; "))),
          new Field(
              "verdict",
              SqlType.VARCHAR,
              row ->
                  row.verdict().kind() == Verdict.Kind.STOPPED
                      ? null
                      : row.verdict().kind().text()),
          new Field("ratio", SqlType.DOUBLE, row -> rounded(row.verdict().ratio())),
          new Field("ratio_low", SqlType.DOUBLE, row -> rounded(row.verdict().low())),
          new Field("ratio_high", SqlType.DOUBLE, row -> rounded(row.verdict().high())));

  private ComparisonReport() {}

  /** A row per measurement. {@code full} adds the columns that would not fit on a screen. */
  public static Outcome table(List<OrderComparison> comparisons, boolean full) {
    List<Field> fields =
        Stream.concat(MEASURES.stream(), (full ? FOR_PROGRAMS : FOR_PEOPLE).stream()).toList();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (OrderComparison comparison : comparisons) {
      for (Measurement measurement : comparison.measurements()) {
        List<@Nullable Object> values = new ArrayList<>();
        Row row = new Row(comparison.name(), measurement, comparison.verdict(measurement));
        fields.forEach(field -> values.add(field.value().apply(row)));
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

  /** The join trees with their estimated rows. Contenders that chose the same share a drawing. */
  public static List<String> trees(OrderComparison comparison) {
    List<String> lines = new ArrayList<>();
    Map<List<String>, List<Measurement>> byTrees = new LinkedHashMap<>();
    for (Measurement measurement : comparison.measurements()) {
      List<String> trees = new ArrayList<>();
      measurement
          .searches()
          .forEach(search -> draw(search.tree(), search.relationNames(), "  ", "  ", trees));
      byTrees.computeIfAbsent(trees, _ -> new ArrayList<>()).add(measurement);
    }
    byTrees.remove(List.<String>of());
    byTrees.forEach((trees, owners) -> {
      lines.addAll(List.of("", titleOf(owners, comparison) + ", with estimated rows:"));
      lines.addAll(trees);
    });
    return lines;
  }

  /** The filters are named only for a contender whose trees depend on them. */
  private static String titleOf(List<Measurement> owners, OrderComparison comparison) {
    return owners.stream()
        .map(owner ->
            comparison.measurements().stream()
                    .filter(other -> other.title().equals(owner.title()))
                    .allMatch(owners::contains)
                ? owner.title()
                : owner.title() + " (filters " + owner.contender().filters() + ")")
        .distinct()
        .collect(Collectors.joining(" and "));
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

  private static @Nullable Double rounded(@Nullable Double ratio) {
    return ratio == null ? null : BigDecimal.valueOf(ratio).round(new MathContext(5)).doubleValue();
  }

  private static BigDecimal milliseconds(long nanos) {
    return BigDecimal.valueOf(nanos / 10_000, 2);
  }
}
