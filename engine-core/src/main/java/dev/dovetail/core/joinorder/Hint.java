package dev.dovetail.core.joinorder;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One instruction from a hint comment, spelled as in PostgreSQL's extension pg_hint_plan. */
public sealed interface Hint {
  /** The relations that it names. */
  List<String> names();

  /** The hint as it is written. */
  String text();

  /** A join tree, which may cover only some of the relations. */
  sealed interface Tree {
    List<String> names();

    String text();
  }

  /** One relation of a tree. */
  record Named(String name) implements Tree {
    @Override
    public List<String> names() {
      return List.of(name);
    }

    @Override
    public String text() {
      return quoted(name);
    }
  }

  /** A join. If its hint is directed, the hash table is built on the second input. */
  record Pair(Tree probe, Tree build) implements Tree {
    @Override
    public List<String> names() {
      return Stream.concat(probe.names().stream(), build.names().stream()).toList();
    }

    @Override
    public String text() {
      return "(" + probe.text() + " " + build.text() + ")";
    }
  }

  /**
   * {@code Leading(((a b) c))} fixes a tree and its build sides. {@code Leading(a b c)} fixes the
   * same tree, but is not directed: each join builds on its smaller input.
   */
  record Leading(Tree tree, boolean directed) implements Hint {
    @Override
    public List<String> names() {
      return tree.names();
    }

    @Override
    public String text() {
      return "Leading(" + (directed ? tree.text() : listed(names())) + ")";
    }
  }

  /**
   * {@code Rows(a b #10)} sets the estimate for a set of relations. With {@code +}, {@code -} or
   * {@code *} as the operator, it adjusts the estimate.
   */
  record Rows(List<String> names, char operator, double amount) implements Hint {
    double applyTo(double estimate) {
      return switch (operator) {
        case '+' -> estimate + amount;
        case '-' -> estimate - amount;
        case '*' -> estimate * amount;
        default -> amount;
      };
    }

    @Override
    public String text() {
      String number = BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString();
      return "Rows(" + listed(names) + " " + operator + number + ")";
    }
  }

  private static String listed(List<String> names) {
    return names.stream().map(Hint::quoted).collect(Collectors.joining(" "));
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }
}
