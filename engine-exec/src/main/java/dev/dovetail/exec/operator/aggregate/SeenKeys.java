package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.vector.Batch;

/** The keys that any thread has met so far. */
sealed interface SeenKeys permits SeenKeyBits, SeenKeyTables {
  /** One thread's access. */
  interface Recorder {
    /** Records the batch's keys, and sets {@code first[row]} for each row whose key was new. */
    void record(Batch keys, boolean[] first);
  }

  /** {@code slot} is the thread's {@code Driver.slot()}. */
  Recorder open(int slot);
}
