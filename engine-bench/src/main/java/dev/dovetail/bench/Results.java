package dev.dovetail.bench;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares two engines' rows. Exact numbers must be equal, and floating-point numbers nearly so,
 * since a sum's rounding depends on its order.
 */
final class Results {
  private static final double TOLERANCE = 1e-9;

  private Results() {}

  /**
   * How the rows differ as bags, or null. Engines may order the ties of an ORDER BY as they like.
   */
  static @Nullable String difference(List<Object[]> left, List<Object[]> right) {
    return differenceInOrder(left, right) == null
        ? null
        : differenceInOrder(sorted(left), sorted(right));
  }

  /** The first difference between the rows as they stand, or null. */
  static @Nullable String differenceInOrder(List<Object[]> left, List<Object[]> right) {
    if (left.size() != right.size()) {
      return left.size() + " rows against " + right.size();
    }
    for (int i = 0; i < left.size(); i++) {
      if (!Arrays.equals(left.get(i), right.get(i), (a, b) -> isSame(a, b) ? 0 : 1)) {
        return Arrays.toString(left.get(i)) + " against " + Arrays.toString(right.get(i));
      }
    }
    return null;
  }

  private static boolean isSame(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Number a && right instanceof Number b) {
      if (isFloating(a) || isFloating(b)) {
        double x = a.doubleValue();
        double y = b.doubleValue();
        return Double.compare(x, y) == 0
            || Math.abs(x - y) <= TOLERANCE * Math.max(1e-3, Math.min(Math.abs(x), Math.abs(y)));
      }
      return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString())) == 0;
    }
    return left == null || right == null ? left == right : left.toString().equals(right.toString());
  }

  private static boolean isFloating(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static List<Object[]> sorted(List<Object[]> rows) {
    return rows.stream()
        .sorted((a, b) -> Arrays.compare(a, b, Comparator.nullsLast(Results::compare)))
        .toList();
  }

  /** Numbers compare as floats first, so that noise in the last digits rarely changes the order. */
  private static int compare(Object left, Object right) {
    if (left instanceof Number a && right instanceof Number b) {
      return isFloating(a)
          ? Float.compare(a.floatValue() + 0f, b.floatValue() + 0f)
          : Double.compare(a.doubleValue(), b.doubleValue());
    }
    return left.toString().compareTo(right.toString());
  }
}
