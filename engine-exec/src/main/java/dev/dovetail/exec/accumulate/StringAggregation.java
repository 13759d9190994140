package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/** STRING_AGG, which joins the texts of a group's {@link RowLists rows}. */
final class StringAggregation {
  private static final int TEXT = 0;
  private static final int SEPARATOR = 1;

  private StringAggregation() {}

  static void define(AggregateRegistry registry) {
    registry
        .aggregate("string_agg", "group_concat", "listagg")
        .takes(AggregateFunction.Parameter.TEXT, AggregateFunction.Parameter.SEPARATOR)
        .is(AggregateFunction.Property.ORDERED, AggregateFunction.Property.HOLISTIC)
        .accumulates(RowLists::new, StringAggregation::result);
  }

  private static void result(RowLists lists, int[] groups, int count, Vector out) {
    long[] codes = out.reset(count);
    lists.countTextOf(out);
    StringPool joined = out.resetStrings();
    for (int i = 0; i < count; i++) {
      List<RowLists.Entry> sorted = lists.sorted(groups[i]);
      if (sorted.isEmpty()) {
        out.writableNulls(count)[i] = true;
        continue;
      }
      TextJoiner joiner = new TextJoiner(joined);
      for (RowLists.Entry entry : sorted) {
        joiner.add(entry.rows().column(TEXT), entry.rows().column(SEPARATOR), entry.row());
      }
      codes[i] = joiner.finish();
    }
  }
}
