package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.joinfilter.JoinFilter;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.scan.ZoneMap;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows with a NULL key that a join filter drops, and that its join therefore never sees.
 * It looks only at which keys are NULL, so it is the same however the filter tests the keys.
 */
final class DroppedNullKeys {
  private final int[] ordinals;
  private final LongAdder total;

  private DroppedNullKeys(int[] ordinals, LongAdder total) {
    this.ordinals = ordinals;
    this.total = total;
  }

  /** Null if nobody wants the count, or no key can be NULL. */
  static @Nullable DroppedNullKeys of(JoinFilter filter, Scan scan) {
    if (!filter.countsNullKeys()) {
      return null;
    }
    int[] nullable =
        filter.profile().targetColumns().stream()
            .mapToInt(scan::ordinalOf)
            .filter(ordinal -> TableSource.of(scan).shape(ordinal).nullable())
            .toArray();
    return nullable.length == 0 ? null : new DroppedNullKeys(nullable, filter.profile().nullKeys());
  }

  /** Whether the rows of a split with these zone maps need counting. */
  boolean mayOccur(IntFunction<ZoneMap> zoneMaps) {
    return Arrays.stream(ordinals).anyMatch(ordinal -> zoneMaps.apply(ordinal).nullCount() > 0);
  }

  /** Counts among the rows that the filter is about to test, or that it has ruled out unread. */
  void countAmong(Survivors survivors) {
    Morsel morsel = survivors.morsel();
    long[] mask = survivors.copyAsMask(MemoryAccount.unlimited());
    for (int ordinal : ordinals) {
      morsel.column(ordinal).clearNulls(morsel.from(), morsel.count(), mask);
    }
    total.add(survivors.count() - RowMasks.count(mask, morsel.count()));
  }
}
