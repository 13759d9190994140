package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.profile.FilterProfile;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows with a NULL key that a join filter drops, and that its join therefore never sees.
 * It reads only validity bits, so it is the same however the filter tests the keys.
 */
final class DroppedNullKeys {
  private final int[] ordinals;
  private final LongAdder total;

  DroppedNullKeys(Scan scan, FilterProfile filter) {
    this.ordinals = filter.targetColumns().stream().mapToInt(scan::ordinalOf).toArray();
    this.total = filter.nullKeys();
  }

  /** For the rows that the filter is about to test. */
  void countAmong(Survivors survivors) {
    if (survivors.count() > 0 && mayHaveNulls(survivors.morsel())) {
      count(survivors.morsel(), survivors.copyAsMask(MemoryAccount.unlimited()));
    }
  }

  /** For a morsel that the filter rules out unread; of a second scan, just its selected rows. */
  void countSkipped(Morsel morsel, long @Nullable [] selected) {
    if (mayHaveNulls(morsel)) {
      long[] mask = new long[RowMasks.wordsFor(morsel.count())];
      RowMasks.setAll(mask, morsel.count());
      count(morsel, selected == null ? mask : selected.clone());
    }
  }

  private boolean mayHaveNulls(Morsel morsel) {
    return Arrays.stream(ordinals).anyMatch(each -> morsel.chunk().column(each).nullCount() > 0);
  }

  private void count(Morsel morsel, long[] mask) {
    int rows = RowMasks.count(mask, morsel.count());
    for (int ordinal : ordinals) {
      RowMasks.clearNulls(morsel.chunk().column(ordinal), morsel.from(), morsel.count(), mask);
    }
    total.add(rows - RowMasks.count(mask, morsel.count()));
  }
}
