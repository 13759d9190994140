package dev.dovetail.exec.memory;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** A database's memory budget, which its tables and all its running statements share. */
public final class MemoryPool {
  private final AtomicLong used = new AtomicLong();
  private volatile long limit;
  private volatile long heapCeiling = Long.MAX_VALUE;

  public MemoryPool(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public void setLimit(long bytes) {
    limit = bytes;
  }

  /** Names the use at which the Java heap would be full. The limit may be lower. */
  public void setHeapCeiling(long bytes) {
    heapCeiling = bytes;
  }

  public long used() {
    return used.get();
  }

  /** What the limit leaves. It is negative if the limit was lowered below what is in use. */
  public long free() {
    return limit - used();
  }

  /** Opens an account. The owner's name appears in the error when it asks for too much. */
  public MemoryAccount open(String owner) {
    return new MemoryAccount(this, null, owner);
  }

  void reserve(long bytes, String owner) {
    long total = used.addAndGet(bytes);
    if (total > limit) {
      used.addAndGet(-bytes);
      throw new SqlException(
          ErrorCode.OUT_OF_MEMORY,
          "%s needs %s more, but %s of memory_limit = %s is in use; raise it with SET memory_limit"
              .formatted(owner, describe(bytes), describe(total - bytes), describe(limit)));
    }
  }

  /** Fails if the heap has no room for so many bytes, which the limit need not have. */
  void checkHeapHasRoom(long bytes, String owner) {
    if (bytes > heapCeiling - used.get()) {
      throw new SqlException(
          ErrorCode.OUT_OF_MEMORY,
          "%s needs %s to work on long text, which is more than the Java heap has left; raise -Xmx"
              .formatted(owner, describe(bytes)));
    }
  }

  void release(long bytes) {
    used.addAndGet(-bytes);
  }

  /** A byte count for people, such as {@code 1.5 MB}. */
  public static String describe(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    int power = Math.min(4, (int) Math.log10(bytes) / 3);
    return String.format(
        Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, power), "kMGT".charAt(power - 1));
  }
}
