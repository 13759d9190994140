package dev.dovetail.exec.function;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.Kernel;
import java.util.Collections;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;

/** The bitwise operators on integers. As in PostgreSQL, a shift never overflows: bits fall off. */
final class BitFunctions {
  private BitFunctions() {}

  static void define(Library library) {
    combine(library.function("&"), (a, b) -> a & b);
    combine(library.function("|"), (a, b) -> a | b);
    combine(library.function("#", "xor"), (a, b) -> a ^ b);
    for (SqlType type : List.of(SqlType.INTEGER, SqlType.SMALLINT, SqlType.BIGINT)) {
      Predicate<List<Expr>> isOfType =
          arguments -> integerType(arguments.subList(0, 1)).equals(type);
      int unused = Long.SIZE - bitsOf(type);
      // The processor takes the distance modulo the width, and shifts a SMALLINT as an INTEGER.
      int distances = Math.max(Integer.SIZE, bitsOf(type)) - 1;
      library
          .function("<<")
          .takes(type, SqlType.BIGINT)
          .when(isOfType)
          .kernel(onSlots((value, by) -> value << (by & distances) << unused >> unused));
      library
          .function(">>")
          .takes(type, SqlType.BIGINT)
          .when(isOfType)
          .kernel(onSlots((value, by) -> value >> (by & distances)));
      library.function("~").takes(type).when(isOfType).kernel(onSlots((value, _) -> ~value));
      library
          .function("bit_count")
          .takes(type)
          .when(isOfType)
          .returns(SqlType.INTEGER)
          .kernel(onSlots((value, _) -> Long.bitCount(value << unused)));
    }
  }

  private static void combine(Definition definition, LongBinaryOperator operator) {
    definition
        .takes("integer, integer", arguments -> Collections.nCopies(2, integerType(arguments)))
        .kernel(onSlots(operator));
  }

  /** The widest of the arguments' types. A sum of BIGINTs, which is a decimal, counts as BIGINT. */
  private static SqlType integerType(List<Expr> arguments) {
    int digits =
        arguments.stream().mapToInt(argument -> argument.type().precision()).max().orElse(0);
    return digits == SqlType.SMALLINT.precision()
        ? SqlType.SMALLINT
        : digits <= SqlType.INTEGER.precision() ? SqlType.INTEGER : SqlType.BIGINT;
  }

  private static int bitsOf(SqlType type) {
    return type.equals(SqlType.SMALLINT)
        ? Short.SIZE
        : type.equals(SqlType.INTEGER) ? Integer.SIZE : Long.SIZE;
  }

  /** A function of one argument gets it twice. */
  private static Kernel onSlots(LongBinaryOperator operator) {
    return (arguments, count, out) -> {
      long[] left = arguments[0].values();
      long[] right = arguments[arguments.length - 1].values();
      long[] results = out.values();
      for (int row = 0; row < count; row++) {
        results[row] = operator.applyAsLong(left[row], right[row]);
      }
    };
  }
}
