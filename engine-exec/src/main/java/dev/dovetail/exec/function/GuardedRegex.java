package dev.dovetail.exec.function;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Java's regular expressions on a budget. They backtrack, so a pattern such as {@code (.*a){30}b}
 * could run for years. The matcher therefore reads the text through this class, which counts each
 * look at it and ends the match with an error once the steps are spent. One thread's own.
 */
final class GuardedRegex implements CharSequence {
  private static final long FREE_STEPS = 10_000_000;
  private static final long STEPS_PER_CHARACTER = 100;
  private static final int STEPS_BETWEEN_CHECKS = 1 << 20;

  private String source = "";
  private String flags = "";
  private Matcher matcher = Pattern.compile("").matcher("");
  private String text = "";

  /** The budget is drawn in instalments, so that a step costs one decrement and one test. */
  private long stepsLeft;

  private int stepsBeforeCheck;
  private final Cancellation cancellation;

  GuardedRegex(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  static SqlException tooComplex() {
    return new SqlException(
        ErrorCode.TOO_COMPLEX,
        "the regular expression backtracks too much on this text; simplify its repetitions");
  }

  /** A matcher on the text with a fresh budget. The last pattern is kept compiled. */
  Matcher matcher(String pattern, String flagLetters, String input) {
    if (!pattern.equals(source) || !flagLetters.equals(flags)) {
      matcher = compile(pattern, flagLetters).matcher("").useTransparentBounds(true);
      source = pattern;
      flags = flagLetters;
    }
    text = input;
    stepsBeforeCheck = STEPS_BETWEEN_CHECKS;
    stepsLeft = FREE_STEPS + STEPS_PER_CHARACTER * input.length() - stepsBeforeCheck;
    return matcher.reset(this);
  }

  private static Pattern compile(String pattern, String flagLetters) {
    int options = Pattern.DOTALL | Pattern.UNIX_LINES | Pattern.UNICODE_CASE;
    for (char letter : flagLetters.toCharArray()) {
      options =
          switch (letter) {
            case 'i' -> options | Pattern.CASE_INSENSITIVE;
            case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
            case 'm', 'n' -> (options | Pattern.MULTILINE) & ~Pattern.DOTALL;
            case 's' -> (options | Pattern.DOTALL) & ~Pattern.MULTILINE;
            case 'g' -> options;
            default ->
                throw new SqlException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'"
                        + letter
                        + "' is not a regular expression flag; they are c, g, i, m, n and s");
          };
    }
    boolean multiline = (options & Pattern.MULTILINE) != 0 || pattern.contains("(?m");
    try {
      return Pattern.compile(RegexSyntax.toJava(pattern, multiline), options);
    } catch (PatternSyntaxException e) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "invalid regular expression: " + e.getDescription(), e);
    }
  }

  @Override
  public char charAt(int index) {
    step();
    return text.charAt(index);
  }

  @Override
  public int length() {
    step();
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }

  private void step() {
    if (--stepsBeforeCheck < 0) {
      drawSteps();
    }
  }

  private void drawSteps() {
    if (stepsLeft == 0) {
      throw tooComplex();
    }
    cancellation.check();
    int drawn = (int) Math.min(stepsLeft, STEPS_BETWEEN_CHECKS);
    stepsLeft -= drawn;
    stepsBeforeCheck += drawn;
  }
}
