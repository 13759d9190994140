package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.AggregateFunction.Parameter;
import dev.dovetail.core.plan.AggregateFunction.Property;
import dev.dovetail.exec.vector.ColumnShape;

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
}
