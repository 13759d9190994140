package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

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
        refused.add(
            new JoinSearch.RefusedSplit(a, b, reasons.computeIfAbsent(conflict, wording::of)));
      }
    }
    JoinTree winner = table.hasPlan(set) ? table.treeOf(set) : null;
    return new JoinSearch.Subset(RelationSet.ofMask(set), winner, legal, refused);
  }
}
