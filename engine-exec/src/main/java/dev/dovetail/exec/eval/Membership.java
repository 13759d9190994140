package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.StringPool;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Compiles IN lists into lookups, whose cost stops growing after a few values. */
final class Membership {
  /** Values that span no more than this, plus a word each, go into a bitmap. */
  private static final long FREE_BITMAP_BITS = 1 << 16;

  /** Up to this many values, a vectorized comparison with each beats one lookup. */
  private static final int MOST_COMPARED = 10;

  private Membership() {}

  static CompiledExpr compile(CompiledExpr operand, List<Literal> literals, boolean fastPaths) {
    if (literals.isEmpty()) {
      return CompiledExpr.of(Literal.FALSE);
    }
    List<Object> values = new ArrayList<>();
    for (Literal literal : literals) {
      if (literal.value() != null) {
        values.add(literal.value());
      }
    }
    boolean text = operand.type().isText();
    long[] words =
        text && fastPaths && values.size() <= MOST_COMPARED ? ShortTexts.wordsOf(values) : null;
    Kernel lookup =
        words != null
            ? wordLookup(words)
            : text ? textLookup(values) : slotLookup(operand, values, fastPaths);
    List<CompiledExpr> arguments =
        List.of(words != null ? ShortTexts.asWords(operand) : Comparisons.ordered(operand));
    if (values.size() == literals.size()) {
      return CompiledExpr.strict(SqlType.BOOLEAN, null, !text, arguments, _ -> lookup);
    }
    return CompiledExpr.strict(
            SqlType.BOOLEAN,
            null,
            !text,
            arguments,
            _ ->
                (vectors, count, out) -> {
                  lookup.apply(vectors, count, out);
                  // The list's NULL might be any value that was not found.
                  boolean[] nulls = out.writableNulls(count);
                  for (int i = 0; i < count; i++) {
                    nulls[i] |= out.values()[i] == 0;
                  }
                })
        .nullable();
  }

  /** The terms of an OR, with each run of {@code x = 1 OR x = 2} turned into one IN list. */
  static List<Expr> mergeEqualities(List<Expr> terms) {
    List<Expr> merged = new ArrayList<>();
    int next = 0;
    while (next < terms.size()) {
      Expr first = terms.get(next);
      List<Literal> values = new ArrayList<>();
      while (next + values.size() < terms.size()
          && terms.get(next + values.size())
              instanceof Comparison(var operator, Expr left, Literal value)
          && operator == Comparison.Operator.EQUAL
          && left.equals(first.children().getFirst())
          && !left.isVolatile()) {
        values.add(value);
      }
      merged.add(values.size() > 1 ? new InList(first.children().getFirst(), values) : first);
      next += Math.max(1, values.size());
    }
    return merged;
  }

  private static Kernel wordLookup(long[] words) {
    return (arguments, count, out) ->
        compareWithEach(words, arguments[0].values(), count, out.values());
  }

  private static void compareWithEach(long[] members, long[] values, int count, long[] out) {
    Arrays.fill(out, 0, count, 0);
    for (long member : members) {
      Flags.orEqual(values, member, count, out);
    }
  }

  private static Kernel textLookup(List<Object> values) {
    TextSet set = new TextSet();
    values.forEach(value -> set.add((String) value));
    return (arguments, count, out) -> {
      long[] codes = arguments[0].values();
      StringPool pool = arguments[0].strings();
      long[] flags = out.values();
      for (int i = 0; i < count; i++) {
        flags[i] = out.isNull(i) ? 0 : ~set.find(pool, (int) codes[i]) >>> 31;
      }
    };
  }

  private static Kernel slotLookup(CompiledExpr operand, List<Object> values, boolean fastPaths) {
    LongOpenHashSet narrow = new LongOpenHashSet(values.size());
    Set<BigInteger> wide = new HashSet<>();
    for (Object value : values) {
      if (value instanceof BigDecimal decimal && decimal.unscaledValue().bitLength() >= Long.SIZE) {
        wide.add(decimal.unscaledValue());
      } else {
        narrow.add(
            value instanceof Double ? Doubles.sortable(Boxing.low(value)) : Boxing.low(value));
      }
    }
    CompiledExpr.SlotLoop lookup = narrowLookup(narrow, fastPaths);
    boolean mayBeWide = operand.type().isWideDecimal();
    return (arguments, count, out) -> {
      long[] low = arguments[0].values();
      long[] high = arguments[0].high();
      lookup.run(low, count, out.values());
      if (mayBeWide && high != null) {
        for (int i = 0; i < count; i++) {
          if (!Int128.fitsLong(high[i], low[i])) {
            out.values()[i] = wide.contains(Int128.toBigInteger(high[i], low[i])) ? 1 : 0;
          }
        }
      }
    };
  }

  private static CompiledExpr.SlotLoop narrowLookup(LongOpenHashSet set, boolean fastPaths) {
    long[] members = set.toLongArray();
    if (fastPaths && members.length <= MOST_COMPARED) {
      return (values, count, out) -> compareWithEach(members, values, count, out);
    }
    Arrays.sort(members);
    long span = members.length == 0 ? -1 : members[members.length - 1] - members[0];
    if (!fastPaths || span < 0 || span > FREE_BITMAP_BITS + (long) Long.SIZE * members.length) {
      return (values, count, out) -> {
        for (int i = 0; i < count; i++) {
          out[i] = set.contains(values[i]) ? 1 : 0;
        }
      };
    }
    long min = members[0];
    long[] bitmap = new long[(int) (span / Long.SIZE) + 1];
    for (long member : members) {
      bitmap[(int) ((member - min) / Long.SIZE)] |= 1L << (member - min);
    }
    return (values, count, out) -> Flags.inBitmap(values, min, bitmap, count, out);
  }
}
