package dev.dovetail.tools.compare;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One query under each contender. */
public record OrderComparison(String name, String sql, List<Measurement> measurements) {
  public Measurement of(Contender contender) {
    return measurements.stream()
        .filter(each -> each.contender().equals(contender))
        .findFirst()
        .orElseThrow();
  }

  /** Greedy, under the same filters. */
  public Measurement baselineFor(Measurement measurement) {
    String filters = measurement.contender().filters();
    return measurements.stream()
        .filter(each -> each.isBaseline() && each.contender().filters().equals(filters))
        .findFirst()
        .orElseThrow();
  }

  public Verdict verdict(Measurement measurement) {
    return Verdict.of(baselineFor(measurement), measurement);
  }

  /** Whether all the runs that finished returned the same rows. */
  public boolean resultsAgree() {
    Set<Long> checksums = new HashSet<>();
    for (Measurement measurement : measurements) {
      if (measurement.ending() instanceof Measurement.Finished finished) {
        checksums.add(finished.checksum());
      }
    }
    return checksums.size() <= 1;
  }
}
