package dev.dovetail.core.joinorder;

import dev.dovetail.core.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A tree of joins in the abstract, each with one indivisible predicate. Sets are bitmasks. */
sealed interface Shape {
  int relations();

  /** The relations whose columns it outputs. */
  int visible();

  record Leaf(int relations) implements Shape {
    @Override
    public int visible() {
      return relations;
    }
  }

  /**
   * A join whose predicate reads the relations {@code named}, and rejects NULLs of {@code strict}.
   */
  record Operator(JoinKind kind, int named, int strict) {}

  record Node(Operator operator, Shape left, Shape right) implements Shape {
    @Override
    public int relations() {
      return left.relations() | right.relations();
    }

    @Override
    public int visible() {
      return left.visible() | (operator.kind().outputsRight() ? right.visible() : 0);
    }
  }

  /**
   * Every tree over the relations {@code from} to {@code to - 1}, in that order: each shape, each
   * kind for each join, and each choice of one visible relation per input for its predicate.
   *
   * @param nonStrict whether each predicate also comes in the three forms that accept some NULLs
   */
  static List<Shape> all(int from, int to, List<JoinKind> kinds, boolean nonStrict) {
    if (to - from == 1) {
      return List.of(new Leaf(1 << from));
    }
    List<Shape> trees = new ArrayList<>();
    for (int middle = from + 1; middle < to; middle++) {
      List<Shape> rights = all(middle, to, kinds, nonStrict);
      for (Shape left : all(from, middle, kinds, nonStrict)) {
        for (Shape right : rights) {
          for (int a : bits(left.visible())) {
            for (int b : bits(right.visible())) {
              for (int strict : nonStrict ? List.of(a | b, a, b, 0) : List.of(a | b)) {
                kinds.forEach(
                    kind -> trees.add(new Node(new Operator(kind, a | b, strict), left, right)));
              }
            }
          }
        }
      }
    }
    return trees;
  }

  /** A random tree, some of whose predicates accept NULLs or read a third relation. */
  static Shape random(int from, int to, List<JoinKind> kinds, Random random) {
    if (to - from == 1) {
      return new Leaf(1 << from);
    }
    int middle = random.nextInt(from + 1, to);
    Shape left = random(from, middle, kinds, random);
    Shape right = random(middle, to, kinds, random);
    int named = oneOf(left.visible(), random) | oneOf(right.visible(), random);
    if (random.nextInt(6) == 0) {
      named |= oneOf(left.visible() | right.visible(), random);
    }
    int strict = random.nextInt(4) == 0 ? named & random.nextInt() : named;
    return new Node(
        new Operator(kinds.get(random.nextInt(kinds.size())), named, strict), left, right);
  }

  static List<Integer> bits(int set) {
    List<Integer> bits = new ArrayList<>();
    for (int rest = set; rest != 0; rest &= rest - 1) {
      bits.add(Integer.lowestOneBit(rest));
    }
    return bits;
  }

  private static int oneOf(int set, Random random) {
    return bits(set).get(random.nextInt(Integer.bitCount(set)));
  }
}
