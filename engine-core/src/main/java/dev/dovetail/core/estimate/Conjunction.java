package dev.dovetail.core.estimate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The selectivity of any subset of a list of join conditions. It depends on the subset alone, and
 * not on the order of application, which is what makes dynamic programming over joins exact.
 *
 * <p>Multiplying the conditions' selectivities would be wrong in two ways. Of {@code a = b}, {@code
 * b = c} and {@code a = c}, any two imply the third, so only a spanning forest of the equalities
 * counts. And two equalities between the same two tables are usually one composite key: a line item
 * matches one row of partsupp, not one in 2,500.
 *
 * <p>Holds scratch space, so an instance serves one thread.
 */
public final class Conjunction {
  /** A condition that equates two operands, numbered for union-find. */
  private record Equality(
      int condition,
      int left,
      int right,
      ColumnEstimate leftValues,
      ColumnEstimate rightValues,
      double logSelectivity) {

    Equality flipped() {
      return new Equality(condition, right, left, rightValues, leftValues, logSelectivity);
    }
  }

  /** The equalities between two relations, which together are no more selective than this. */
  private static final class Key {
    private final List<Equality> parts = new ArrayList<>(2);
    private double logSelectivity;
  }

  private final Map<Expr, Integer> operands = new HashMap<>();
  private final double[] logOfOthers;

  /** The parts of all keys in order, and the place there of each condition that is one, or -1. */
  private final Equality[] parts;

  private final int[] partOfCondition;
  private final Key[] keyOfPart;
  private final BitSet appliedParts = new BitSet();

  private final int[] classesInInputs;
  private final int[] classes;

  /**
   * @param known equalities that already hold in the inputs
   */
  Conjunction(
      List<Expr> conditions,
      List<Comparison> known,
      Function<Column, ColumnEstimate> columns,
      KeyMatch match) {
    logOfOthers = new double[conditions.size()];
    List<Key> keys = new ArrayList<>();
    Map<Plan, Integer> relations = new IdentityHashMap<>();
    Map<List<Integer>, Key> keysByRelations = new HashMap<>();
    for (int i = 0; i < conditions.size(); i++) {
      Comparison comparison = asEquality(conditions.get(i));
      if (comparison == null) {
        logOfOthers[i] = Math.log(selectivityOf(conditions.get(i), columns));
        continue;
      }
      Equality equality = equality(i, comparison, columns, match);
      int left = number(equality.leftValues(), relations);
      int right = number(equality.rightValues(), relations);
      Key key =
          left < 0 || right < 0 || left == right
              ? new Key()
              : keysByRelations.computeIfAbsent(
                  List.of(Math.min(left, right), Math.max(left, right)), _ -> new Key());
      if (key.parts.isEmpty()) {
        keys.add(key);
      }
      key.parts.add(left <= right ? equality : equality.flipped());
    }
    keys.forEach(key -> key.logSelectivity = logSelectivityOf(key.parts, match));
    // Composite keys first, to keep them whole. Then the weakest: three columns are all equal with
    // a chance of one in the product of the two larger domains.
    keys.sort(
        Comparator.<Key>comparingInt(key -> -key.parts.size())
            .thenComparingDouble(key -> -key.logSelectivity));

    int count = 0;
    for (Key key : keys) {
      count += key.parts.size();
    }
    parts = new Equality[count];
    keyOfPart = new Key[count];
    partOfCondition = new int[conditions.size()];
    Arrays.fill(partOfCondition, -1);
    int place = 0;
    for (Key key : keys) {
      for (Equality part : key.parts) {
        parts[place] = part;
        keyOfPart[place] = key;
        partOfCondition[part.condition()] = place++;
      }
    }

    for (Comparison equality : known) {
      number(equality.left());
      number(equality.right());
    }
    classes = new int[operands.size()];
    Arrays.setAll(classes, operand -> operand);
    known.forEach(equality -> unite(number(equality.left()), number(equality.right())));
    classesInInputs = classes.clone();
  }

  /** The equality of two non-constant operands that a condition tests, NOT IN's included. */
  public static @Nullable Comparison asEquality(Expr condition) {
    Expr test =
        condition instanceof Is is && is.test() == Is.Test.NOT_FALSE ? is.operand() : condition;
    return test instanceof Comparison comparison
            && (comparison.operator() == Comparison.Operator.EQUAL
                || comparison.operator() == Comparison.Operator.NOT_DISTINCT)
            && !(comparison.left() instanceof Literal)
            && !(comparison.right() instanceof Literal)
        ? comparison
        : null;
  }

  /**
   * The natural logarithm of the share of rows that pass the first {@code count} listed conditions.
   */
  public double logSelectivity(int[] applied, int count) {
    double total = 0;
    appliedParts.clear();
    for (int i = 0; i < count; i++) {
      total += logOfOthers[applied[i]];
      if (partOfCondition[applied[i]] >= 0) {
        appliedParts.set(partOfCondition[applied[i]]);
      }
    }
    System.arraycopy(classesInInputs, 0, classes, 0, classes.length);
    for (int at = appliedParts.nextSetBit(0); at >= 0; ) {
      Key key = keyOfPart[at];
      double ifIndependent = 0;
      for (; at >= 0 && keyOfPart[at] == key; at = appliedParts.nextSetBit(at + 1)) {
        Equality part = parts[at];
        ifIndependent += unite(part.left(), part.right()) ? part.logSelectivity() : 0;
      }
      total += Math.max(ifIndependent, key.logSelectivity);
    }
    return total;
  }

  /** The share of rows that pass all the conditions. */
  double selectivity() {
    int[] all = new int[logOfOthers.length];
    Arrays.setAll(all, condition -> condition);
    return Math.exp(logSelectivity(all, all.length));
  }

  /**
   * An OR over several tables has usually left a weaker OR on each of their scans. The rows that
   * reach it have passed those, and their share must not be counted a second time.
   */
  private static double selectivityOf(Expr condition, Function<Column, ColumnEstimate> columns) {
    double share = new Selectivity(columns).apply(List.of(condition));
    if (!(condition instanceof Or)) {
      return share;
    }
    Set<Column> read = condition.columns();
    Set<Expr> passed = new LinkedHashSet<>();
    for (Column column : read) {
      ColumnEstimate.Origin origin = columns.apply(column).origin();
      if (origin != null) {
        passed.addAll(origin.filter());
      }
    }
    passed.removeIf(each -> !(each instanceof Or) || !read.containsAll(each.columns()));
    return Math.min(1, share / new Selectivity(columns).apply(List.copyOf(passed)));
  }

  private Equality equality(
      int index, Comparison comparison, Function<Column, ColumnEstimate> columns, KeyMatch match) {
    ColumnEstimate left = ComputedValues.of(comparison.left(), columns);
    ColumnEstimate right = ComputedValues.of(comparison.right(), columns);
    double neitherNull =
        comparison.operator().isNullSafe() ? 1 : (1 - left.nullShare()) * (1 - right.nullShare());
    double share = match.ofColumns(left, right) * Math.max(neitherNull, 1e-6);
    return new Equality(
        index, number(comparison.left()), number(comparison.right()), left, right, Math.log(share));
  }

  private static double logSelectivityOf(List<Equality> key, KeyMatch match) {
    if (key.size() == 1) {
      return key.getFirst().logSelectivity();
    }
    return Math.log(
        match.ofComposite(
            key.stream().map(Equality::leftValues).toList(),
            key.stream().map(Equality::rightValues).toList()));
  }

  private int number(Expr operand) {
    return operands.computeIfAbsent(operand, _ -> operands.size());
  }

  private static int number(ColumnEstimate values, Map<Plan, Integer> relations) {
    ColumnEstimate.Origin origin = values.origin();
    return origin == null
        ? -1
        : relations.computeIfAbsent(origin.relation(), _ -> relations.size());
  }

  /** Puts two operands in one class; false if they already were. */
  private boolean unite(int a, int b) {
    int rootOfA = root(a);
    int rootOfB = root(b);
    classes[rootOfA] = rootOfB;
    return rootOfA != rootOfB;
  }

  private int root(int operand) {
    int at = operand;
    while (classes[at] != at) {
      classes[at] = classes[classes[at]];
      at = classes[at];
    }
    return at;
  }
}
