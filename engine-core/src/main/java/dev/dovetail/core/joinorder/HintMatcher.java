package dev.dovetail.core.joinorder;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a statement's hints apply to each of its join graphs. A hint applies wherever
 * its names stand for different relations of one graph.
 */
final class HintMatcher {
  private final List<Hint> hints;
  private final BitSet used = new BitSet();

  /** The hints that have ordered a whole graph, and so are not meant for a part of another. */
  private final BitSet usedWhole = new BitSet();

  HintMatcher(List<Hint> hints) {
    this.hints = hints;
  }

  /** The graph's Rows hints, by the set that each names. Of two for one set, the last counts. */
  Map<RelationSet, Hint.Rows> rowsFor(WrittenTree written) {
    Map<RelationSet, Hint.Rows> found = new HashMap<>();
    for (int i = 0; i < hints.size(); i++) {
      if (hints.get(i) instanceof Hint.Rows rows
          && setOf(rows.names(), written) instanceof RelationSet set) {
        found.put(set, rows);
        used.set(i);
      }
    }
    return found;
  }

  /**
   * The graph's Leading hints, which have no relation in common. Graphs with the same names take
   * the hints for the whole of them in turn, and share the last.
   */
  List<Hint.Leading> leadingFor(WrittenTree written) {
    int whole = -1;
    List<Integer> parts = new ArrayList<>();
    RelationSet taken = RelationSet.EMPTY;
    for (int i = 0; i < hints.size(); i++) {
      if (hints.get(i) instanceof Hint.Leading leading
          && setOf(leading.names(), written) instanceof RelationSet set) {
        if (set.size() == written.relations().size()) {
          whole = whole < 0 || usedWhole.get(whole) ? i : whole;
        } else if (!usedWhole.get(i) && !set.overlaps(taken)) {
          parts.add(i);
          taken = taken.union(set);
        }
      }
    }
    if (whole >= 0) {
      usedWhole.set(whole);
      parts = List.of(whole);
    }
    parts.forEach(used::set);
    return parts.stream().map(i -> (Hint.Leading) hints.get(i)).toList();
  }

  List<Hint> unused() {
    return IntStream.range(0, hints.size()).filter(i -> !used.get(i)).mapToObj(hints::get).toList();
  }

  /** Null unless each name stands for a relation of its own. */
  static @Nullable RelationSet setOf(List<String> names, WrittenTree written) {
    RelationSet set = RelationSet.EMPTY;
    for (String name : names) {
      int relation = written.wording().relationNamed(name);
      if (relation < 0 || set.contains(relation)) {
        return null;
      }
      set = set.union(RelationSet.of(relation));
    }
    return set;
  }
}
