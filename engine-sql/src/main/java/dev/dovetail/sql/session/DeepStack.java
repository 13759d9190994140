package dev.dovetail.sql.session;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.bind.BindCatalog.View;
import dev.dovetail.sql.parse.Nesting;
import dev.dovetail.sql.parse.SqlParser;
import dev.dovetail.sql.parse.StatementText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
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
  /** Up to this {@link Nesting#depth}, a statement runs on a stack of 256 kB. */
  private static final int SHALLOW_DEPTH = 64;

  private static final ScopedValue<Boolean> IN_USE = ScopedValue.newInstance();

  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("dovetail-deep-stack-", 1)
              .daemon()
              .stackSize(64L << 20)
              .factory());

  private DeepStack() {}

  static boolean isNeeded(int depth) {
    return depth > SHALLOW_DEPTH;
  }

  /** The same for a statement with the views that it may name, and those that they name. */
  static boolean isNeeded(Nesting statement, Catalog catalog) {
    int depth = statement.depth();
    Deque<String> names = new ArrayDeque<>(statement.names());
    Set<View> counted = new HashSet<>();
    while (!names.isEmpty() && !isNeeded(depth)) {
      View view = catalog.view(names.remove());
      if (view != null && counted.add(view)) {
        Nesting nesting = new SqlParser(StatementText.of(view.sql()), new Cancellation()).nesting();
        depth += nesting.depth();
        names.addAll(nesting.names());
      }
    }
    return isNeeded(depth);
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
}
