package dev.dovetail.tools.learn;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.function.FunctionRegistry;
import dev.dovetail.exec.function.UserFunction;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/**
 * The user functions {@code counted(x)} and {@code counted_volatile(x)}. Both return their BIGINT
 * argument and count their calls; they differ only in what they promise the optimizer.
 */
final class CountingFunctions {
  private final LongAdder calls = new LongAdder();
  private final LongAdder rows = new LongAdder();

  CountingFunctions(FunctionRegistry functions) {
    List<SqlType> parameters = List.of(SqlType.BIGINT);
    functions.register(
        UserFunction.ofDeterministic("counted", parameters, SqlType.BIGINT, this::apply));
    functions.register(
        UserFunction.ofVolatile("counted_volatile", parameters, SqlType.BIGINT, this::apply));
  }

  private FieldVector apply(List<FieldVector> arguments, int rowCount, BufferAllocator allocator) {
    calls.increment();
    rows.add(rowCount);
    FieldVector argument = arguments.getFirst();
    FieldVector result = argument.getField().createVector(allocator);
    for (int row = 0; row < rowCount; row++) {
      result.copyFromSafe(row, row, argument);
    }
    result.setValueCount(rowCount);
    return result;
  }

  void reset() {
    calls.reset();
    rows.reset();
  }

  long calls() {
    return calls.sum();
  }

  long rows() {
    return rows.sum();
  }
}
