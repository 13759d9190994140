package dev.dovetail.exec.format;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far one statement has come in checking the {@link Guess}es about some files. Thread-safe. */
public final class Guesses {
  private final @Nullable Guess ofFirstFile;
  private final boolean coverFiles;

  /** By guessed file, the splits that no scan has read to their end. */
  private final Map<DataFile, BitSet> unread = new IdentityHashMap<>();

  private volatile List<Integer> columnsInUse = List.of();
  private volatile boolean firstSplitEnough;
  private boolean planned;

  Guesses(List<DataFile> files) {
    boolean cover = true;
    for (DataFile file : files) {
      Guess guess = file.guess();
      if (guess != null) {
        cover &= guess.coversFile();
        unread.computeIfAbsent(file, _ -> new BitSet()).set(0, file.splitCount());
      }
    }
    this.ofFirstFile = files.getFirst().guess();
    this.coverFiles = cover;
  }

  private boolean exist() {
    return !unread.isEmpty();
  }

  /**
   * Names the columns whose types the statement's result may depend on, before it is optimized.
   *
   * @param rowsWanted how many of the first rows are enough for it
   */
  public void relyOn(List<Integer> ordinals, long rowsWanted) {
    if (!exist()) {
      return;
    }
    columnsInUse = ordinals;
    firstSplitEnough = ofFirstFile != null && rowsWanted <= ofFirstFile.firstRows();
    // What one query of a statement has read says nothing about the columns of the next.
    if (planned || !(coverFiles || firstSplitEnough)) {
      throw Guess.failed();
    }
    planned = true;
  }

  List<Integer> columnsInUse() {
    return columnsInUse;
  }

  boolean isFirstSplitEnough() {
    return firstSplitEnough;
  }

  synchronized void noteRead(DataFile file, int split) {
    BitSet own = unread.get(file);
    if (own != null) {
      own.clear(split);
    }
  }

  /** Whether the columns in use have been checked in every row. */
  public synchronized boolean areConfirmed() {
    return coverFiles && unread.values().stream().allMatch(BitSet::isEmpty);
  }
}
