package dev.dovetail.tools.spark;

import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.With;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Join trees as text, in the driver's notation, with the inputs of inner joins in a fixed order.
 */
final class JoinTrees {
  private final Map<Integer, Plan> shared = new HashMap<>();

  private JoinTrees() {}

  static String of(Plan plan) {
    return new JoinTrees().tree(plan);
  }

  static String ofExecuted(String text) {
    return parse(new ArrayDeque<>(List.of(text.replace("(", "( ").replace(")", " )").split(" "))));
  }

  private String tree(Plan plan) {
    return switch (plan) {
      case Scan scan ->
          Path.of(scan.table().schema().name().replaceFirst("(/\\*)?\\.parquet$", ""))
              .getFileName()
              .toString();
      case With with -> {
        shared.put(with.id(), with.definition());
        yield tree(with.body());
      }
      // Spark computes a common table expression at each place that reads it.
      case SharedScan scan -> tree(shared.get(scan.id()));
      case Join join -> node(kindOf(join.kind()), join.inputs().stream().map(this::tree).toList());
      case UnionAll union -> node("union", union.inputs().stream().map(this::tree).toList());
      default -> plan.inputs().isEmpty() ? "values" : tree(plan.inputs().getFirst());
    };
  }

  private static String kindOf(JoinKind kind) {
    return switch (kind) {
      case INNER -> "inner";
      case LEFT -> "leftouter";
      case FULL -> "fullouter";
      case SEMI -> "leftsemi";
      case ANTI -> "leftanti";
      case MARK -> "existencejoin";
      case SINGLE -> "leftsingle";
    };
  }

  private static String parse(Deque<String> words) {
    String word = words.pop();
    if (!word.equals("(")) {
      return word;
    }
    List<String> inputs = new ArrayList<>(List.of(parse(words)));
    String kind = words.peek();
    while (!words.pop().equals(")")) {
      inputs.add(parse(words));
    }
    return node(kind.equals("cross") ? "inner" : kind, inputs);
  }

  private static String node(String kind, List<String> inputs) {
    return "("
        + String.join(
            " " + kind + " ", kind.equals("inner") ? inputs.stream().sorted().toList() : inputs)
        + ")";
  }
}
