package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/**
 * Proves that no two rows agree on some columns, by showing that their 64-bit hashes all differ.
 * Equal hashes prove nothing; {@link DuplicateFinder} compares the values themselves.
 *
 * <p>Each chunk's hashes are first partitioned by their top bits. Each partition is then checked in
 * a hash table small enough for a processor's cache. All threads work on both steps.
 */
final class DistinctHashes {
  private static final int ROWS_PER_PARTITION = 16_384;
  private static final int MAX_PARTITION_BITS = 10;

  private final int partitionBits;
  private final MemoryAccount memory;

  /** For each chunk: its hashes in order of partition, and where each partition starts in them. */
  private final long[][] hashes;

  private final int[][] starts;
  private final AtomicBoolean repeated = new AtomicBoolean();

  private DistinctHashes(List<Chunk> chunks, MemoryAccount memory) {
    long partitions = chunks.stream().mapToLong(Chunk::rowCount).sum() / ROWS_PER_PARTITION;
    this.partitionBits =
        Math.clamp(Long.SIZE - Long.numberOfLeadingZeros(partitions), 1, MAX_PARTITION_BITS);
    this.memory = memory;
    this.hashes = new long[chunks.size()][];
    this.starts = new int[chunks.size()][];
  }

  static boolean allDiffer(
      TableSchema schema,
      List<Chunk> chunks,
      List<Integer> ordinals,
      MemoryAccount account,
      Workers workers) {
    try (MemoryAccount memory = account.temporary()) {
      DistinctHashes all = new DistinctHashes(chunks, memory);
      workers.forEach(
          chunks.size(),
          _ -> {
            ValueHashes hasher = new ValueHashes(schema, ordinals);
            return i -> all.partition(i, hasher.of(chunks.get(i)), chunks.get(i).rowCount());
          },
          () -> false);
      workers.forEach(1 << all.partitionBits, _ -> all.new Checker(), all.repeated::get);
      return !all.repeated.get();
    }
  }

  private void partition(int chunk, long[] unordered, int count) {
    int shift = Long.SIZE - partitionBits;
    int[] bounds = memory.newInts((1 << partitionBits) + 1);
    for (int i = 0; i < count; i++) {
      bounds[(int) (unordered[i] >>> shift)]++;
    }
    for (int partition = 1; partition < bounds.length; partition++) {
      bounds[partition] += bounds[partition - 1];
    }
    // Filling each partition from its end leaves its bound at its start.
    long[] ordered = memory.newLongs(count);
    for (int i = 0; i < count; i++) {
      ordered[--bounds[(int) (unordered[i] >>> shift)]] = unordered[i];
    }
    hashes[chunk] = ordered;
    starts[chunk] = bounds;
  }

  /** One thread's hash table, reused for each partition. */
  private final class Checker implements IntConsumer {
    private long[] slots = {};

    @Override
    public void accept(int partition) {
      long count = 0;
      for (int[] bounds : starts) {
        count += bounds[partition + 1] - bounds[partition];
      }
      long size = 4 * Long.highestOneBit(count + 1);
      slots = memory.grow(slots, size);
      Arrays.fill(slots, 0, (int) size, 0);
      for (int chunk = 0; chunk < hashes.length; chunk++) {
        int[] bounds = starts[chunk];
        if (!addAll(hashes[chunk], bounds[partition], bounds[partition + 1], (int) size - 1)) {
          repeated.set(true);
          return;
        }
      }
    }

    private boolean addAll(long[] added, int from, int to, int mask) {
      for (int i = from; i < to; i++) {
        // The top bit is the same throughout a partition. Setting it keeps 0 for the free slots.
        long hash = added[i] | Long.MIN_VALUE;
        int slot = (int) hash & mask;
        for (; slots[slot] != 0; slot = slot + 1 & mask) {
          if (slots[slot] == hash) {
            return false;
          }
        }
        slots[slot] = hash;
      }
      return true;
    }
  }
}
