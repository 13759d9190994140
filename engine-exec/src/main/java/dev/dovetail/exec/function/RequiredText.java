package dev.dovetail.exec.function;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds text that every match of a regular expression contains: {@code "/id="} for {@code
 * [a-z]+/id=(\d+)}. A search for it is far quicker than the matcher, and rules most rows out. Only
 * the plainest syntax is understood, and a pattern with any other requires nothing.
 */
final class RequiredText {
  /** Shorter text rules out too few rows to repay the search. */
  private static final int SHORTEST = 3;

  private static final Pattern TOKEN =
      Pattern.compile(
          "\\G(?:(?<literal>[^\\\\\\[\\](){}|.^$*+?]|\\\\\\p{Punct})"
              + "|(?<repetition>[*+?]|\\{[0-9,]+})"
              + "|\\(\\?:|\\((?!\\?)|[)|.^$]|\\\\[dDwWsSbBmMyY]"
              + "|\\[\\^?+(?:\\[:\\w+:]|\\\\[^Qc]|[^\\[\\]\\\\])++])");

  private RequiredText() {}

  /** The longest run of literal characters outside all groups, or else the empty string. */
  static String of(String pattern) {
    String longest = "";
    StringBuilder run = new StringBuilder();
    int depth = 0;
    int understood = 0;
    for (Matcher token = TOKEN.matcher(pattern); token.find(); understood = token.end()) {
      String text = token.group();
      if (depth == 0 && token.group("literal") != null) {
        run.append(text, text.startsWith("\\") ? 1 : 0, text.length());
        continue;
      }
      if (depth == 0 && text.equals("|")) {
        return "";
      }
      if (token.group("repetition") != null && !run.isEmpty()) {
        run.setLength(run.offsetByCodePoints(run.length(), -1));
      }
      longest = run.length() > longest.length() ? run.toString() : longest;
      run.setLength(0);
      depth += text.startsWith("(") ? 1 : text.equals(")") ? -1 : 0;
    }
    longest = run.length() > longest.length() ? run.toString() : longest;
    return understood == pattern.length() && longest.length() >= SHORTEST ? longest : "";
  }
}
