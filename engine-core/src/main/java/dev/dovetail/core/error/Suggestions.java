package dev.dovetail.core.error;

import java.util.Collection;
import java.util.Locale;

/** Finds the known name that a mistyped one most resembles. */
public final class Suggestions {
  private Suggestions() {}

  /** A sentence to append to an error message, or nothing if no candidate is close. */
  public static String didYouMean(String typed, Collection<String> candidates) {
    return nearest(typed, candidates, Math.max(2, typed.length() / 3));
  }

  /**
   * Like {@link #didYouMean}, for keywords and functions. A word further from ours than a slip of
   * the fingers is more likely to be another system's.
   */
  public static String ifMistyped(String typed, Collection<String> candidates) {
    return nearest(typed, candidates, typed.length() < 10 ? 1 : 2);
  }

  private static String nearest(String typed, Collection<String> candidates, int mostEdits) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    String best = null;
    int bestDistance = mostEdits + 1;
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - wanted.length()) >= bestDistance) {
        continue;
      }
      int distance = editDistance(wanted, candidate.toLowerCase(Locale.ROOT));
      if (distance < bestDistance && distance < Math.max(wanted.length(), candidate.length())) {
        best = candidate;
        bestDistance = distance;
      }
    }
    return best == null ? "" : "; did you mean \"" + best + "\"?";
  }

  /** An edit adds, drops or replaces a letter, or swaps two neighbours. */
  private static int editDistance(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
