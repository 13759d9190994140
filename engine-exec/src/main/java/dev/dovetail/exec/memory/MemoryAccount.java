package dev.dovetail.exec.memory;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one statement or operator holds. Whatever grows with the data is reserved here
 * before it is allocated; scratch space of a batch's size is not counted. Closing returns
 * everything, children included, so a failed statement needs no other clean-up. Thread-safe.
 */
public final class MemoryAccount implements AutoCloseable {
  /** The longest array that every JVM allocates. */
  public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 64;

  private static final long LONG_TEXT_BYTES = 8 << 20;
  private static final long MOST_ROOM_FOR_COPIES = 768 << 20;

  private final MemoryPool pool;
  private final @Nullable MemoryAccount parent;
  private final String owner;
  private final AtomicLong held = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();

  MemoryAccount(MemoryPool pool, @Nullable MemoryAccount parent, String owner) {
    this.pool = pool;
    this.parent = parent;
    this.owner = owner;
  }

  /** An account under no limit, for scratch space and tests. */
  public static MemoryAccount unlimited() {
    return new MemoryPool(Long.MAX_VALUE).open("scratch space");
  }

  /** An account whose bytes also count towards this one. */
  public MemoryAccount child(String childOwner) {
    return new MemoryAccount(pool, this, childOwner);
  }

  /** A child under the same name, for memory that can be returned early by closing it. */
  public MemoryAccount temporary() {
    return child(owner);
  }

  public void reserve(long bytes) {
    pool.reserve(bytes, owner);
    for (MemoryAccount account = this; account != null; account = account.parent) {
      account.peak.accumulateAndGet(account.held.addAndGet(bytes), Math::max);
    }
  }

  public void release(long bytes) {
    pool.release(bytes);
    for (MemoryAccount account = this; account != null; account = account.parent) {
      account.held.addAndGet(-bytes);
    }
  }

  /** What the limit leaves for all accounts together. */
  public long freeInPool() {
    return pool.free();
  }

  public long held() {
    return held.get();
  }

  public long peak() {
    return peak.get();
  }

  public long[] newLongs(long length) {
    return new long[reserveArray(length, 0, Long.BYTES)];
  }

  public int[] newInts(long length) {
    return new int[reserveArray(length, 0, Integer.BYTES)];
  }

  public boolean[] newBooleans(long length) {
    return new boolean[reserveArray(length, 0, 1)];
  }

  /** The array if it has {@code needed} elements, or else a longer copy padded with zeros. */
  public long[] grow(long[] array, long needed) {
    return needed <= array.length
        ? array
        : Arrays.copyOf(array, reserveGrowth(array.length, needed, Long.BYTES));
  }

  public double[] grow(double[] array, long needed) {
    return needed <= array.length
        ? array
        : Arrays.copyOf(array, reserveGrowth(array.length, needed, Double.BYTES));
  }

  public int[] grow(int[] array, long needed) {
    return needed <= array.length
        ? array
        : Arrays.copyOf(array, reserveGrowth(array.length, needed, Integer.BYTES));
  }

  public boolean[] grow(boolean[] array, long needed) {
    return needed <= array.length
        ? array
        : Arrays.copyOf(array, reserveGrowth(array.length, needed, 1));
  }

  /**
   * Fails unless the heap has room for long text and for its passing copies, such as Java strings.
   */
  public void checkRoomForText(long bytes) {
    // What passes the limit is left to the limit's own error.
    if (bytes >= LONG_TEXT_BYTES && bytes <= freeInPool()) {
      pool.checkHeapHasRoom(bytes + Math.min(3 * bytes, MOST_ROOM_FOR_COPIES), owner);
    }
  }

  public byte[] grow(byte[] array, long needed) {
    if (needed <= array.length) {
      return array;
    }
    checkRoomForText(Math.max(needed, array.length));
    return Arrays.copyOf(array, reserveGrowth(array.length, needed, 1));
  }

  private int reserveGrowth(int length, long needed, int elementBytes) {
    return reserveArray(
        Math.max(needed, Math.min(2L * length, MAX_ARRAY_LENGTH)), length, elementBytes);
  }

  private int reserveArray(long length, int alreadyHeld, int elementBytes) {
    if (length > MAX_ARRAY_LENGTH) {
      throw new SqlException(
          ErrorCode.OUT_OF_MEMORY,
          owner + " cannot hold more than 2 billion rows, or a single text of over 2 GB");
    }
    reserve((length - alreadyHeld) * elementBytes);
    return (int) length;
  }

  /** Call it only when no thread still uses this account or its children. */
  @Override
  public void close() {
    release(held.get());
  }
}
