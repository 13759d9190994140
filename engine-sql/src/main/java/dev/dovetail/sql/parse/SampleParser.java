package dev.dovetail.sql.parse;

import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import java.util.Objects;
import java.util.Set;

/**
 * Reads what follows TABLESAMPLE or USING SAMPLE, in the standard's form {@code BERNOULLI (10)
 * REPEATABLE (1)} or in DuckDB's, such as {@code 10 ROWS} and {@code 10% (reservoir, 1)}.
 */
final class SampleParser {
  private static final Set<String> METHODS = Keywords.words("BERNOULLI SYSTEM RESERVOIR");

  private SampleParser() {}

  static SourceSuffix read(Cursor in, QueryParser parser) {
    int at = in.offset();
    String method = in.seesName() ? method(in) : "";
    boolean bracketed = in.sees("(");
    Cursor inside = bracketed ? in.group() : in;
    if (!bracketed
        && inside.peek().kind() != Lexeme.Kind.NUMBER
        && inside.peek().kind() != Lexeme.Kind.PARAMETER) {
      throw in.expected("the size of the sample, such as 10 PERCENT or 100 ROWS");
    }
    ExprNode size =
        bracketed
            ? parser.expression(inside.until("%", "PERCENT", "ROWS"))
            : (ExprNode) Objects.requireNonNull(parser.operands().read(in));
    boolean saysPercent = inside.accept("%") || inside.accept("PERCENT");
    boolean saysRows = !saysPercent && inside.accept("ROWS");
    ExprNode seed = null;
    if (bracketed) {
      inside.expectEnd();
    } else if (in.sees("(")) {
      Cursor options = in.group();
      method = method(options);
      seed = options.accept(",") ? parser.expression(options) : null;
      options.expectEnd();
    }
    if (seed == null && in.accept("REPEATABLE")) {
      seed = parser.expression(in.group());
    }
    boolean percent =
        saysPercent || (!saysRows && (method.equals("BERNOULLI") || method.equals("SYSTEM")));
    boolean exact = !percent || method.equals("RESERVOIR");
    ExprNode chosenSeed = seed;
    return source -> new FromNode.Sampled(source, size, percent, exact, chosenSeed, at);
  }

  private static String method(Cursor in) {
    if (!METHODS.contains(in.peek().key())) {
      throw in.expected("BERNOULLI, SYSTEM or RESERVOIR");
    }
    return in.take().key();
  }
}
