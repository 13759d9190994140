package dev.dovetail.tools.compare;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One query under each join order, first with join filters off and then with them on. */
public record OrderComparison(String name, String sql, List<Measurement> measurements) {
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
