package dev.dovetail.core.joinorder;

import java.util.Locale;

/**
 * How much the proofs try: a sample in every build, and far more under {@code ./dev verify-joins}.
 */
final class Effort {
  static final boolean EXHAUSTIVE = Boolean.getBoolean("dovetail.exhaustive");

  private Effort() {}

  static int samples(int inEveryBuild) {
    return EXHAUSTIVE ? 20 * inEveryBuild : inEveryBuild;
  }

  static void report(String format, Object... values) {
    if (EXHAUSTIVE) {
      System.out.println(String.format(Locale.ROOT, format, values));
    }
  }
}
