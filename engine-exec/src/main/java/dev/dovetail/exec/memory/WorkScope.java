package dev.dovetail.exec.memory;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The statement that a thread is working for, as code deep inside one batch sees it. A batch is
 * normally too small to count or to interrupt. Text is the exception, since one value may hold
 * megabytes or take a regular expression milliseconds. Outside any scope, nothing is limited.
 */
public final class WorkScope implements AutoCloseable {
  /** Scratch space up to this size is not counted. */
  public static final int UNCOUNTED_BYTES = 1 << 20;

  private static final int SHORT_PATTERN_BYTES = 32;
  private static final ScopedValue<WorkScope> CURRENT = ScopedValue.newInstance();
  private static final WorkScope NONE = new WorkScope(MemoryAccount::unlimited, new Cancellation());

  private final Supplier<MemoryAccount> newAccount;
  private final Cancellation cancellation;
  private final List<MemoryAccount> accounts = new ArrayList<>();

  /** One thread's scope. {@code newAccount} opens an account in the name of what now runs. */
  public WorkScope(Supplier<MemoryAccount> newAccount, Cancellation cancellation) {
    this.newAccount = newAccount;
    this.cancellation = cancellation;
  }

  public static WorkScope current() {
    return CURRENT.orElse(NONE);
  }

  public void run(Runnable work) {
    ScopedValue.where(CURRENT, this).run(work);
  }

  public <T extends @Nullable Object> T call(Supplier<T> work) {
    return ScopedValue.where(CURRENT, this).call(work::get);
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** For a step that costs a text's length times a pattern's, and so may be slow for one value. */
  public static void checkCancelledIfLong(int patternBytes) {
    if (patternBytes > SHORT_PATTERN_BYTES) {
      current().cancellation.check();
    }
  }

  /** An account for scratch space, which is held until the scope closes. */
  public MemoryAccount scratch() {
    MemoryAccount account = newAccount.get();
    if (this != NONE) {
      accounts.add(account);
    }
    return account;
  }

  /** Fails unless there is room for a value that is built and soon dropped. */
  public void checkRoom(long bytes) {
    if (bytes > UNCOUNTED_BYTES) {
      try (MemoryAccount account = newAccount.get()) {
        account.reserve(bytes);
      }
    }
  }

  @Override
  public void close() {
    accounts.forEach(MemoryAccount::close);
  }
}
