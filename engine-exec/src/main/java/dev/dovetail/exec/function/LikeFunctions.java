package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BOOLEAN;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.Kernel;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.kernel.LikePattern;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** LIKE and ILIKE, whose third argument is the escape character. */
final class LikeFunctions {
  private LikeFunctions() {}

  static void define(Library library) {
    library
        .function("like")
        .takes(VARCHAR, VARCHAR)
        .returns(BOOLEAN)
        .cost(10)
        .compiled(site -> compile(site, false));
    library
        .function("like")
        .takes(VARCHAR, VARCHAR, VARCHAR)
        .returns(BOOLEAN)
        .cost(10)
        .mayFail()
        .compiled(site -> compile(site, false));
    library
        .function("ilike")
        .takes(VARCHAR, VARCHAR)
        .returns(BOOLEAN)
        .cost(25)
        .compiled(site -> compile(site, true));
    library
        .function("ilike")
        .takes(VARCHAR, VARCHAR, VARCHAR)
        .returns(BOOLEAN)
        .cost(25)
        .mayFail()
        .compiled(site -> compile(site, true));
  }

  private static CompiledExpr compile(VectorFunction.Site site, boolean ignoreCase) {
    List<CompiledExpr> arguments = new ArrayList<>(site.arguments());
    if (ignoreCase) {
      arguments.set(
          0,
          CompiledExpr.strict(
              VARCHAR, null, false, List.of(site.argument(0)), _ -> TextKernels::lower));
    }
    boolean fixed =
        arguments.stream().skip(1).allMatch(argument -> argument.constantValue() != null);
    return CompiledExpr.strict(
        BOOLEAN,
        null,
        false,
        arguments,
        context -> new Matching(ignoreCase, fixed && site.fastPaths(), context.cancellation()));
  }

  /** Keeps the last pattern it read, since even a column of patterns tends to repeat. */
  private static final class Matching implements Kernel {
    private final boolean ignoreCase;
    private final boolean fixed;
    private String patternText = "";
    private String escapeText = "";
    private final Cancellation cancellation;
    private LikePattern pattern;

    Matching(boolean ignoreCase, boolean fixed, Cancellation cancellation) {
      this.cancellation = cancellation;
      this.pattern = new LikePattern("", LikePattern.NO_ESCAPE, cancellation);
      this.ignoreCase = ignoreCase;
      this.fixed = fixed;
    }

    @Override
    public void apply(Vector[] arguments, int count, Vector out) {
      StringPool pool = arguments[0].strings();
      long[] codes = arguments[0].values();
      long[] flags = out.values();
      if (fixed && count > 0) {
        readPattern(arguments, 0);
        // Consecutive strings share a page, but the code in a NULL slot may lie between two pages.
        boolean onePage = pool.hasOnePage() || arguments[0].nulls() == null;
        if (pattern.searches() && onePage && areConsecutive(codes, count, pool.size())) {
          int first = (int) codes[0];
          pattern.matchConsecutive(pool.bytes(first), pool.offsets(), first, count, flags);
          return;
        }
      }
      for (int i = 0; i < count; i++) {
        if (!out.isNull(i)) {
          if (!fixed) {
            readPattern(arguments, i);
          }
          int code = (int) codes[i];
          flags[i] = pattern.matches(pool.bytes(code), pool.start(code), pool.end(code)) ? 1 : 0;
        }
      }
    }

    private void readPattern(Vector[] arguments, int row) {
      String text = arguments[1].strings().get((int) arguments[1].values()[row]);
      String escape =
          arguments.length > 2 ? arguments[2].strings().get((int) arguments[2].values()[row]) : "";
      if (text.equals(patternText) && escape.equals(escapeText)) {
        return;
      }
      if (escape.codePointCount(0, escape.length()) > 1) {
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT, "a LIKE escape must be one character, or empty");
      }
      pattern =
          new LikePattern(
              fold(text),
              escape.isEmpty() ? LikePattern.NO_ESCAPE : fold(escape).codePointAt(0),
              cancellation);
      patternText = text;
      escapeText = escape;
    }

    private String fold(String text) {
      return ignoreCase ? TextKernels.mapCodePoints(text, Character::toLowerCase) : text;
    }

    private static boolean areConsecutive(long[] codes, int count, int poolSize) {
      long first = codes[0];
      long gaps = 0;
      for (int i = 1; i < count; i++) {
        gaps |= (codes[i] - codes[i - 1]) ^ 1;
      }
      return gaps == 0 && first >= 0 && first <= poolSize - count;
    }
  }
}
