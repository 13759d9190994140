package dev.dovetail.exec.profile;

import java.util.List;
import java.util.Locale;

/**
 * A build side that turned out far from its estimate, and what came of planning again.
 *
 * @param buildId the id of the build side's top operator
 * @param tables the tables that it reads
 * @param costBefore of the remaining joins in their first order, given the true size
 */
public record Replanned(
    int buildId,
    List<String> tables,
    double estimatedRows,
    long actualRows,
    double costBefore,
    double costAfter,
    boolean orderChanged) {
  public String describe() {
    return String.format(
        Locale.ROOT,
        "Planned again: {%s} had %,d rows, not the estimated %,.0f. %s",
        String.join(", ", tables),
        actualRows,
        estimatedRows,
        orderChanged
            ? String.format(
                Locale.ROOT,
                "The remaining joins got a new order, of cost %,.0f instead of %,.0f",
                costAfter,
                costBefore)
            : "The order stayed, as no other was much cheaper");
  }
}
