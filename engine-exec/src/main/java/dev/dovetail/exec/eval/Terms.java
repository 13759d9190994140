package dev.dovetail.exec.eval;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * One thread's evaluators or selectors for the terms of an AND, OR, CASE or COALESCE. Each holds
 * buffers of a batch's length, so those far down a very long list are not kept between batches.
 */
final class Terms<T> {
  private static final int MOST_KEPT = 256;

  private final int size;
  private final Cancellation cancellation;
  private final IntFunction<T> factory;
  private final List<T> kept = new ArrayList<>();

  private Terms(int size, IntFunction<T> factory, Cancellation cancellation) {
    this.cancellation = cancellation;
    this.size = size;
    this.factory = factory;
    for (int i = 0; i < Math.min(size, MOST_KEPT); i++) {
      kept.add(factory.apply(i));
    }
  }

  static Terms<Evaluator> evaluators(List<CompiledExpr> exprs, EvalContext context) {
    return new Terms<>(
        exprs.size(), i -> exprs.get(i).newEvaluator(context), context.cancellation());
  }

  static Terms<Selector> selectors(List<CompiledFilter> filters, EvalContext context) {
    return new Terms<>(filters.size(), i -> filters.get(i).newSelector(), context.cancellation());
  }

  int size() {
    return size;
  }

  T get(int index) {
    if (index < MOST_KEPT) {
      return kept.get(index);
    }
    // One batch may take seconds to pass through so long a list.
    cancellation.check();
    return factory.apply(index);
  }
}
