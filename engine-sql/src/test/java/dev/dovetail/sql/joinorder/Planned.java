package dev.dovetail.sql.joinorder;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** What one run of a query showed. */
record Planned(List<JoinSearch> searches, QueryProfile profile, List<String> rows) {
  static Planned of(SqlSession session, String sql) {
    try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
      List<String> rows = new ArrayList<>();
      for (Rows batch = query.next(); batch != null; batch = query.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          List<Object> values = new ArrayList<>();
          for (int column = 0; column < batch.columnCount(); column++) {
            values.add(Boxing.get(batch.column(column), row, query.types().get(column)));
          }
          rows.add(values.toString());
        }
      }
      Collections.sort(rows);
      return new Planned(query.optimized().joinSearches(), query.profile(), rows);
    }
  }

  /** Inputs before their parents. */
  List<OperatorProfile> joins() {
    return profile.operators().stream().filter(operator -> operator.kind().isJoin()).toList();
  }

  /** The tree that ran, as a hint spells it. */
  String tree() {
    return treeOf(profile.root());
  }

  private static String treeOf(OperatorProfile operator) {
    if (operator.node() instanceof PhysicalNode.TableScan scan) {
      return scan.scan().alias();
    }
    String inputs =
        operator.children().stream().map(Planned::treeOf).collect(Collectors.joining(" "));
    return operator.kind().isJoin() ? "(" + inputs + ")" : inputs;
  }
}
