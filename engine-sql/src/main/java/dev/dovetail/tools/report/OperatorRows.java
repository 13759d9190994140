package dev.dovetail.tools.report;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.sql.explain.CostAnswers;
import dev.dovetail.sql.session.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A run as a table for a spreadsheet or a handout: a row for each operator, in the plan's order.
 */
public final class OperatorRows {
  private record Field(
      String name, SqlType type, Function<OperatorProfile, @Nullable Object> value) {}

  private OperatorRows() {}

  /** The names are those of the JSON profile. With {@code costs}, the declared answers follow. */
  public static Outcome of(ProfiledRun run, boolean costs) {
    List<Field> fields =
        new ArrayList<>(
            List.of(
                count("id", operator -> (long) operator.id()),
                count("parent_id", operator -> parentOf(operator, run)),
                new Field("name", SqlType.VARCHAR, OperatorProfile::name),
                new Field("detail", SqlType.VARCHAR, OperatorProfile::detail),
                count("estimated_rows", operator -> Math.round(operator.estimatedRows())),
                count("actual_rows", operator -> operator.counters().rowsOut.sum()),
                count("rows_in", operator -> operator.counters().rowsIn.sum()),
                count("rows_built", operator -> operator.counters().rowsBuilt.sum()),
                count("rows_before_first_output", OperatorRows::beforeFirstOutput),
                count("entries", operator -> operator.counters().entries.sum()),
                count("null_keys", operator -> operator.counters().nullKeys.sum()),
                count("nanos", operator -> operator.counters().nanos.sum()),
                count("peak_memory_bytes", OperatorProfile::peakMemoryBytes)));
    if (costs) {
      for (String name : CostAnswers.declared(run.profile().root()).keySet()) {
        fields.add(
            new Field(name, SqlType.VARCHAR, operator -> CostAnswers.declared(operator).get(name)));
      }
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    addRows(run.profile().root(), fields, rows);
    return Outcome.of(
        "SELECT",
        fields.stream().map(Field::name).toList(),
        fields.stream().map(Field::type).toList(),
        rows);
  }

  private static void addRows(
      OperatorProfile operator, List<Field> fields, List<List<@Nullable Object>> rows) {
    List<@Nullable Object> row = new ArrayList<>();
    fields.forEach(field -> row.add(field.value().apply(operator)));
    rows.add(row);
    operator.children().forEach(child -> addRows(child, fields, rows));
  }

  private static Field count(String name, Function<OperatorProfile, @Nullable Object> value) {
    return new Field(name, SqlType.BIGINT, value);
  }

  private static @Nullable Long parentOf(OperatorProfile operator, ProfiledRun run) {
    return run.profile().operators().stream()
        .filter(each -> each.children().contains(operator))
        .map(parent -> (long) parent.id())
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Long beforeFirstOutput(OperatorProfile operator) {
    long rows = operator.counters().rowsBeforeFirstOutput.get();
    return rows < 0 || operator.children().isEmpty() ? null : rows;
  }
}
