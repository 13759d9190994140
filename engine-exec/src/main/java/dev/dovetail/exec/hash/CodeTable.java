package dev.dovetail.exec.hash;

import dev.dovetail.exec.kernel.Prefetch;
import dev.dovetail.exec.memory.MemoryAccount;

/**
 * Finds long codes in an array that its owner keeps, by open addressing with linear probing. A slot
 * holds only a position in that array and, in the bits left over, a tag from the code's hash:
 *
 * <pre>
 *   slot:  | tag | position + 1 |      (32 bits in all; 0 marks an empty slot)
 * </pre>
 *
 * <p>So small a table stays in the cache four times as long as one that holds the codes, and the
 * tag turns away most absent codes without a look at the array.
 */
final class CodeTable {
  static final int ABSENT = -1;

  /** What {@link #peek} gives if only {@link #get} can tell. */
  static final int UNSURE = -2;

  private final int[] slots;
  private final int shift;
  private final int positionBits;

  /** A table with room for at least so many codes, whose positions are below {@code positions}. */
  CodeTable(long codes, int positions, MemoryAccount memory) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(8, 2 * codes - 1));
    this.slots = memory.newInts(1L << bits);
    this.shift = Long.SIZE - bits;
    this.positionBits = Math.max(bits, Integer.SIZE - Integer.numberOfLeadingZeros(positions));
  }

  /** How many codes it takes until it is half full. Positions below this always fit. */
  int capacity() {
    return slots.length / 2;
  }

  long byteSize() {
    return (long) slots.length * Integer.BYTES;
  }

  /**
   * What the first slot of each of {@code codes[from, from + count)} says: a position that has yet
   * to be {@link #confirm confirmed}, {@link #ABSENT} or {@link #UNSURE}. Reading the slots has a
   * loop of its own, for the reason given in {@link Prefetch}.
   */
  void peek(long[] codes, int from, int count, int[] positions) {
    for (int i = 0; i < count; i++) {
      positions[i] = firstSlot(codes[from + i]);
    }
    int[] entries = slots;
    for (int i = 0; i < count; i++) {
      positions[i] = entries[positions[i]];
    }
    for (int i = 0; i < count; i++) {
      positions[i] = interpret(positions[i], codes[from + i]);
    }
  }

  /** Like {@link #peek}, in the table of each code's {@link KeyHasher#partition}. */
  static void peekPartitions(CodeTable[] tables, long[] codes, int count, int[] positions) {
    short[] partitions = new short[count];
    for (int i = 0; i < count; i++) {
      int partition = KeyHasher.partition(codes[i], tables.length);
      partitions[i] = (short) partition;
      positions[i] = tables[partition].firstSlot(codes[i]);
    }
    for (int i = 0; i < count; i++) {
      positions[i] = tables[partitions[i]].slots[positions[i]];
    }
    for (int i = 0; i < count; i++) {
      positions[i] = tables[partitions[i]].interpret(positions[i], codes[i]);
    }
  }

  private int firstSlot(long code) {
    return (int) (KeyHasher.mix(code) >>> shift);
  }

  /**
   * The entry's position if it has the code's tag, {@link #ABSENT} if it is empty, and otherwise
   * {@link #UNSURE}. Masks take the place of branches, which a processor could not predict.
   */
  private int interpret(int entry, long code) {
    int withoutTag = entry ^ (int) KeyHasher.mix(code) << positionBits;
    int otherTag = -(withoutTag >>> positionBits) >> 31;
    int occupied = (entry | -entry) >> 31;
    return withoutTag - 1 & ~otherTag | ABSENT + occupied & otherTag;
  }

  /** Makes {@link #UNSURE} each position from {@link #peek} at which another code is stored. */
  static void confirm(long[] stored, long[] codes, int count, int[] positions) {
    Prefetch.of(stored, 1, positions, count);
    for (int i = 0; i < count && stored.length > 0; i++) {
      int position = positions[i];
      int found = ~position >> 31;
      long difference = stored[position & found] ^ codes[i];
      int wrong = (int) ((difference | -difference) >> 63) & found;
      positions[i] = position & ~wrong | UNSURE & wrong;
    }
  }

  /** The code's position, or {@link #ABSENT}. */
  int get(long code, long[] stored) {
    return positionIn(slots[slotOf(code, stored)]);
  }

  /** Enters the code at this position, and returns its earlier one or {@link #ABSENT}. */
  int put(long code, int position, long[] stored) {
    int slot = slotOf(code, stored);
    int earlier = positionIn(slots[slot]);
    slots[slot] = entry(code, position);
    return earlier;
  }

  /** The code's position. A new code gets the one given, where the caller must store it. */
  int putIfAbsent(long code, int position, long[] stored) {
    int slot = slotOf(code, stored);
    if (slots[slot] == 0) {
      slots[slot] = entry(code, position);
    }
    return positionIn(slots[slot]);
  }

  private int entry(long code, int position) {
    return (int) KeyHasher.mix(code) << positionBits | position + 1;
  }

  private int positionIn(int entry) {
    return (entry & ~(-1 << positionBits)) - 1;
  }

  private int slotOf(long code, long[] stored) {
    long hash = KeyHasher.mix(code);
    int tag = (int) hash << positionBits;
    int slot = (int) (hash >>> shift);
    for (int entry; (entry = slots[slot]) != 0; slot = slot + 1 & slots.length - 1) {
      if ((entry ^ tag) >>> positionBits == 0 && stored[positionIn(entry)] == code) {
        break;
      }
    }
    return slot;
  }
}
