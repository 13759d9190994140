package dev.dovetail.exec.accumulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SlicedBatch;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AggregatesTest {
  private static final List<SqlType> TYPES = RandomRows.TYPES;
  private static final int TEXT = TYPES.indexOf(SqlType.VARCHAR);
  private static final int FILTER = TYPES.indexOf(SqlType.BOOLEAN);

  @Test
  void mergedStatesEqualTheDefinitions() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      Rows rows = RandomRows.rows(TYPES, random.nextInt(1 << random.nextInt(12)), random);
      Layout layout = withExactNullability(RandomRows.layout(TYPES), rows);
      List<AggregateCall> calls = calls(layout, random);
      int groups = Math.max(1, Math.min(rows.rowCount(), 1 + random.nextInt(6)));
      Aggregates aggregates =
          new Aggregates(
              layout,
              calls,
              random.nextBoolean() ? rows.rowCount() : Long.MAX_VALUE,
              RandomRows.context(1, 16, random.nextInt(4) > 0));
      AggregateStates states = accumulateInParts(aggregates, rows, groups, random);

      List<List<Object>> boxed = RandomRows.boxed(rows, TYPES);
      for (int index = 0; index < calls.size(); index++) {
        AggregateCall call = calls.get(index);
        Vector out = new Vector();
        states.result(index, IntStream.range(0, groups).toArray(), groups, out);
        for (int group = 0; group < groups; group++) {
          ReferenceAggregates.check(
              call.function(),
              argumentsOf(call, layout, boxed, group, groups),
              Boxing.get(out, group, call.column().type()),
              call + ", seed " + seed);
          checkShape(aggregates.resultShapes(rows.rowCount() == 0).get(index), out, group);
        }
      }
    }
  }

  @Test
  void aSumPastThirtyEightDigitsIsAnError() {
    Layout layout = RandomRows.layout(List.of(SqlType.decimal(38, 0)));
    Vector values = new Vector();
    Boxing.fill(
        values, List.of(new BigDecimal("9".repeat(38)), BigDecimal.ONE), layout.types().getFirst());
    AggregateStates states = statesOf(AggregateFunction.SUM, layout, MemoryAccount.unlimited());
    states.addToOneGroup(new Rows(List.of(values), 2));
    assertThatThrownBy(() -> states.result(0, new int[1], 1, new Vector()))
        .isInstanceOf(SqlException.class)
        .hasMessageContaining("out of range");
  }

  @Test
  void maxOfEverLargerTextStaysSmall() {
    MemoryAccount memory = MemoryAccount.unlimited();
    AggregateStates states =
        statesOf(
            AggregateRegistry.byName().get("max"),
            RandomRows.layout(List.of(SqlType.VARCHAR)),
            memory);
    Vector text = new Vector();
    for (int number = 100_000; number < 200_000; number++) {
      Boxing.fill(text, List.of("text " + number), SqlType.VARCHAR);
      states.addToOneGroup(new Rows(List.of(text), 1));
    }
    states.result(0, new int[1], 1, text);
    assertThat(Boxing.get(text, 0, SqlType.VARCHAR)).isEqualTo("text 199999");
    assertThat(memory.peak()).isLessThan(200_000);
  }

  private static AggregateStates statesOf(
      AggregateFunction function, Layout layout, MemoryAccount memory) {
    Column argument = layout.columns().getFirst();
    AggregateCall call =
        new AggregateCall(
            new Column(99, "", "result", function.resultType(argument.type())),
            function,
            List.of(argument));
    return new Aggregates(layout, List.of(call), Long.MAX_VALUE, RandomRows.context(1, 16, true))
        .newStates(memory);
  }

  /** Row r belongs to group r % groups. The partial states are merged, cleared and reused. */
  private static AggregateStates accumulateInParts(
      Aggregates aggregates, Rows rows, int groups, Random random) {
    AggregateStates total = aggregates.newStates(MemoryAccount.unlimited());
    AggregateStates part = aggregates.newStates(MemoryAccount.unlimited());
    total.ensureGroups(groups);
    part.ensureGroups(groups);
    for (int from = 0, count; from < rows.rowCount(); from += count) {
      count =
          Math.min(rows.rowCount() - from, 1 + random.nextInt(random.nextBoolean() ? 40 : 1500));
      Batch batch = new SlicedBatch().slice(rows, from, count);
      int[] groupOfRow = IntStream.range(from, from + count).map(row -> row % groups).toArray();
      AggregateStates target = random.nextBoolean() ? part : total;
      if (groups == 1) {
        target.addToOneGroup(batch);
      } else {
        target.add(batch, groupOfRow);
      }
      int[] touched = Arrays.stream(groupOfRow).distinct().toArray();
      total.merge(part, touched, touched, touched.length);
      part.clear();
    }
    return total;
  }

  private static List<AggregateCall> calls(Layout layout, Random random) {
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateFunction function : ReferenceAggregates.functions()) {
      for (Column argument : layout.columns()) {
        if (ReferenceAggregates.accepts(function, argument.type()) && random.nextInt(3) > 0) {
          boolean joins = function.name().equals("string_agg");
          calls.add(
              new AggregateCall(
                  new Column(
                      100 + calls.size(), "", "result", function.resultType(argument.type())),
                  function,
                  function == AggregateFunction.COUNT_ROWS
                      ? List.of()
                      : joins ? List.of(argument, Literal.text(",")) : List.of(argument),
                  false,
                  random.nextInt(3) == 0 ? layout.columns().get(FILTER) : Literal.TRUE,
                  joins
                      ? List.of(
                          new SortKey(layout.columns().get(TEXT), random.nextBoolean(), false))
                      : List.of()));
        }
      }
    }
    Collections.shuffle(calls, random);
    return calls;
  }

  private static List<Object> argumentsOf(
      AggregateCall call, Layout layout, List<List<Object>> rows, int group, int groups) {
    int column =
        call.arguments().isEmpty() ? 0 : layout.indexOf((Column) call.arguments().getFirst());
    return IntStream.range(0, rows.size())
        .filter(row -> row % groups == group)
        .mapToObj(rows::get)
        .filter(row -> call.filter() instanceof Literal || Boolean.TRUE.equals(row.get(FILTER)))
        .sorted(RandomRows.comparator(call.order(), layout))
        .map(row -> row.get(column))
        .toList();
  }

  private static Layout withExactNullability(Layout layout, Rows rows) {
    return new Layout(
        layout.columns(),
        IntStream.range(0, layout.size())
            .mapToObj(i -> layout.shapes().get(i).withNullable(rows.column(i).nulls() != null))
            .toList());
  }

  private static void checkShape(ColumnShape shape, Vector out, int row) {
    if (out.isNull(row)) {
      assertThat(shape.nullable()).isTrue();
    } else if (shape.range() != null) {
      assertThat(out.values()[row]).isBetween(shape.range().min(), shape.range().max());
      assertThat(out.highAt(row)).isEqualTo(out.values()[row] >> 63);
    }
  }
}
