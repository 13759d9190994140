package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Fast path: a good share of all possible keys occurs, so a key's packed code serves as its group's
 * number. A row then goes straight to its state, which saves the cache miss of looking the group
 * up, and threads merge by adding like places, without hashing. A bitmap says which codes occur.
 *
 * <p>A range of codes is a morsel of the output. Whoever reads it merges it first.
 */
final class DenseGroups {
  /** With fewer possible keys, a lookup hits the first-level cache. */
  private static final int LEAST_CODES = 4096;

  private static final int MOST_CODES_PER_GROUP = 4;
  private static final int TRUST_IN_ESTIMATE = 8;

  private final KeyPacker packer;
  private final Grouping grouping;
  private final OperatorContext context;
  private final AggregateStates states;
  private final long[] occurs;
  private final Vector codes = new Vector();
  private final Selection groupOfRow = new Selection();

  /**
   * Whether so many groups fill enough of the codes that the empty places are no waste. Fewer will
   * do if enough are expected, as changing over early saves moving them.
   */
  static boolean suit(KeyPacker packer, long groups, long expectedGroups) {
    long enough = packer.codeCount() / MOST_CODES_PER_GROUP;
    return packer.codeCount() >= LEAST_CODES
        && (groups >= enough || (expectedGroups >= enough && groups >= enough / TRUST_IN_ESTIMATE));
  }

  /** Takes over the groups that one thread has so far, whose table packs keys with this packer. */
  DenseGroups(KeyPacker packer, HashedGroups earlier, Grouping grouping, OperatorContext context) {
    this.packer = packer;
    this.grouping = grouping;
    this.context = context;
    this.occurs = context.memory().newLongs(Math.ceilDiv(packer.codeCount(), Long.SIZE));
    this.states = grouping.aggregates().newStates(context.memory());
    states.ensureGroups((int) packer.codeCount());
    Selection theirs = new Selection();
    for (int from = 0; from < packer.codeCount(); from += context.batchSize()) {
      context.checkCancelled();
      absorb(
          earlier,
          from,
          (int) Math.min(packer.codeCount(), from + context.batchSize()),
          theirs,
          groupOfRow);
    }
  }

  void add(Batch keys, Batch rows) {
    int count = keys.rowCount();
    long[] keyCodes = codes.reset(count);
    packer.pack(keys, keyCodes);
    int[] groups = groupOfRow.writable(count);
    mark(keyCodes, count, occurs, groups);
    states.add(rows, groups);
  }

  private static void mark(long[] keyCodes, int count, long[] occurs, int[] groups) {
    for (int i = 0; i < count; i++) {
      int code = (int) keyCodes[i];
      groups[i] = code;
      occurs[code >>> 6] |= 1L << code;
    }
  }

  int size() {
    int groups = 0;
    for (long word : occurs) {
      groups += Long.bitCount(word);
    }
    return groups;
  }

  /** These groups and those of the other threads, some of which may have too few to be dense. */
  Source mergedWith(List<DenseGroups> dense, List<HashedGroups> sparse) {
    dense.forEach(other -> other.states.freeze());
    sparse.forEach(other -> other.states().freeze());
    int codeCount = (int) packer.codeCount();
    // Each morsel has whole words of the bitmap, so no two threads write to one.
    int evenShare = Math.max(context.batchSize(), codeCount / (4 * context.workers().threads()));
    int codesPerMorsel =
        Long.SIZE * Math.ceilDiv(Math.min(evenShare, context.morselSize()), Long.SIZE);
    return new Source() {
      @Override
      public int morselCount() {
        return Math.ceilDiv(codeCount, codesPerMorsel);
      }

      @Override
      public IntConsumer open(Driver driver, BatchConsumer out) {
        GroupBatch batch = grouping.newBatch(packer::unpack, states);
        Selection theirs = new Selection();
        Selection groups = new Selection();
        return morsel -> {
          int end = Math.min(codeCount, (morsel + 1) * codesPerMorsel);
          boolean wanted = true;
          for (int from = morsel * codesPerMorsel, to; wanted && from < end; from = to) {
            to = Math.min(end, from + context.batchSize());
            for (DenseGroups other : dense) {
              absorb(other, from, to, groups);
            }
            for (HashedGroups other : sparse) {
              absorb(other, from, to, theirs, groups);
            }
            wanted = list(from, to, groups).count() == 0 || out.accept(batch.of(groups));
          }
        };
      }
    };
  }

  /** Folds in the other's groups whose codes lie in {@code [from, to)}. */
  private void absorb(DenseGroups other, int from, int to, Selection groups) {
    other.list(from, to, groups);
    states.merge(other.states, groups.rows(), groups.rows(), groups.count());
    for (int word = from >>> 6; word <= (to - 1) >>> 6; word++) {
      occurs[word] |= other.occurs[word];
    }
  }

  private void absorb(HashedGroups other, int from, int to, Selection theirs, Selection ours) {
    int[] groupOfCode = other.table().array();
    int[] sources = theirs.writable(to - from);
    int[] targets = ours.writable(to - from);
    int count = 0;
    for (int code = from; code < to; code++) {
      int present = Integer.signum(groupOfCode[code]);
      sources[count] = groupOfCode[code] - 1;
      targets[count] = code;
      occurs[code >>> 6] |= (long) present << code;
      count += present;
    }
    states.merge(other.states(), sources, targets, count);
  }

  /** Makes {@code groups} the codes in {@code [from, to)} that occur. */
  private Selection list(int from, int to, Selection groups) {
    int[] found = groups.writable(to - from);
    int count = 0;
    for (int code = from; code < to; code++) {
      found[count] = code;
      count += (int) (occurs[code >>> 6] >>> code) & 1;
    }
    return groups.setCount(count);
  }
}
