package dev.dovetail.core.catalog;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;

/**
 * A counter that numbers rows. Unlike a table it changes in place, so, as in PostgreSQL, a number
 * stays used when its statement fails or its transaction rolls back. Thread-safe.
 */
public final class Sequence {
  /** The numbers stay within this distance of zero, so that one past the last is still a long. */
  public static final long LIMIT = Long.MAX_VALUE - 1;

  /**
   * The numbers to give. After the last, a sequence fails or, if it cycles, starts at the other
   * end.
   */
  public record Options(long start, long increment, long min, long max, boolean cycle) {}

  private final String name;
  private final Options options;
  private long next;

  public Sequence(String name, Options options, long next) {
    this.name = name;
    this.options = options;
    this.next = next;
  }

  public String name() {
    return name;
  }

  public Options options() {
    return options;
  }

  /** The number that comes next. It lies outside the bounds once the last has been given. */
  public synchronized long peek() {
    return next;
  }

  public synchronized long take() {
    if (next < options.min || next > options.max) {
      if (!options.cycle) {
        throw new SqlException(
            ErrorCode.SEQUENCE_EXHAUSTED,
            "the sequence \"" + name + "\" has given its last number");
      }
      next = options.increment > 0 ? options.min : options.max;
    }
    long taken = next;
    next = after(taken);
    return taken;
  }

  /** Makes the value the next number or, if it counts as used, the one before the next. */
  public synchronized void set(long value, boolean used) {
    if (value < options.min || value > options.max) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE,
          "%d lies outside the sequence \"%s\", which runs from %d to %d"
              .formatted(value, name, options.min, options.max));
    }
    next = used ? after(value) : value;
  }

  /** Moves on, if need be, so that no number within the range is given from now on. */
  public synchronized void skip(ColumnStatistics.Range used) {
    next =
        options.increment > 0
            ? (used.max() < next ? next : after(used.max()))
            : (used.min() > next ? next : after(used.min()));
  }

  private long after(long value) {
    try {
      return Math.addExact(value, options.increment);
    } catch (ArithmeticException _) {
      return options.increment > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
  }
}
