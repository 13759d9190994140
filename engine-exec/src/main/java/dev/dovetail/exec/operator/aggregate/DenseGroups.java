package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RangeSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/**
 * Fast path: a good share of all possible keys occurs, so a key's packed code serves as its group's
 * number. A row then goes straight to its state, which saves the cache miss of looking the group
 * up, and threads merge by adding like places, without hashing. A bitmap says which codes occur.
 */
final class DenseGroups {
  /** With fewer possible keys, a lookup hits the first-level cache. */
  private static final int LEAST_CODES = 4096;

  private static final int MOST_CODES_PER_GROUP = 4;

  private final KeyPacker packer;
  private final Grouping grouping;
  private final OperatorContext context;
  private final AggregateStates states;
  private final long[] occurs;
  private final Vector codes = new Vector();
  private final Selection groupOfRow = new Selection();

  /** Whether so many groups fill enough of the codes that the empty places are no waste. */
  static boolean suit(KeyPacker packer, long groups) {
    return packer.codeCount() >= LEAST_CODES && groups * MOST_CODES_PER_GROUP >= packer.codeCount();
  }

  /** Takes over the groups that one thread has so far, whose table packs keys with this packer. */
  DenseGroups(
      KeyPacker packer,
      GroupTable table,
      AggregateStates earlier,
      Grouping grouping,
      OperatorContext context) {
    this.packer = packer;
    this.grouping = grouping;
    this.context = context;
    this.occurs = context.memory().newLongs(Math.ceilDiv(packer.codeCount(), Long.SIZE));
    this.states = grouping.aggregates().newStates(context.memory());
    states.ensureGroups((int) packer.codeCount());
    Selection earlierGroups = new Selection();
    for (int from = 0; from < table.size(); from += earlierGroups.count()) {
      context.checkCancelled();
      int count =
          earlierGroups.setRange(from, Math.min(context.batchSize(), table.size() - from)).count();
      states.merge(earlier, earlierGroups.rows(), mark(table.codes(), from, count), count);
    }
  }

  void add(Batch keys, Batch rows) {
    packer.pack(keys, codes.reset(keys.rowCount()));
    states.add(rows, mark(codes.values(), 0, keys.rowCount()));
  }

  /** Notes that these codes occur, and returns them as group numbers. */
  private int[] mark(long[] keyCodes, int from, int count) {
    int[] groups = groupOfRow.writable(count);
    long[] bits = occurs;
    for (int i = 0; i < count; i++) {
      int code = (int) keyCodes[from + i];
      groups[i] = code;
      bits[code >>> 6] |= 1L << code;
    }
    return groups;
  }

  int size() {
    int groups = 0;
    for (long word : occurs) {
      groups += Long.bitCount(word);
    }
    return groups;
  }

  /** Folds in the other threads' groups. Each thread takes ranges of whole words. */
  void absorb(List<DenseGroups> others) {
    int wordsPerRange = Math.ceilDiv(context.morselSize(), Long.SIZE);
    context
        .workers()
        .forEach(
            Math.ceilDiv(occurs.length, wordsPerRange),
            range -> {
              int from = range * wordsPerRange;
              int to = Math.min(occurs.length, from + wordsPerRange);
              Selection groups = new Selection();
              for (DenseGroups other : others) {
                other.list(from * Long.SIZE, to * Long.SIZE, groups);
                states.merge(other.states, groups.rows(), groups.rows(), groups.count());
                for (int word = from; word < to; word++) {
                  occurs[word] |= other.occurs[word];
                }
              }
            });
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

  Source result() {
    return new RangeSource(
        0,
        (int) packer.codeCount(),
        context,
        out -> {
          GroupBatch batch = grouping.newBatch(packer::unpack, states);
          Selection groups = new Selection();
          return (first, count) ->
              list(first, first + count, groups).count() == 0 || out.accept(batch.of(groups));
        });
  }
}
