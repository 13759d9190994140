package dev.dovetail.exec.eval;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import dev.dovetail.exec.vector.VectorConcatenation;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A {@link DictionaryExpr} whose dictionary is far larger than the cache. Running it on all entries
 * in order is the fastest way for a query that reads many rows, and a waste for one that reads few.
 * So it first runs on the rows themselves. Once they have cost a fair share of what the entries
 * would, the threads divide the entries among them, and from then on each row costs a lookup.
 *
 * <p>An entry that raises an error may be one that no row needs. It only keeps the expression
 * running on rows, which will raise the error if it is due.
 */
final class LargeDictionaryExpr {
  private static final int BLOCK_ENTRIES = 2048;

  /** A row's string is a cache miss away, which counts for less beside a costly function. */
  private static final int ENTRIES_PER_ROW_IF_CHEAP = 32;

  private static final int ENTRIES_PER_ROW_IF_COSTLY = 8;

  private final CompiledExpr perEntry;
  private final StringPool dictionary;
  private final int entryCount;
  private final MemoryAccount memory;
  private final AtomicLong rowsUntilEntries;
  private final AtomicInteger blocksBegun = new AtomicInteger();
  private final AtomicInteger blocksEnded = new AtomicInteger();
  private final Vector[] blocks;
  private volatile boolean failed;

  /** The result for each entry, and then for NULL; null until all are known. */
  private volatile @Nullable Vector results;

  LargeDictionaryExpr(
      CompiledExpr perEntry,
      boolean costly,
      StringPool dictionary,
      boolean nullable,
      EvalContext context) {
    this.perEntry = perEntry;
    this.dictionary = dictionary;
    this.entryCount = dictionary.size() + (nullable ? 1 : 0);
    this.memory = context.scratch().temporary();
    this.rowsUntilEntries =
        new AtomicLong(
            entryCount / (costly ? ENTRIES_PER_ROW_IF_COSTLY : ENTRIES_PER_ROW_IF_CHEAP));
    this.blocks = new Vector[Math.ceilDiv(entryCount, BLOCK_ENTRIES)];
  }

  CompiledExpr compile(CompiledExpr column) {
    return new CompiledExpr(perEntry.shape(), false, own -> new Runner(column, own));
  }

  private final class Runner implements Evaluator {
    private final Evaluator column;
    private final Evaluator evaluator;
    private final Cancellation cancellation;
    private final Vector text = new Vector();
    private final Vector out = new Vector();
    private final Selection entries = new Selection();

    Runner(CompiledExpr column, EvalContext context) {
      this.column = column.newEvaluator(context);
      this.evaluator = perEntry.newEvaluator(context);
      this.cancellation = context.cancellation();
      text.countTextAgainst(context.scratch());
    }

    @Override
    public Vector evaluate(Batch batch) {
      int count = batch.rowCount();
      if (results == null && rowsUntilEntries.addAndGet(-count) < 0) {
        helpWithEntries();
      }
      Vector codes = column.evaluate(batch);
      Vector known = results;
      if (known != null) {
        out.gather(
            known, DictionaryExpr.entryNumbers(codes, dictionary.size(), count, entries), count);
        return out;
      }
      // Copying waits for many cache misses at once, where a kernel would wait for each in turn.
      text.slice(codes, 0, count);
      text.resetStrings().addAndRecode(dictionary, text.values(), text.nulls(), 0, count);
      return evaluator.evaluate(new Rows(List.of(text), count));
    }

    /** No thread waits for another: one that finds no block left goes on with its rows. */
    private void helpWithEntries() {
      while (true) {
        int block = blocksBegun.getAndUpdate(begun -> Math.min(begun + 1, blocks.length));
        if (block == blocks.length) {
          return;
        }
        attempt(() -> blocks[block] = run(block));
        if (blocksEnded.incrementAndGet() == blocks.length) {
          attempt(() -> results = concatenate());
          Arrays.fill(blocks, null);
          if (failed) {
            memory.close();
          }
        }
      }
    }

    private void attempt(Runnable work) {
      try {
        if (!failed) {
          work.run();
        }
      } catch (SqlException e) {
        failed = true;
      }
      cancellation.check();
    }

    private Vector run(int block) {
      int first = block * BLOCK_ENTRIES;
      int count = Math.min(BLOCK_ENTRIES, entryCount - first);
      text.resetToSequence(first, count);
      if (first + count > dictionary.size()) {
        text.writableNulls(count)[count - 1] = true;
      }
      text.useStrings(dictionary);
      VectorBuilder copy = new VectorBuilder(perEntry.type(), memory);
      copy.append(evaluator.evaluate(new Rows(List.of(text), count)), 0, count);
      return copy.finish();
    }
  }

  private Vector concatenate() {
    VectorConcatenation whole = new VectorConcatenation(List.of(blocks), entryCount, memory);
    for (int first = 0; first < entryCount; first += BLOCK_ENTRIES) {
      whole.put(
          blocks[first / BLOCK_ENTRIES], 0, Math.min(BLOCK_ENTRIES, entryCount - first), first);
    }
    return whole.vector();
  }
}
