package dev.dovetail.exec.operator.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.ReferenceAggregates;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowSinkTest {
  /** A partition key, an order key, a separator, and then arguments. */
  private static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(SqlType.BOOLEAN, SqlType.TIMESTAMP, SqlType.VARCHAR),
              RandomRows.TYPES.stream())
          .toList();

  private static final Layout LAYOUT = RandomRows.layout(TYPES);
  private static final int FIRST_ARGUMENT = 3;

  /**
   * Moving the last days of a month by months makes frames step back, as no sliding method expects.
   */
  @Test
  void aggregatesEqualTheirDefinitionsOverAnyFrame() {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed);
      Rows rows = rows(random);
      SortKey order = new SortKey(column(1), random.nextBoolean(), random.nextBoolean());
      WindowFrame.Unit unit = WindowFrame.Unit.values()[random.nextInt(2)];
      WindowFrame frame = new WindowFrame(unit, bound(random, 0, unit), bound(random, 1, unit));
      List<WindowCall> calls = calls(frame);
      OperatorContext context =
          RandomRows.context(1 + random.nextInt(3), 1 + random.nextInt(3), random.nextBoolean());
      WindowSink sink = new WindowSink(LAYOUT, List.of(column(0)), List.of(order), calls, context);

      List<List<Object>> output =
          RandomRows.through(sink, rows, WindowSink.outputLayout(LAYOUT, calls).types(), context);
      assertThat(output).hasSize(rows.rowCount());
      for (int row = 0; row < output.size(); row++) {
        List<List<Object>> inFrame = frameOf(output, row, frame, order);
        for (int index = 0; index < calls.size(); index++) {
          WindowCall call = calls.get(index);
          int argument = LAYOUT.indexOf(call.arguments().getFirst());
          ReferenceAggregates.check(
              call.aggregate(),
              inFrame.stream().map(values -> values.get(argument)).toList(),
              output.get(row).get(TYPES.size() + index),
              call.aggregate() + ", seed " + seed);
        }
      }
    }
  }

  private static List<List<Object>> frameOf(
      List<List<Object>> rows, int current, WindowFrame frame, SortKey order) {
    return IntStream.range(0, rows.size())
        .filter(row -> Objects.equals(rows.get(row).getFirst(), rows.get(current).getFirst()))
        .filter(row -> side(rows, row, current, frame.unit(), frame.start(), order) >= 0)
        .filter(row -> side(rows, row, current, frame.unit(), frame.end(), order) <= 0)
        .mapToObj(rows::get)
        .toList();
  }

  /** Negative if the row lies before the bound, and positive if after. */
  private static long side(
      List<List<Object>> rows,
      int row,
      int current,
      WindowFrame.Unit unit,
      WindowFrame.Bound bound,
      SortKey order) {
    WindowFrame.Edge edge = bound.edge();
    if (edge == WindowFrame.Edge.UNBOUNDED_PRECEDING
        || edge == WindowFrame.Edge.UNBOUNDED_FOLLOWING) {
      return edge == WindowFrame.Edge.UNBOUNDED_PRECEDING ? 1 : -1;
    }
    if (unit == WindowFrame.Unit.ROWS) {
      return row
          - current
          - bound.rows() * Integer.signum(edge.compareTo(WindowFrame.Edge.CURRENT_ROW));
    }
    LocalDateTime limit = (LocalDateTime) rows.get(current).get(1);
    if (limit != null && bound.distance() instanceof Literal(_, Interval span)) {
      boolean subtracts = (edge == WindowFrame.Edge.PRECEDING) != order.descending();
      limit = limit.plusMonths(subtracts ? -span.months() : span.months());
    }
    Comparator<LocalDateTime> direction =
        order.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    return (order.nullsFirst() ? Comparator.nullsFirst(direction) : Comparator.nullsLast(direction))
        .compare((LocalDateTime) rows.get(row).get(1), limit);
  }

  private static WindowFrame.Bound bound(Random random, int firstEdge, WindowFrame.Unit unit) {
    WindowFrame.Edge edge = WindowFrame.Edge.values()[firstEdge + random.nextInt(4)];
    if (edge != WindowFrame.Edge.PRECEDING && edge != WindowFrame.Edge.FOLLOWING) {
      return new WindowFrame.Bound(edge, 0, null);
    }
    return unit == WindowFrame.Unit.ROWS
        ? new WindowFrame.Bound(edge, random.nextInt(6), null)
        : new WindowFrame.Bound(
            edge, 0, new Literal(SqlType.INTERVAL, new Interval(random.nextInt(3), 0, 0)));
  }

  private static List<WindowCall> calls(WindowFrame frame) {
    List<WindowCall> calls = new ArrayList<>();
    for (AggregateFunction function : ReferenceAggregates.functions()) {
      for (Column argument : LAYOUT.columns().subList(FIRST_ARGUMENT, TYPES.size())) {
        if (function != AggregateFunction.COUNT_ROWS
            && ReferenceAggregates.accepts(function, argument.type())) {
          Column result =
              new Column(100 + calls.size(), "", "result", function.resultType(argument.type()));
          calls.add(
              new WindowCall(
                  result,
                  WindowCall.Kind.AGGREGATE,
                  function,
                  function.name().equals("string_agg")
                      ? List.of(argument, column(2))
                      : List.of(argument),
                  frame));
        }
      }
    }
    return calls;
  }

  private static Rows rows(Random random) {
    int count = random.nextInt(70);
    List<SqlType> drawn = new ArrayList<>(TYPES);
    drawn.set(1, SqlType.INTEGER);
    List<Vector> columns = new ArrayList<>(RandomRows.rows(drawn, count, random).columns());
    for (int row = 0; row < count; row++) {
      LocalDateTime endOfMonth = LocalDate.of(2001, 2 + random.nextInt(3), 1).atStartOfDay();
      columns.get(1).values()[row] = Boxing.low(endOfMonth.minusHours(6L * random.nextInt(16)));
    }
    columns.set(2, new Vector());
    Boxing.fill(columns.get(2), Collections.nCopies(count, ","), SqlType.VARCHAR);
    return new Rows(columns, count);
  }

  private static Column column(int index) {
    return LAYOUT.columns().get(index);
  }
}
