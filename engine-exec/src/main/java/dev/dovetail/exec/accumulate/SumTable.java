package dev.dovetail.exec.accumulate;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Prefetch;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the exact sums and counts of one thread. A group's slots lie side by side, so a row touches
 * one cache line, and one loop updates several of them:
 *
 * <pre>
 *   totals:  | sum(a) sum(b) count(*) | sum(a) sum(b) count(*) | ...
 *                   group 0                   group 1
 * </pre>
 *
 * <p>A count is a sum of ones, and a NULL adds zero. An exact sum is {@code total + carry * 2^64}.
 * While the argument's range and the number of rows so far rule out an overflow, nothing is
 * checked. After that each addition is, and {@code carries} is allocated only when one does
 * overflow.
 */
final class SumTable {
  enum Kind {
    COUNT,
    EXACT
  }

  /** One running total. The first {@code uncheckedRows} rows cannot overflow it. */
  record Slot(Kind kind, Argument argument, long uncheckedRows) {}

  private final Slot[] slots;
  private final ArgumentReader[] readers;
  private final MemoryAccount memory;
  private final int stride;
  private final boolean fastPaths;
  private final @Nullable Stripes stripes;
  private int groupCount;
  private long[] totals = {};
  private long @Nullable [] carries;

  /** An upper bound on the rows in any one total. */
  private long rowsAdded;

  private final long[][] terms;
  private final long[][] scratch;

  SumTable(List<Slot> slots, Layout input, boolean fastPaths, MemoryAccount memory) {
    this.slots = slots.toArray(Slot[]::new);
    this.readers =
        slots.stream()
            .map(slot -> new ArgumentReader(slot.argument(), input))
            .toArray(ArgumentReader[]::new);
    this.memory = memory;
    this.stride = slots.size();
    this.fastPaths = fastPaths;
    this.stripes = fastPaths && stride > 0 ? new Stripes(stride) : null;
    this.terms = new long[stride][];
    this.scratch = new long[stride][0];
  }

  void grow(int groups) {
    groupCount = groups;
    totals = memory.grow(totals, (long) groups * stride);
    carries = carries == null ? null : memory.grow(carries, totals.length);
  }

  void clear(int groups) {
    Arrays.fill(totals, 0, groups * stride, 0);
    if (carries != null) {
      Arrays.fill(carries, 0, groups * stride, 0);
    }
    rowsAdded = 0;
  }

  void add(Batch batch, int[] groupOfRow) {
    int count = batch.rowCount();
    readTerms(batch, groupOfRow);
    boolean striped = stripes != null && stripes.assign(groupOfRow, count, groupCount);
    int slot = 0;
    while (slot < stride) {
      int width = 0;
      while (slot + width < stride && width < SumKernels.MAX_WIDTH && isUnchecked(slot + width)) {
        width++;
      }
      if (width > 0 && striped && stripes != null) {
        stripes.add(terms, slot, width, count, totals);
      } else if (width > 0) {
        SumKernels.add(terms, slot, width, groupOfRow, count, totals, stride);

      } else {
        addChecked(terms[slot], groupOfRow, count, slot);
      }
      slot += Math.max(width, 1);
    }
  }

  void addToOneGroup(Batch batch, int[] zeros) {
    int count = batch.rowCount();
    readTerms(batch, zeros);
    for (int slot = 0; slot < stride; slot++) {
      if (slots[slot].kind() == Kind.COUNT && slots[slot].argument().equals(Argument.EVERY_ROW)) {
        totals[slot] += count;
      } else if (isUnchecked(slot)) {
        totals[slot] += SumKernels.sum(terms[slot], count);

      } else if (fastPaths) {
        addByHalves(terms[slot], count, slot);
      } else {
        addChecked(terms[slot], zeros, count, slot);
      }
    }
  }

  void merge(SumTable other, int[] otherGroups, int[] ownGroups, int count) {
    rowsAdded = Long.MAX_VALUE;
    long[] from = other.totals;
    Prefetch.of(from, stride, otherGroups, count);
    Prefetch.of(totals, stride, ownGroups, count);
    for (int i = 0; i < count; i++) {
      int source = otherGroups[i] * stride;
      int target = ownGroups[i] * stride;
      for (int slot = 0; slot < stride; slot++) {
        addChecked(target + slot, from[source + slot]);
        long carry = other.carryAt(source + slot);
        if (carry != 0) {
          carry(target + slot, carry);
        }
      }
    }
  }

  void writeCounts(int slot, int[] groups, int count, Vector out) {
    long[] values = out.reset(count);
    for (int i = 0; i < count; i++) {
      values[i] = totals[groups[i] * stride + slot];
    }
  }

  /** {@code countSlot} is -1 if every group has a term. */
  void writeSums(int sumSlot, int countSlot, SqlType type, int[] groups, int count, Vector out) {
    writeCounts(sumSlot, groups, count, out);
    for (int i = 0; carries != null && i < count; i++) {
      ExactSums.widen(out, i, count, carries[groups[i] * stride + sumSlot], type);
    }
    for (int i = 0; countSlot >= 0 && i < count; i++) {
      if (totals[groups[i] * stride + countSlot] == 0) {
        out.writableNulls(count)[i] = true;
      }
    }
  }

  void writeAverages(int sumSlot, int countSlot, int[] groups, int count, Vector out) {
    long[] values = out.reset(count);
    int scale = slots[sumSlot].argument().value().type().scale();
    for (int i = 0; i < count; i++) {
      int at = groups[i] * stride + sumSlot;
      long rows = totals[groups[i] * stride + countSlot];
      if (rows == 0) {
        out.writableNulls(count)[i] = true;
      } else {
        values[i] =
            Double.doubleToRawLongBits(ExactSums.average(totals[at], carryAt(at), scale, rows));
      }
    }
  }

  private long carryAt(int at) {
    return carries == null ? 0 : carries[at];
  }

  private boolean isUnchecked(int slot) {
    return rowsAdded <= slots[slot].uncheckedRows();
  }

  /** Finds what each row adds to each slot. Upper halves, being rare, are added on the spot. */
  private void readTerms(Batch batch, int[] groupOfRow) {
    int count = batch.rowCount();
    rowsAdded = Math.min(rowsAdded, Long.MAX_VALUE - count) + count;
    for (int slot = 0; slot < stride; slot++) {
      Vector argument = readers[slot].read(batch);
      boolean[] nulls = argument.nulls();
      if (slots[slot].kind() == Kind.COUNT && slots[slot].argument().equals(Argument.EVERY_ROW)) {
        terms[slot] = argument.values();
      } else if (slots[slot].kind() == Kind.COUNT) {
        terms[slot] = SumKernels.onesWherePresent(nulls, count, scratch(slot, count));
      } else {
        terms[slot] =
            nulls == null
                ? argument.values()
                : SumKernels.zeroWhereNull(argument.values(), nulls, count, scratch(slot, count));
        if (argument.high() != null) {
          addUpperHalves(argument, groupOfRow, count, slot);
        }
      }
    }
  }

  private long[] scratch(int slot, int count) {
    if (scratch[slot].length < count) {
      scratch[slot] = new long[Math.max(count, 2 * scratch[slot].length)];
    }
    return scratch[slot];
  }

  private void addUpperHalves(Vector argument, int[] groupOfRow, int count, int slot) {
    for (int i = 0; i < count; i++) {
      long amount = ExactSums.carryOf(argument, i);
      if (amount != 0 && !argument.isNull(i)) {
        carry(groupOfRow[i] * stride + slot, amount);
      }
    }
  }

  /** Adds up the upper and the lower 32 bits apart, as neither sum can overflow within a batch. */
  private void addByHalves(long[] values, int count, int at) {
    long lower = 0;
    long upper = 0;
    for (int i = 0; i < count; i++) {
      lower += values[i] & 0xFFFF_FFFFL;
      upper += values[i] >> 32;
    }
    addChecked(at, lower);
    addChecked(at, upper << 32);
    long beyond = (upper >> 32) - (upper << 32 >> 63);
    if (beyond != 0) {
      carry(at, beyond);
    }
  }

  private void addChecked(long[] values, int[] groupOfRow, int count, int slot) {
    for (int i = 0; i < count; i++) {
      addChecked(groupOfRow[i] * stride + slot, values[i]);
    }
  }

  private void addChecked(int at, long value) {
    long before = totals[at];
    totals[at] = before + value;
    if (ExactSums.overflows(before, value)) {
      carry(at, Long.signum(value));
    }
  }

  /** Synchronized because threads that merge at the same time may race to allocate. */
  private synchronized long[] allocateCarries() {
    if (carries == null) {
      carries = memory.newLongs(totals.length);
    }
    return carries;
  }

  private void carry(int at, long amount) {
    long[] known = carries;
    long[] all = known != null ? known : allocateCarries();
    if (ExactSums.overflows(all[at], amount)) {
      throw ExactSums.outOfRange(
          SqlType.decimal(
              SqlType.MAX_PRECISION, slots[at % stride].argument().value().type().scale()));
    }
    all[at] += amount;
  }
}
