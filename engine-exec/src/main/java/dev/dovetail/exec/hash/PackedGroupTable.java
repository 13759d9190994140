package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Fast path: the key packs into a long, so equal codes are equal keys and nothing is compared. If
 * few codes are possible, the table is an array indexed by them.
 */
final class PackedGroupTable implements GroupTable {
  private final KeyPacker packer;
  private final MemoryAccount memory;
  private final Sizing sizing;
  private CodeTable hashed;

  /** Group + 1 by code, or empty if the table is hashed. */
  private final int[] array;

  private long[] groupCodes = {};
  private long[] rowCodes = {};
  private int size;

  PackedGroupTable(KeyPacker packer, Sizing sizing, MemoryAccount memory) {
    this.packer = packer;
    this.memory = memory;
    this.sizing = sizing;
    this.hashed = new CodeTable(0, 0, memory);
    this.array = memory.newInts(packer.codeCount() <= sizing.arraySlots() ? packer.codeCount() : 0);
  }

  @Override
  public @Nullable KeyPacker arrayPacker() {
    return array.length > 0 ? packer : null;
  }

  @Override
  public int[] array() {
    return array;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void expect(int groups) {
    long needed = Math.min(size + (long) groups, packer.codeCount());
    if (array.length == 0 && needed > hashed.capacity()) {
      needed = sizing.nextCapacity(size, needed);
      memory.release(hashed.byteSize());
      hashed = new CodeTable(needed, 0, memory);
      for (int group = 0; group < size; group++) {
        hashed.put(groupCodes[group], group, groupCodes);
      }
    }
    groupCodes = memory.grow(groupCodes, needed);
  }

  @Override
  public void assign(Batch keys, int[] groups) {
    int count = keys.rowCount();
    if (rowCodes.length < count) {
      rowCodes = new long[Math.max(count, 2 * rowCodes.length)];
    }
    packer.pack(keys, rowCodes);
    assign(keys, rowCodes, groups);
  }

  @Override
  public void assign(Batch keys, long[] codes, int[] groups) {
    int count = keys.rowCount();
    expect(count);
    if (array.length == 0) {
      assignByHash(codes, count, groups);
    } else if (readArray(array, codes, count, groups) < 0) {
      fillArray(codes, count, groups);
    }
  }

  /** Returns a negative number if any key is new. */
  private static int readArray(int[] array, long[] codes, int count, int[] groups) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int group = array[(int) codes[i]] - 1;
      groups[i] = group;
      signs |= group;
    }
    return signs;
  }

  private void fillArray(long[] codes, int count, int[] groups) {
    for (int i = 0; i < count; i++) {
      if (groups[i] < 0) {
        int code = (int) codes[i];
        if (array[code] == 0) {
          groupCodes[size] = code;
          array[code] = ++size;
        }
        groups[i] = array[code] - 1;
      }
    }
  }

  private void assignByHash(long[] codes, int count, int[] groups) {
    hashed.peek(codes, 0, count, groups);
    CodeTable.confirm(groupCodes, codes, count, groups);
    for (int i = 0; i < count; i++) {
      if (groups[i] < 0) {
        groups[i] = hashed.putIfAbsent(codes[i], size, groupCodes);
        groupCodes[groups[i]] = codes[i];
        size = Math.max(size, groups[i] + 1);
      }
    }
  }

  @Override
  public void encode(Batch keys, long[] out) {
    packer.pack(keys, out);
  }

  @Override
  public long[] codes() {
    return groupCodes;
  }

  @Override
  public void readKey(int column, Selection groups, Vector out) {
    packer.unpack(column, groupCodes, groups, out);
  }
}
