package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs {@link DpSub} again, and goes through its splits to say what became of each. */
final class TableReport {
  private final JoinGraph graph;
  private final Wording wording;
  private final PlanTable table;
  private final Map<Conflict, JoinSearch.Refusal> reasons = new IdentityHashMap<>();

  TableReport(JoinGraph graph, CostModel model, Wording wording) {
    this.graph = graph;
    this.wording = wording;
    this.table = DpSub.search(graph, model, new Cancellation());
  }

  /** The sets that have a plan or a refused split. */
  List<JoinSearch.Subset> subsets() {
    List<JoinSearch.Subset> subsets = new ArrayList<>();
    for (long set = 1; set < 1L << graph.size(); set++) {
      JoinSearch.Subset subset = subset(set);
      if (subset.winner() != null || !subset.refused().isEmpty()) {
        subsets.add(subset);
      }
    }
    subsets.sort(Comparator.comparingInt(subset -> subset.relations().size()));
    return subsets;
  }

  private JoinSearch.Subset subset(long set) {
    int legal = 0;
    List<JoinSearch.RefusedSplit> refused = new ArrayList<>();
    long rest = set & (set - 1);
    for (long half = rest; half != 0; half = (half - 1) & rest) {
      if (!table.hasPlan(half) || !table.hasPlan(set ^ half)) {
        continue;
      }
      RelationSet a = RelationSet.ofMask(set ^ half);
      RelationSet b = RelationSet.ofMask(half);
      if (graph.mayJoin(a, b)) {
        legal++;
        continue;
      }
      Conflict conflict = graph.conflictAt(a, b);
      if (conflict != null) {
        refused.add(refusal(a, b, conflict));
      }
    }
    JoinTree winner = table.hasPlan(set) ? table.treeOf(set) : null;
    return new JoinSearch.Subset(RelationSet.ofMask(set), winner, legal, refused);
  }

  /** The sets come in the order of the refused join's inputs, which matters unless it is inner. */
  private JoinSearch.RefusedSplit refusal(RelationSet a, RelationSet b, Conflict conflict) {
    int link =
        IntStream.range(0, graph.edges().size())
            .filter(i -> graph.edges().get(i).operator() == conflict.upper())
            .filter(i -> spans(graph.edges().get(i).named(), a, b))
            .findFirst()
            .orElseThrow();
    boolean inOrder = conflict.upper().neededLeft().overlaps(a);
    return new JoinSearch.RefusedSplit(
        inOrder ? a : b, inOrder ? b : a, link, reasons.computeIfAbsent(conflict, wording::of));
  }

  private static boolean spans(RelationSet named, RelationSet a, RelationSet b) {
    return named.isWithin(a, b) && named.overlaps(a) && named.overlaps(b);
  }
}
