package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.expr.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The relations of a written tree and the edges between them. Answers the one question that every
 * search asks: {@link #mayJoin}.
 *
 * <p>An inner join is taken apart. Each of its conditions is an edge, applied at the lowest join
 * that holds its required relations. Its bare cross product becomes an edge only if the graph would
 * otherwise fall apart, so {@code FROM part, supplier, lineitem} never has to multiply the first
 * two.
 */
final class JoinGraph {
  private final WrittenTree written;
  private final List<Edge> edges = new ArrayList<>();
  private final List<Edge> nonInner = new ArrayList<>();

  /** Each connecting edge, under the first relation of each of its sides. */
  private final List<List<Edge>> edgesAt = new ArrayList<>();

  private boolean plain = true;

  /** The sets that hints require the plan to make. */
  private final List<RelationSet> prescribed = new ArrayList<>();

  private boolean leftDeep;

  JoinGraph(WrittenTree written, Cancellation cancellation) {
    this.written = written;
    written.relations().forEach(_ -> edgesAt.add(new ArrayList<>()));
    List<JoinOperator> operators = written.operators();
    List<Edge> crossProducts = new ArrayList<>();
    // The relation last added by an inner join to the subtree that starts at each relation.
    int[] latest = IntStream.range(0, edgesAt.size()).toArray();
    for (int i = 0; i < operators.size(); i++) {
      cancellation.check();
      JoinOperator operator = operators.get(i);
      List<Conflict> conflicts = ConflictDetector.conflictsOf(operator, operators.subList(0, i));
      if (!operator.isInner()) {
        RelationSet needed = operator.neededLeft().union(operator.neededRight());
        add(Edge.of(operator, operator.conditions(), needed, conflicts));
        continue;
      }
      // One relation that no semi join hides stands for each input. Taking the latest
      // makes a list of unconnected tables a chain, which is far cheaper to search than a star.
      RelationSet anchor = RelationSet.of(latest[operator.left().first()]);
      RelationSet beneath = operator.left().union(operator.right());
      for (Expr condition : operator.conditions()) {
        RelationSet named = written.neededBy(condition, operator.node(), beneath);
        add(Edge.of(operator, List.of(condition), named.isEmpty() ? anchor : named, conflicts));
      }
      if (!operator.isFilter()) {
        RelationSet anchors = anchor.union(RelationSet.of(operator.right().first()));
        crossProducts.add(Edge.of(operator, List.of(), anchors, conflicts));
        latest[operator.left().first()] = operator.right().first();
      }
    }
    connectWith(crossProducts);
  }

  int size() {
    return edgesAt.size();
  }

  WrittenTree written() {
    return written;
  }

  /** In written order, cross products last. */
  List<Edge> edges() {
    return edges;
  }

  /** Whether all joins are inner and all edges simple, so that any adjacent sets may be joined. */
  boolean isPlain() {
    return plain && !isRestricted();
  }

  /** Whether a hint or a setting rules out some legal joins. */
  boolean isRestricted() {
    return leftDeep || !prescribed.isEmpty();
  }

  /** From now on, only plans that make this set may be found. */
  void prescribe(RelationSet set) {
    prescribed.add(set);
  }

  /** Sets whether each join must have a single relation as one of its inputs. */
  void allowOnlyLeftDeep(boolean only) {
    leftDeep = only;
  }

  boolean isLeftDeep() {
    return leftDeep;
  }

  /** Whether a search may join two sets: that is legal, and no hint or setting rules it out. */
  boolean mayJoin(RelationSet a, RelationSet b) {
    for (int i = 0; i < prescribed.size(); i++) {
      RelationSet set = prescribed.get(i);
      boolean staysInside = a.isWithin(set) && b.isWithin(set);
      if (!staysInside
          && (set.overlaps(a) || set.overlaps(b))
          && !set.isWithin(a)
          && !set.isWithin(b)) {
        return false;
      }
    }
    return !(leftDeep && a.size() > 1 && b.size() > 1) && isLegal(a, b);
  }

  /**
   * Whether two disjoint sets, each of which has a plan, may be joined. Some edge must fit. And as
   * a join that is not inner can neither be put off nor share its place with another, at most one
   * may fall due, and it must fit too. Allocates nothing.
   */
  boolean isLegal(RelationSet a, RelationSet b) {
    if (!(a.size() <= b.size() ? anyEdgeFits(a, b) : anyEdgeFits(b, a))) {
      return false;
    }
    boolean taken = false;
    for (int i = 0; i < nonInner.size(); i++) {
      Edge edge = nonInner.get(i);
      if (edge.isDueAt(a, b)) {
        if (taken || !edge.fits(a, b)) {
          return false;
        }
        taken = true;
      }
    }
    return true;
  }

  /** The operator that joins two sets, or null if an inner join does. */
  @Nullable Edge nonInnerJoinOf(RelationSet a, RelationSet b) {
    for (Edge edge : nonInner) {
      if (edge.isDueAt(a, b)) {
        return edge;
      }
    }
    return null;
  }

  /** The conflict that keeps two sets apart; null if they are merely unconnected. */
  @Nullable Conflict conflictAt(RelationSet a, RelationSet b) {
    for (Edge edge : edges) {
      RelationSet named = edge.named();
      if (named.isWithin(a, b) && named.overlaps(a) && named.overlaps(b)) {
        Optional<Conflict> broken =
            Stream.concat(edge.widenedBy().stream(), edge.rules().stream())
                .filter(conflict -> conflict.forbids(a, b))
                .findFirst();
        if (broken.isPresent()) {
          return broken.get();
        }
      }
    }
    return null;
  }

  /**
   * Tries to make the join of two unconnected sets legal, and returns whether it now is. The cross
   * product is a condition that always holds, of an inner join that was written between the two.
   */
  boolean addCrossProduct(RelationSet a, RelationSet b) {
    List<JoinOperator> operators = written.operators();
    RelationSet anchors = RelationSet.of(a.first()).union(RelationSet.of(b.first()));
    for (int i = 0; i < operators.size(); i++) {
      JoinOperator operator = operators.get(i);
      if (operator.isInner()
          && anchors.overlaps(operator.left())
          && anchors.overlaps(operator.right())) {
        add(
            Edge.of(
                operator,
                List.of(),
                anchors,
                ConflictDetector.conflictsOf(operator, operators.subList(0, i))));
      }
    }
    return isLegal(a, b);
  }

  private boolean anyEdgeFits(RelationSet a, RelationSet b) {
    for (int relation = a.first(); relation >= 0; relation = a.next(relation + 1)) {
      List<Edge> incident = edgesAt.get(relation);
      for (int i = 0; i < incident.size(); i++) {
        if (incident.get(i).fits(a, b)) {
          return true;
        }
      }
    }
    return false;
  }

  private void add(Edge edge) {
    edges.add(edge);
    if (!edge.isInner()) {
      nonInner.add(edge);
    }
    if (edge.connects()) {
      edgesAt.get(edge.left().first()).add(edge);
      edgesAt.get(edge.right().first()).add(edge);
      plain &= edge.isInner() && edge.isSimple();
    }
  }

  /** Joins whatever may be joined, and adds a written cross product each time that stalls. */
  private void connectWith(List<Edge> crossProducts) {
    RelationSet[] components = new RelationSet[size()];
    Arrays.setAll(components, RelationSet::of);
    mergeAll(components);
    for (Edge product : crossProducts) {
      if (!product.required().isWithin(components[product.left().first()])) {
        add(product);
        mergeAll(components);
      }
    }
  }

  private void mergeAll(RelationSet[] components) {
    boolean merged = true;
    while (merged) {
      merged = false;
      for (Edge edge : edges) {
        if (!edge.connects()) {
          continue;
        }
        RelationSet a = components[edge.left().first()];
        RelationSet b = components[edge.right().first()];
        if (!a.overlaps(b) && mayJoin(a, b)) {
          RelationSet both = a.union(b);
          for (int relation = both.first(); relation >= 0; relation = both.next(relation + 1)) {
            components[relation] = both;
          }
          merged = true;
        }
      }
    }
  }
}
