package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the sums and counts of one thread. A group's slots lie side by side, so a row touches one
 * cache line, and one loop updates several of them:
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
    EXACT,
    FLOATING
  }

  /** One running total. The first {@code uncheckedRows} rows cannot overflow it. */
  record Slot(Kind kind, Argument argument, long uncheckedRows) {}

  private final Slot[] slots;
  private final ArgumentReader[] readers;
  private final MemoryAccount memory;
  private final int stride;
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
      } else if (slots[slot].kind() == Kind.FLOATING) {
        SumKernels.addDoubles(terms[slot], groupOfRow, count, totals, stride, slot);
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
      } else if (slots[slot].kind() == Kind.FLOATING) {
        totals[slot] = SumKernels.sumDoubles(totals[slot], terms[slot], count);
      } else {
        addChecked(terms[slot], zeros, count, slot);
      }
    }
  }

  void merge(SumTable other, int[] otherGroups, int[] ownGroups, int count) {
    rowsAdded = Long.MAX_VALUE;
    long[] from = other.totals;
    long[] fromCarries = other.carries;
    for (int slot = 0; slot < stride; slot++) {
      boolean floating = slots[slot].kind() == Kind.FLOATING;
      for (int i = 0; i < count; i++) {
        int source = otherGroups[i] * stride + slot;
        int target = ownGroups[i] * stride + slot;
        if (floating) {
          totals[target] = SumKernels.plusDouble(totals[target], from[source]);
        } else {
          addChecked(target, from[source]);
        }
        if (fromCarries != null && fromCarries[source] != 0) {
          carry(target, fromCarries[source]);
        }
      }
    }
  }

  void result(AggregateCall call, Aggregates.FromSums from, int[] groups, int count, Vector out) {
    long[] values = out.reset(count);
    int slot = call.function().isCount() ? from.countSlot() : from.sumSlot();
    for (int i = 0; i < count; i++) {
      values[i] = totals[groups[i] * stride + slot];
    }
    if (call.function().isCount()) {
      return;
    }
    if (call.function() == AggregateFunction.AVG) {
      average(from, groups, count, values);
    } else if (carries != null && slots[slot].kind() == Kind.EXACT) {
      for (int i = 0; i < count; i++) {
        ExactSums.widen(out, i, count, carries[groups[i] * stride + slot], call.column().type());
      }
    }
    for (int i = 0; from.countSlot() >= 0 && i < count; i++) {
      if (totals[groups[i] * stride + from.countSlot()] == 0) {
        out.writableNulls(count)[i] = true;
      }
    }
  }

  private void average(Aggregates.FromSums from, int[] groups, int count, long[] sums) {
    Slot slot = slots[from.sumSlot()];
    double unit = Math.pow(10, slot.argument().value().type().scale());
    for (int i = 0; i < count; i++) {
      int base = groups[i] * stride;
      double sum =
          slot.kind() == Kind.FLOATING
              ? Double.longBitsToDouble(sums[i])
              : ExactSums.toDouble(sums[i], carries == null ? 0 : carries[base + from.sumSlot()]);
      sums[i] = Double.doubleToRawLongBits(sum / (totals[base + from.countSlot()] * unit));
    }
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
        if (argument.high() != null && slots[slot].kind() == Kind.EXACT) {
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
  private synchronized void carry(int at, long amount) {
    if (carries == null) {
      carries = memory.newLongs(totals.length);
    }
    if (ExactSums.overflows(carries[at], amount)) {
      throw ExactSums.outOfRange(
          SqlType.decimal(
              SqlType.MAX_PRECISION, slots[at % stride].argument().value().type().scale()));
    }
    carries[at] += amount;
  }
}
