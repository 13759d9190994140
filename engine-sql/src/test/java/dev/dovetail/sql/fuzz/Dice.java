package dev.dovetail.sql.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The random choices of one test case, all from one seed. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  int between(int min, int max) {
    return random.nextInt(min, max + 1);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String pick(String... choices) {
    return choices[below(choices.length)];
  }

  /** The text with the given chance, and otherwise nothing. */
  String maybe(int chance, Supplier<String> text) {
    return percent(chance) ? text.get() : "";
  }

  <T> List<T> several(int min, int max, Supplier<T> item) {
    return Stream.generate(item).limit(between(min, max)).toList();
  }

  String commaList(int min, int max, Supplier<String> item) {
    return String.join(", ", several(min, max, item));
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }
}
