package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Fast path: the keys pack into few enough codes for a shared bitmap, set by atomic OR. */
final class SeenKeyBits implements SeenKeys {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

  private final KeyPacker packer;
  private final long[] words;

  SeenKeyBits(KeyPacker packer, MemoryAccount memory) {
    this.packer = packer;
    this.words = memory.newLongs(Math.ceilDiv(packer.codeCount(), Long.SIZE));
  }

  @Override
  public Recorder open(int slot) {
    Vector scratch = new Vector();
    return (keys, first) -> {
      long[] codes = scratch.reset(keys.rowCount());
      packer.pack(keys, codes);
      // Plain reads first: they overlap their cache misses, and atomic writes cannot.
      for (int row = 0, end = keys.rowCount(); row < end; row++) {
        first[row] = (words[(int) (codes[row] >>> 6)] & 1L << codes[row]) == 0;
      }
      for (int row = 0, end = keys.rowCount(); row < end; row++) {
        long bit = 1L << codes[row];
        first[row] =
            first[row]
                && ((long) WORD.getAndBitwiseOr(words, (int) (codes[row] >>> 6), bit) & bit) == 0;
      }
    };
  }
}
