package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.AggregateFunction.Parameter;
import dev.dovetail.core.plan.AggregateFunction.Property;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;

/** The aggregates whose result is one of the values that they were given. */
final class PickingAggregates {
  private PickingAggregates() {}

  static void define(AggregateRegistry registry) {
    registry
        .aggregate("min")
        .takes(Parameter.ANY)
        .is(Property.PICKS, Property.EXTREME)
        .planned(extreme(false));
    registry
        .aggregate("max")
        .takes(Parameter.ANY)
        .is(Property.PICKS, Property.EXTREME)
        .planned(extreme(true));
    registry
        .aggregate("bool_and", "every")
        .takes(Parameter.BOOLEAN)
        .is(Property.PICKS)
        .planned(extreme(false));
    registry
        .aggregate("bool_or")
        .takes(Parameter.BOOLEAN)
        .is(Property.PICKS)
        .planned(extreme(true));
    registry
        .aggregate("arg_min", "min_by", "argmin")
        .takes(Parameter.ANY, Parameter.ANY)
        .is(Property.PICKS)
        .accumulates(setup -> new ValueAtExtreme(setup, false), ValueAtExtreme::result);
    registry
        .aggregate("arg_max", "max_by", "argmax")
        .takes(Parameter.ANY, Parameter.ANY)
        .is(Property.PICKS)
        .accumulates(setup -> new ValueAtExtreme(setup, true), ValueAtExtreme::result);
    registry
        .aggregate("first", "arbitrary")
        .takes(Parameter.ANY)
        .is(Property.ORDERED, Property.KEEPS_NULLS)
        .accumulates(setup -> new EdgeRow(setup, false), EdgeRow::result);
    registry
        .aggregate("last")
        .takes(Parameter.ANY)
        .is(Property.ORDERED, Property.KEEPS_NULLS)
        .accumulates(setup -> new EdgeRow(setup, true), EdgeRow::result);
    registry.implement(
        AggregateFunction.ANY_VALUE,
        (aggregates, call) -> aggregates.accumulate(call, AnyValue::new, AnyValue::result));
  }

  private static Aggregates.Planner extreme(boolean maximum) {
    Accumulator.Factory<LongExtreme> ofLongs = setup -> new LongExtreme(setup, maximum);
    Accumulator.Factory<ComparedExtreme> general = setup -> new ComparedExtreme(setup, maximum);
    return (aggregates, call) -> {
      ColumnShape shape = aggregates.argumentShape(call);
      boolean fitsLong =
          shape.type().isFloating() || (shape.range() != null && !shape.type().isText());
      return fitsLong && aggregates.fastPaths()
          ? aggregates.accumulate(call, ofLongs, LongExtreme::result)
          : aggregates.accumulate(call, general, ComparedExtreme::result);
    };
  }

  /**
   * The first argument on the row where the second, the key, is least or greatest. Among rows with
   * equal keys the least value wins, so that their order does not matter.
   */
  private static final class ValueAtExtreme implements Accumulator {
    private final ArgumentReader valueReader;
    private final ArgumentReader keyReader;
    private final KeptValues values;
    private final KeptValues keys;
    private final int direction;

    ValueAtExtreme(Setup setup, boolean maximum) {
      this.valueReader = setup.reader(0);
      this.keyReader = setup.reader(1);
      this.values = new KeptValues(setup, 0);
      this.keys = new KeptValues(setup, 1);
      this.direction = maximum ? 1 : -1;
    }

    @Override
    public void grow(int groups) {
      values.grow(groups);
      keys.grow(groups);
    }

    @Override
    public void add(Batch batch, int[] groupOfRow) {
      Vector value = valueReader.read(batch);
      Vector key = keyReader.read(batch);
      for (int row = 0, count = batch.rowCount(); row < count; row++) {
        if (value.isNull(row) || key.isNull(row)) {
          continue;
        }
        int group = groupOfRow[row];
        int lead = keys.present()[group] ? direction * keys.compare(key, row, group) : 1;
        if (lead > 0 || (lead == 0 && values.compare(value, row, group) < 0)) {
          values.set(group, value, row);
          keys.set(group, key, row);
        }
      }
      values.dropReplacedText();
      keys.dropReplacedText();
    }

    @Override
    public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
      ValueAtExtreme from = (ValueAtExtreme) other;
      for (int i = 0; i < count; i++) {
        int source = otherGroups[i];
        if (!from.keys.present()[source]) {
          continue;
        }
        int group = ownGroups[i];
        int lead = keys.present()[group] ? direction * keys.compare(from.keys, source, group) : 1;
        if (lead > 0 || (lead == 0 && values.compare(from.values, source, group) < 0)) {
          values.set(group, from.values, source);
          keys.set(group, from.keys, source);
        }
      }
    }

    void result(int[] groups, int count, Vector out) {
      values.write(groups, count, out);
    }

    @Override
    public void clear(int groups) {
      values.clear(groups);
      keys.clear(groups);
    }
  }
}
