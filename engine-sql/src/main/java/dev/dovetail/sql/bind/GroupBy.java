package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A bound GROUP BY: its distinct keys, and for each grouping set the indexes of those it has. */
record GroupBy(List<Expr> keys, List<BitSet> sets) {
  /** What a query with aggregates and no GROUP BY does. */
  static final GroupBy ALL_ROWS = new GroupBy(List.of(), List.of(new BitSet()));

  private static final int MAX_SETS = 256;

  /** Spells out ROLLUP, CUBE and GROUPING SETS. Items side by side multiply. */
  static GroupBy bind(List<ExprNode> items, Function<ExprNode, Expr> keyBinder) {
    Expansion expansion = new Expansion(keyBinder, new LinkedHashMap<>());
    List<BitSet> sets = ALL_ROWS.sets;
    for (ExprNode item : items) {
      sets = product(sets, expansion.sets(item));
    }
    return new GroupBy(List.copyOf(expansion.indexOfKey().keySet()), sets);
  }

  List<Expr> keysInAllSets() {
    return IntStream.range(0, keys.size())
        .filter(key -> sets.stream().allMatch(set -> set.get(key)))
        .mapToObj(keys::get)
        .toList();
  }

  GroupBy withKeysInAllSets(List<? extends Expr> added) {
    BitSet indexes = new BitSet();
    indexes.set(keys.size(), keys.size() + added.size());
    return new GroupBy(
        Stream.concat(keys.stream(), added.stream()).toList(), product(sets, List.of(indexes)));
  }

  private record Expansion(Function<ExprNode, Expr> keyBinder, Map<Expr, Integer> indexOfKey) {
    List<BitSet> sets(ExprNode item) {
      if (!(item instanceof ExprNode.FunctionCall call)
          || !List.of("rollup", "cube", "grouping sets").contains(call.name())) {
        return List.of(set(item));
      }
      if (!call.modifiers().equals(ExprNode.Modifiers.NONE)) {
        throw new SqlException(
            ErrorCode.SYNTAX, call.name().toUpperCase(Locale.ROOT) + " takes only a list");
      }
      List<BitSet> sets =
          new ArrayList<>(call.name().equals("grouping sets") ? List.of() : ALL_ROWS.sets);
      for (ExprNode argument : Calls.arguments(call, 1, Integer.MAX_VALUE)) {
        switch (call.name()) {
          case "rollup" -> sets.addFirst(union(sets.getFirst(), set(argument)));
          case "cube" -> sets = product(sets, List.of(set(argument), new BitSet()));
          default -> sets.addAll(sets(argument));
        }
        checkCount(sets.size());
      }
      return sets;
    }

    private BitSet set(ExprNode item) {
      BitSet set = new BitSet();
      if (item instanceof ExprNode.Row row) {
        row.fields().forEach(field -> set.or(set(field)));
      } else {
        set.set(indexOfKey.computeIfAbsent(keyBinder.apply(item), _ -> indexOfKey.size()));
      }
      return set;
    }
  }

  private static List<BitSet> product(List<BitSet> left, List<BitSet> right) {
    checkCount(left.size() * right.size());
    return left.stream()
        .flatMap(first -> right.stream().map(second -> union(first, second)))
        .toList();
  }

  private static BitSet union(BitSet first, BitSet second) {
    BitSet union = (BitSet) first.clone();
    union.or(second);
    return union;
  }

  private static void checkCount(int sets) {
    if (sets > MAX_SETS) {
      throw new SqlException(
          ErrorCode.TOO_COMPLEX, "GROUP BY may have at most " + MAX_SETS + " grouping sets");
    }
  }
}
