package dev.dovetail.sql.session;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every stage recurses over a statement's trees, and a caller's stack may be too small for the
 * nesting that the parser allows. Such statements move to a worker, whose stack is far deeper; the
 * rest stay on the caller's thread, which saves waking another.
 */
final class DeepStack {
  private static final int SHALLOW_LENGTH = 2000;
  private static final int SHALLOW_PARENTHESES = 12;
  private static final ScopedValue<Boolean> IN_USE = ScopedValue.newInstance();

  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("dovetail-deep-stack-", 1)
              .daemon()
              .stackSize(64L << 20)
              .factory());

  private DeepStack() {}

  /** A guess from the text, in which a long chain of operators or joins nests too. */
  static boolean mayNeed(String sql) {
    if (sql.length() > SHALLOW_LENGTH) {
      return true;
    }
    int depth = 0;
    for (int i = 0; i < sql.length() && depth <= SHALLOW_PARENTHESES; i++) {
      depth += sql.charAt(i) == '(' ? 1 : sql.charAt(i) == ')' ? -1 : 0;
    }
    return depth > SHALLOW_PARENTHESES;
  }

  /** Runs work on a worker and waits for it. */
  static <T extends @Nullable Object> T call(Supplier<T> work) {
    if (IN_USE.isBound()) {
      return work.get();
    }
    try {
      return CompletableFuture.<T>supplyAsync(
              work, task -> THREADS.execute(() -> ScopedValue.where(IN_USE, true).run(task)))
          .join();
    } catch (CompletionException e) {
      throw Failures.translate(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /**
   * Runs repeatable work here, and again on a worker if the guess missed, as a view can make it.
   */
  static <T> T ifNeeded(Supplier<T> work) {
    try {
      return work.get();
    } catch (StackOverflowError e) {
      return call(work);
    } catch (RuntimeException | Error e) {
      throw Failures.translate(e);
    }
  }
}
