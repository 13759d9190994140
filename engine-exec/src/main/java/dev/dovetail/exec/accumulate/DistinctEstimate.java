package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction.Parameter;
import dev.dovetail.core.plan.AggregateFunction.Property;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.DistinctSketch;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * APPROX_COUNT_DISTINCT, in bounded memory for each group. A group starts with a small set of its
 * values' hashes, which counts them exactly, and changes to a {@link DistinctSketch} when the set
 * would be the larger of the two. Neither depends on the order of the rows.
 */
final class DistinctEstimate implements Accumulator {
  private static final int MOST_SLOTS = DistinctSketch.BYTES / Long.BYTES;
  private static final int GROUP_BYTES = 64;

  private final ArgumentReader reader;
  private final List<SqlType> type;
  private final MemoryAccount memory;
  private final Vector hashes = new Vector();
  private final List<Group> states = new ArrayList<>();

  static void define(AggregateRegistry registry) {
    registry
        .aggregate("approx_count_distinct")
        .takes(Parameter.ANY)
        .returns(SqlType.BIGINT)
        .is(Property.COUNTS)
        .accumulates(DistinctEstimate::new, DistinctEstimate::result);
  }

  private DistinctEstimate(Setup setup) {
    this.reader = setup.reader(0);
    this.type = List.of(setup.shape(0).type());
    this.memory = setup.memory();
  }

  @Override
  public void grow(int groups) {
    memory.reserve((long) GROUP_BYTES * Math.max(0, groups - states.size()));
    while (states.size() < groups) {
      states.add(new Group());
    }
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    int count = batch.rowCount();
    Vector argument = reader.read(batch);
    long[] hashed = hashes.reset(count);
    KeyHasher.hash(new Rows(List.of(argument), count), type, hashed);
    for (int row = 0; row < count; row++) {
      if (!argument.isNull(row)) {
        Group group = states.get(groupOfRow[row]);
        group.rows++;
        // Only the upper half of a key's hash is well mixed. The bit that is set marks a slot used.
        group.add((hashed[row] ^ hashed[row] >>> Integer.SIZE) | 1L << 20);
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    for (int i = 0; i < count; i++) {
      states.get(ownGroups[i]).addAll(((DistinctEstimate) other).states.get(otherGroups[i]));
    }
  }

  private void result(int[] groups, int count, Vector out) {
    long[] estimates = out.reset(count);
    for (int i = 0; i < count; i++) {
      Group group = states.get(groups[i]);
      estimates[i] =
          group.sketch == null
              ? group.size
              : Math.min(group.rows, Math.round(group.sketch.estimate()));
    }
  }

  @Override
  public void clear(int groups) {
    for (int group = 0; group < groups; group++) {
      Group old = states.set(group, new Group());
      memory.release(
          old.sketch == null ? (long) Long.BYTES * old.slots.length : DistinctSketch.BYTES);
    }
  }

  private final class Group {
    private static final long[] NO_SLOTS = {};

    long rows;

    /** An open-addressed set that is at most half full, until there is a sketch. */
    long[] slots = NO_SLOTS;

    int size;
    @Nullable DistinctSketch sketch;

    void add(long hash) {
      if (sketch != null) {
        sketch.add(hash);
        return;
      }
      if (slots.length == 0) {
        slots = memory.newLongs(4);
      }
      int slot = (int) hash & (slots.length - 1);
      while (slots[slot] != 0 && slots[slot] != hash) {
        slot = (slot + 1) & (slots.length - 1);
      }
      if (slots[slot] == 0) {
        slots[slot] = hash;
        if (2 * ++size > slots.length) {
          rebuild(slots.length == MOST_SLOTS);
        }
      }
    }

    void addAll(Group other) {
      rows += other.rows;
      addSlots(other.slots);
      if (other.sketch instanceof DistinctSketch added) {
        if (sketch == null) {
          rebuild(true);
        }
        Objects.requireNonNull(sketch).merge(added);
      }
    }

    private void rebuild(boolean asSketch) {
      long[] old = slots;
      memory.reserve(asSketch ? DistinctSketch.BYTES : 0);
      sketch = asSketch ? new DistinctSketch() : null;
      slots = asSketch ? NO_SLOTS : memory.newLongs(2L * old.length);
      size = 0;
      addSlots(old);
      memory.release((long) Long.BYTES * old.length);
    }

    private void addSlots(long[] hashesOrZeros) {
      for (long hash : hashesOrZeros) {
        if (hash != 0) {
          add(hash);
        }
      }
    }
  }
}
