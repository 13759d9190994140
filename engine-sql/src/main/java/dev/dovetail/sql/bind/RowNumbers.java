package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.Locale;

/** The ranking windows that other clauses are made of, such as DISTINCT ON and WITH TIES. */
final class RowNumbers {
  private RowNumbers() {}

  /** The input with each row's number, rank or share as its last column. */
  static Window over(
      Plan input,
      WindowCall.Kind kind,
      List<Column> partition,
      List<SortKey> order,
      IdAllocator ids) {
    Column number =
        ids.newColumn(
            kind.name().toLowerCase(Locale.ROOT),
            kind == WindowCall.Kind.CUME_DIST ? SqlType.DOUBLE : SqlType.BIGINT);
    return new Window(
        input,
        partition.stream().distinct().toList(),
        order,
        List.of(new WindowCall(number, kind, null, List.of(), WindowFrame.DEFAULT)));
  }

  static Plan atMost(Window ranked, Literal most, Typing typing) {
    return Filter.of(
        ranked,
        List.of(
            typing.compare(Comparison.Operator.LESS_OR_EQUAL, ranked.output().getLast(), most)));
  }
}
