package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A build side's codes, divided into partitions that share no code. A thread can then build one
 * partition's part of an index or filter without locks, and without reading the other codes.
 *
 * <p>Each block of rows is sorted by partition while it is in the cache, so a partition is a slice
 * of every block. Codes that are in partition order already are not copied.
 *
 * <pre>
 *   block 0   | partition 0 | partition 1   | partition 2 |
 *   block 1   | partition 0   | partition 1 | partition 2 |
 * </pre>
 */
public final class KeyPartitions implements AutoCloseable {
  /** Several partitions for each thread even out their sizes. */
  private static final int PARTITIONS_PER_THREAD = 8;

  private static final int FEWEST_ROWS_PER_PARTITION = 1 << 12;
  private static final int FEWEST_ROWS_TO_DIVIDE = 2 * Blocks.SIZE;

  /** A block's slices would be too short with more. */
  private static final int MOST_PARTITIONS = 512;

  /** The codes {@code [from, to)}, whose rows ascend. With no {@code rows}, a place is its row. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Slice(long[] codes, int @Nullable [] rows, int from, int to) {
    int rowAt(int place) {
      return rows == null ? place : rows[place];
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Block(long[] codes, int @Nullable [] rows, int[] starts) {}

  private final KeyCodes keys;
  private final int count;

  /** Partitions by range hold 2 to this power of possible codes each; -1 partitions by hash. */
  private final int shift;

  private final MemoryAccount memory;
  private final Block[] blocks;

  private KeyPartitions(
      KeyCodes keys, int count, int shift, Workers workers, MemoryAccount parentMemory) {
    this.keys = keys;
    this.count = count;
    this.shift = shift;
    this.memory = parentMemory.temporary();
    if (keys.skipped() == null && (count == 1 || (keys.ascending() && shift >= 0))) {
      blocks = new Block[] {new Block(keys.codes(), null, startsInPlace())};
    } else {
      blocks = new Block[Math.ceilDiv(keys.count(), Blocks.SIZE)];
      Blocks.forEach(
          workers, 0, keys.count(), (from, to) -> blocks[from / Blocks.SIZE] = sort(from, to));
    }
  }

  /** Partitions as {@link KeyHasher#partition} does. */
  static KeyPartitions byHash(KeyCodes keys, Workers workers, MemoryAccount memory) {
    return new KeyPartitions(keys, wanted(keys, workers), -1, workers, memory);
  }

  /**
   * Cuts the codes' range, which must span less than 2<sup>63</sup>, into equal parts. Each begins
   * a multiple of 2 to the power {@code alignmentBits} above the range's minimum.
   */
  public static KeyPartitions byRange(
      KeyCodes keys, int alignmentBits, Workers workers, MemoryAccount memory) {
    long span = keys.range().max() - keys.range().min();
    int spanBits = Long.SIZE - Long.numberOfLeadingZeros(span);
    int shift =
        Math.max(alignmentBits, spanBits - Integer.numberOfTrailingZeros(wanted(keys, workers)));
    return new KeyPartitions(keys, (int) (span >>> shift) + 1, shift, workers, memory);
  }

  /** A power of two. */
  private static int wanted(KeyCodes keys, Workers workers) {
    if (workers.threads() == 1 || keys.count() < FEWEST_ROWS_TO_DIVIDE) {
      return 1;
    }
    int useful = Math.min(MOST_PARTITIONS, keys.count() / FEWEST_ROWS_PER_PARTITION);
    return Integer.highestOneBit(Math.min(useful, PARTITIONS_PER_THREAD * workers.threads()));
  }

  private int partitionOf(long code) {
    return shift < 0
        ? KeyHasher.partition(code, count)
        : (int) (code - keys.range().min() >>> shift);
  }

  /** Where each partition starts among codes that are in partition order, by binary search. */
  private int[] startsInPlace() {
    int[] starts = new int[count + 1];
    for (int partition = 1; partition < count; partition++) {
      int low = starts[partition - 1];
      int high = keys.count();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (partitionOf(keys.codes()[middle]) < partition) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      starts[partition] = low;
    }
    starts[count] = keys.count();
    return starts;
  }

  /** A counting sort. Skipped rows go after the last partition. */
  private Block sort(int from, int to) {
    long[] codes = keys.codes();
    boolean[] skipped = keys.skipped();
    short[] partitions = new short[to - from];
    int[] starts = new int[count + 2];
    for (int row = from; row < to; row++) {
      int partition = skipped != null && skipped[row] ? count : partitionOf(codes[row]);
      partitions[row - from] = (short) partition;
      starts[partition + 1]++;
    }
    for (int partition = 0; partition < count; partition++) {
      starts[partition + 1] += starts[partition];
    }
    long[] sortedCodes = memory.newLongs(to - from);
    int[] sortedRows = memory.newInts(to - from);
    int[] ends = starts.clone();
    for (int row = from; row < to; row++) {
      int place = ends[partitions[row - from]]++;
      sortedCodes[place] = codes[row];
      sortedRows[place] = row;
    }
    return new Block(sortedCodes, sortedRows, starts);
  }

  public int count() {
    return count;
  }

  /** For partitions by range: how far above the range's minimum this one begins. */
  long firstOffset(int partition) {
    return (long) partition << shift;
  }

  /** A partition's codes, in the order of their rows. No slice is empty. */
  public List<Slice> slices(int partition) {
    List<Slice> slices = new ArrayList<>();
    for (Block block : blocks) {
      int from = block.starts()[partition];
      int to = block.starts()[partition + 1];
      if (from < to) {
        slices.add(new Slice(block.codes(), block.rows(), from, to));
      }
    }
    return slices;
  }

  /** The rows in one partition. */
  int size(int partition) {
    int rows = 0;
    for (Block block : blocks) {
      rows += block.starts()[partition + 1] - block.starts()[partition];
    }
    return rows;
  }

  /** The rows in all partitions, which are those not skipped. */
  int size() {
    int rows = 0;
    for (Block block : blocks) {
      rows += block.starts()[count];
    }
    return rows;
  }

  @Override
  public void close() {
    memory.close();
  }
}
