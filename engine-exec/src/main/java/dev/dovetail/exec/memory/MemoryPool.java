package dev.dovetail.exec.memory;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** A database's memory budget, which its tables and all its running statements share. */
public final class MemoryPool {
  private final AtomicLong used = new AtomicLong();
  private volatile long limit;

  public MemoryPool(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public void setLimit(long bytes) {
    limit = bytes;
  }

  public long used() {
    return used.get();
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
