package dev.dovetail.exec.function;

import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.Vector;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that choose among their arguments, which may be of any one type. */
final class ConditionalFunctions {
  private static final String PAIR = "two values of one type";
  private static final String ANY_NUMBER = "values of one type";

  private ConditionalFunctions() {}

  static void define(Library library) {
    library
        .function("greatest")
        .takes(ANY_NUMBER, ConditionalFunctions::ofOneType)
        .seesNulls()
        .compiled(site -> extreme(site, 1));
    library
        .function("least")
        .takes(ANY_NUMBER, ConditionalFunctions::ofOneType)
        .seesNulls()
        .compiled(site -> extreme(site, -1));
    library
        .function("nullif")
        .takes(PAIR, ConditionalFunctions::ofOneType)
        .when(arguments -> arguments.size() == 2)
        .seesNulls()
        .compiled(ConditionalFunctions::nullIf);
    library
        .function("ifnull", "nvl")
        .takes(PAIR, ConditionalFunctions::ofOneType)
        .when(arguments -> arguments.size() == 2)
        .means(Coalesce::new);
    library
        .function("typeof")
        .takes(
            "any", arguments -> arguments.isEmpty() ? null : List.of(arguments.getFirst().type()))
        .means(arguments -> Literal.text(arguments.getFirst().type().toString()));
  }

  /** Quoted constants take the type of the other arguments, if those have one. */
  private static @Nullable List<SqlType> ofOneType(List<Expr> arguments) {
    SqlType common = SqlType.NULL;
    boolean quoted = false;
    for (Expr argument : arguments) {
      if (argument instanceof Literal(_, String _)) {
        quoted = true;
        continue;
      }
      common = Coercion.choiceType(common, argument.type());
      if (common == null) {
        return null;
      }
    }
    return arguments.isEmpty()
        ? null
        : Collections.nCopies(
            arguments.size(), quoted && common.equals(SqlType.NULL) ? SqlType.VARCHAR : common);
  }

  /** The greatest for a sign of 1, the least for -1. NULL arguments are ignored. */
  private static CompiledExpr extreme(VectorFunction.Site site, int sign) {
    SqlType type = site.type();
    ColumnShape union =
        site.arguments().stream().map(CompiledExpr::shape).reduce(ColumnShape::union).orElseThrow();
    boolean nullable = site.arguments().stream().allMatch(argument -> argument.shape().nullable());
    ColumnShape shape = new ColumnShape(type, nullable, type.isText() ? null : union.range(), null);
    return CompiledExpr.nullAware(
        shape,
        false,
        site.arguments(),
        _ ->
            (arguments, count, out) -> {
              if (type.isText()) {
                out.resetStrings();
              }
              for (int row = 0; row < count; row++) {
                Vector best = arguments[0];
                for (int i = 1; i < arguments.length; i++) {
                  if (best.isNull(row)
                      || (!arguments[i].isNull(row)
                          && sign * compare(arguments[i], best, row, type) > 0)) {
                    best = arguments[i];
                  }
                }
                copy(best, row, count, out, type);
              }
            });
  }

  private static CompiledExpr nullIf(VectorFunction.Site site) {
    return CompiledExpr.nullAware(
        site.argument(0).shape().withNullable(true),
        false,
        site.arguments(),
        _ ->
            (arguments, count, out) -> {
              out.slice(arguments[0], 0, count);
              for (int row = 0; row < count; row++) {
                if (!out.isNull(row)
                    && !arguments[1].isNull(row)
                    && compare(arguments[0], arguments[1], row, site.type()) == 0) {
                  out.writableNulls(count)[row] = true;
                }
              }
            });
  }

  private static int compare(Vector left, Vector right, int row, SqlType type) {
    long first = left.values()[row];
    long second = right.values()[row];
    return switch (type.kind()) {
      case VARCHAR ->
          Integer.signum(left.strings().compare((int) first, right.strings(), (int) second));
      case REAL, DOUBLE -> Long.compare(Doubles.sortable(first), Doubles.sortable(second));
      case DECIMAL -> Int128.compare(left.highAt(row), first, right.highAt(row), second);
      case NULL, BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, INTERVAL ->
          Long.compare(first, second);
    };
  }

  private static void copy(Vector source, int row, int count, Vector out, SqlType type) {
    if (source.isNull(row)) {
      out.writableNulls(count)[row] = true;
      return;
    }
    long slot = source.values()[row];
    out.values()[row] = type.isText() ? out.strings().add(source.strings(), (int) slot) : slot;
    if (out.high() != null || source.high() != null) {
      out.writableHigh(count)[row] = source.highAt(row);
    }
  }
}
