package dev.dovetail.exec.accumulate;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * At most one value per group, of any type. Text is kept as a pool and a code: a frozen pool is
 * only referred to, and other text is copied. So is text that is merged in, unless the states that
 * it comes from are {@link AggregateStates#freeze frozen}.
 */
final class KeptValues {
  private static final int REFERENCE_BYTES = 8;
  private static final int TOLERATED_GARBAGE = 4096;

  private final ValueOrder order;
  private final @Nullable StringPool dictionary;
  private final boolean hasPools;
  private final boolean hasHigh;
  private final MemoryAccount memory;
  private final AtomicBoolean frozen;
  private boolean[] present = {};
  private long[] values = {};
  private long[] high = {};
  private StringPool[] pools = {};
  private MemoryAccount copyMemory;
  private StringPool copies;

  KeptValues(Accumulator.Setup setup, int argument) {
    this(setup, setup.shape(argument));
  }

  KeptValues(Accumulator.Setup setup, ColumnShape shape) {
    SqlType type = shape.type();
    this.order = ValueOrder.of(type);
    this.dictionary = shape.dictionary();
    this.hasPools = type.isText() && dictionary == null;
    this.hasHigh =
        type.kind() == SqlType.Kind.INTERVAL || (type.isWideDecimal() && shape.range() == null);
    this.memory = setup.memory();
    this.frozen = setup.frozen();
    this.copyMemory = memory.temporary();
    this.copies = hasPools ? new StringPool(copyMemory) : StringPool.EMPTY;
  }

  void grow(int groups) {
    present = memory.grow(present, groups);
    values = memory.grow(values, groups);
    high = hasHigh ? memory.grow(high, groups) : high;
    if (hasPools && pools.length < values.length) {
      memory.reserve((long) REFERENCE_BYTES * (values.length - pools.length));
      pools = Arrays.copyOf(pools, values.length);
    }
  }

  /** Which groups have a value. A caller may mark a group just before it sets one. */
  boolean[] present() {
    return present;
  }

  void set(int group, Vector source, int row) {
    present[group] = true;
    values[group] = source.values()[row];
    if (hasHigh) {
      high[group] = source.highAt(row);
    } else if (hasPools && source.strings().isFrozen()) {
      pools[group] = source.strings();
    } else if (hasPools) {
      values[group] = copies.add(source.strings(), (int) values[group]);
      pools[group] = copies;
    }
  }

  void set(int group, KeptValues source, int sourceGroup) {
    present[group] = true;
    values[group] = source.values[sourceGroup];
    if (hasHigh) {
      high[group] = source.high[sourceGroup];
    } else if (hasPools) {
      StringPool pool = source.pools[sourceGroup];
      if (pool == copies || pool.isFrozen() || source.frozen.get()) {
        pools[group] = pool;
      } else {
        values[group] = copies.add(pool, (int) values[group]);
        pools[group] = copies;
        dropReplacedText();
      }
    }
  }

  /** Negative if the row's value is less than the group's. */
  int compare(Vector source, int row, int group) {
    return compare(
        source.values()[row],
        source.highAt(row),
        order == ValueOrder.TEXT ? source.strings() : StringPool.EMPTY,
        group);
  }

  int compare(KeptValues source, int sourceGroup, int group) {
    return compare(
        source.values[sourceGroup], source.highAt(sourceGroup), source.poolOf(sourceGroup), group);
  }

  private int compare(long value, long upperHalf, StringPool pool, int group) {
    long kept = values[group];
    return switch (order) {
      case EXACT -> ValueOrder.compareWide(upperHalf, value, highAt(group), kept);
      case LONG -> Long.compare(value, kept);
      case FLOATING -> Long.compare(Doubles.sortable(value), Doubles.sortable(kept));
      case TEXT ->
          value == kept && pool == poolOf(group)
              ? 0
              : pool.compare((int) value, poolOf(group), (int) kept);
    };
  }

  /** Drops the copies of text that has since been replaced, if they outnumber the groups. */
  void dropReplacedText() {
    if (copies.size() < 2L * values.length + TOLERATED_GARBAGE) {
      return;
    }
    StringPool old = copies;
    MemoryAccount oldMemory = copyMemory;
    copyMemory = memory.temporary();
    copies = new StringPool(copyMemory);
    for (int group = 0; group < pools.length; group++) {
      if (pools[group] == old && present[group]) {
        values[group] = copies.add(old, (int) values[group]);
        pools[group] = copies;
      }
    }
    oldMemory.close();
  }

  void clear(int groups) {
    Arrays.fill(present, 0, groups, false);
    if (hasPools) {
      copies.clear();
    }
  }

  void write(int[] groups, int count, Vector out) {
    long[] target = out.reset(count);
    for (int i = 0; i < count; i++) {
      target[i] = values[groups[i]];
      if (!present[groups[i]]) {
        out.writableNulls(count)[i] = true;
      }
    }
    for (int i = 0; hasHigh && i < count; i++) {
      if (present[groups[i]] && high[groups[i]] != target[i] >> 63) {
        out.writableHigh(count)[i] = high[groups[i]];
      }
    }
    if (dictionary != null) {
      out.useStrings(dictionary);
    } else if (hasPools) {
      writeText(groups, count, out);
    }
  }

  private void writeText(int[] groups, int count, Vector out) {
    StringPool common = StringPool.EMPTY;
    boolean mixed = false;
    for (int i = 0; i < count && !mixed; i++) {
      if (present[groups[i]]) {
        mixed = common != StringPool.EMPTY && common != pools[groups[i]];
        common = pools[groups[i]];
      }
    }
    if (!mixed) {
      out.useStrings(common);
      return;
    }
    out.countTextAgainst(memory);
    StringPool text = out.resetStrings();
    long[] codes = out.values();
    for (int i = 0; i < count; i++) {
      codes[i] = present[groups[i]] ? text.add(pools[groups[i]], (int) codes[i]) : 0;
    }
  }

  private long highAt(int group) {
    return hasHigh ? high[group] : values[group] >> 63;
  }

  private StringPool poolOf(int group) {
    return hasPools ? pools[group] : dictionary != null ? dictionary : StringPool.EMPTY;
  }
}
