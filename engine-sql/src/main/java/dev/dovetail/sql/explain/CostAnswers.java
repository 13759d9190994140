package dev.dovetail.sql.explain;

import dev.dovetail.exec.format.json.Json;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.CostProfile;
import dev.dovetail.exec.profile.CostProfiles;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts what a run measured beside the answers that an operator declares in its {@link CostProfile}.
 */
public final class CostAnswers {
  /** {@code measured} is empty before a run, and where nothing measures the answer. */
  public record Answer(String question, String declared, String measured) {}

  private static final int LONGEST_DETAIL = 400;

  private final QueryProfile profile;
  private final @Nullable Estimates estimates;

  /** With {@code measured}, the query has been run. */
  public CostAnswers(QueryProfile profile, boolean measured) {
    this.profile = profile;
    this.estimates = measured ? new Estimates(profile) : null;
  }

  /**
   * The five answers. State has two lines, as holding rows and delaying them are separate costs.
   */
  public List<Answer> of(OperatorProfile operator) {
    CostProfile cost = CostProfiles.of(operator.node());
    return List.of(
        new Answer(
            "Multiplicity",
            cost.multiplicity(),
            estimates == null ? "" : rows(operator, estimates)),
        new Answer("State", cost.state() + growth(cost), estimates == null ? "" : state(operator)),
        new Answer(
            "Blocking", cost.blocking().sentence(), estimates == null ? "" : firstOutput(operator)),
        new Answer("Requires", cost.requires(), ""),
        new Answer("Provides", cost.provides(), ""),
        new Answer("NULLs", cost.nulls(), estimates == null ? "" : NullKeys.describe(operator)));
  }

  /** Every operator's answers, in the order of the drawn plan. */
  public List<String> lines(int width) {
    List<String> lines = new ArrayList<>();
    addLines(profile.root(), width, lines);
    return lines;
  }

  private void addLines(OperatorProfile operator, int width, List<String> lines) {
    String detail = operator.detail();
    lines.add("");
    lines.addAll(
        Prose.wrap(
            operator.name() + (detail.isEmpty() ? "" : " "),
            detail.length() > LONGEST_DETAIL ? detail.substring(0, LONGEST_DETAIL) + "..." : detail,
            width));
    for (Answer answer : of(operator)) {
      lines.addAll(Prose.wrap("  %-14s".formatted(answer.question()), answer.declared(), width));
      if (!answer.measured().isEmpty()) {
        lines.addAll(Prose.wrap(" ".repeat(16) + "Measured: ", answer.measured(), width));
      }
    }
    operator.children().forEach(child -> addLines(child, width, lines));
  }

  /** The declared answers, under the names that programs read them by. */
  public static Map<String, Object> declared(OperatorProfile operator) {
    CostProfile cost = CostProfiles.of(operator.node());
    return Json.object(
        "multiplicity",
        cost.multiplicity(),
        "state",
        cost.state(),
        "state_grows_with",
        cost.sizedBy(),
        "first_output",
        cost.blocking().label(),
        "requires",
        cost.requires(),
        "provides",
        cost.provides(),
        "nulls",
        cost.nulls());
  }

  private static String growth(CostProfile cost) {
    return switch (cost.growth()) {
      case NONE -> "";
      case CONSTANT -> " Does not grow with the input.";
      case MORSEL -> " Barely grows with the input.";
      default ->
          " Grows with "
              + quantity(cost.growth())
              + (cost.lesserGrowth() == CostProfile.Growth.NONE
                  ? "."
                  : ", and with " + quantity(cost.lesserGrowth()) + ".");
    };
  }

  private static String quantity(CostProfile.Growth growth) {
    return switch (growth) {
      case LIMIT -> "k, which is LIMIT plus OFFSET";
      case BUILD_ROWS -> "the build side alone";
      case INPUT_ROWS -> "N, the input's rows";
      default -> "the " + growth.label();
    };
  }

  private static String rows(OperatorProfile operator, Estimates estimates) {
    Counters counters = operator.counters();
    String in = Prose.count(counters.rowsIn.sum(), "row");
    String input =
        switch (operator.node()) {
          case PhysicalNode.TableScan scan ->
              Prose.count(scan.scan().table().rowCount(), "row") + " in the table, ";
          case PhysicalNode.HashJoin _ ->
              in + " probed, " + Prose.count(counters.rowsBuilt.sum()) + built(operator) + ", ";
          case PhysicalNode.Share _ ->
              Prose.count(counters.rowsBuilt.sum(), "row")
                  + " stored, "
                  + Prose.count(counters.rowsIn.sum())
                  + " in, ";
          default -> operator.children().isEmpty() ? "" : in + " in, ";
        };
    return "%s%s out. Estimated %s, %s."
        .formatted(
            input,
            Prose.count(counters.rowsOut.sum()),
            Prose.count(operator.estimatedRows()),
            estimates.verdict(operator));
  }

  private static String built(OperatorProfile join) {
    long unstored = NullKeys.unstored(join);
    return unstored == 0
        ? " built"
        : " built (and %s left out for a NULL key)".formatted(Prose.count(unstored));
  }

  private static String state(OperatorProfile operator) {
    long entries = operator.counters().entries.sum();
    if (entries == 0 && operator.peakMemoryBytes() == 0) {
      return "No memory held.";
    }
    return MemoryPool.describe(operator.peakMemoryBytes())
        + " at the peak"
        + (entries == 0
            ? "."
            : ", for " + Prose.count(entries) + (entries == 1 ? " entry." : " entries."));
  }

  private static String firstOutput(OperatorProfile operator) {
    if (operator.children().isEmpty()) {
      return "";
    }
    Counters counters = operator.counters();
    long before = counters.rowsBeforeFirstOutput.get();
    long unstored = NullKeys.unstored(operator);
    return before < 0
        ? "No row left it."
        : "%s of %s consumed before the first output."
            .formatted(
                Prose.count(before + unstored),
                Prose.count(counters.rowsIn.sum() + counters.rowsBuilt.sum() + unstored, "row"));
  }
}
