package dev.dovetail.exec.function;

import dev.dovetail.core.expr.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The built-in functions by name. Topics are loaded in order and only as far as a lookup needs,
 * which keeps start-up short; so all overloads of a name must be in one topic.
 */
final class Library {
  private final Deque<Consumer<Library>> unloaded;
  private final Map<String, List<Overload>> byName = new HashMap<>();

  Library(List<Consumer<Library>> topics) {
    this.unloaded = new ArrayDeque<>(topics);
  }

  /** Starts one overload of a function that goes by any of these names. */
  Definition function(String... names) {
    return new Definition(this, List.of(names));
  }

  /** A call of a function, for one that is shorthand for others. */
  Expr call(String name, Expr... arguments) {
    return Overload.choose(name, overloads(name), List.of(arguments));
  }

  void add(String name, Overload overload) {
    byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(overload);
  }

  synchronized List<Overload> overloads(String name) {
    while (!byName.containsKey(name) && !unloaded.isEmpty()) {
      unloaded.remove().accept(this);
    }
    return byName.getOrDefault(name, List.of());
  }

  synchronized Set<String> names() {
    while (!unloaded.isEmpty()) {
      unloaded.remove().accept(this);
    }
    return Set.copyOf(byName.keySet());
  }
}
