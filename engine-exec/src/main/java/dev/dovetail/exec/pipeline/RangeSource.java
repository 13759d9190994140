package dev.dovetail.exec.pipeline;

import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * A source whose rows are numbered {@code [from, to)}, and are read a batch of numbers at a time.
 */
public record RangeSource(
    int from, int to, OperatorContext context, Function<BatchConsumer, RangeSource.Reader> readers)
    implements Source {
  /** One thread's reader. */
  public interface Reader {
    /** Pushes the output for these row numbers; returns whether more is wanted. */
    boolean read(int first, int count);
  }

  @Override
  public int morselCount() {
    return Math.ceilDiv(to - from, context.morselSize());
  }

  @Override
  public IntConsumer open(Driver driver, BatchConsumer out) {
    Reader reader = readers.apply(out);
    int batchSize = context.batchSize();
    return morsel -> {
      int start = from + morsel * context.morselSize();
      int left = Math.min(context.morselSize(), to - start);
      for (boolean wanted = true; wanted && left > 0; start += batchSize, left -= batchSize) {
        wanted = reader.read(start, Math.min(batchSize, left));
      }
    };
  }
}
