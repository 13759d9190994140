package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.INTEGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.exec.eval.TestTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.Test;

class UserFunctionTest {
  private final FunctionRegistry functions = new FunctionRegistry();
  private final TestTable table = new TestTable();
  private final Column n = table.add(INTEGER, 1L, null, 21L);
  private final List<BufferAllocator> allocators = new ArrayList<>();

  @Test
  void takesAndReturnsArrowVectors() {
    assertThat(
            run((arguments, count, allocator) -> {
              BigIntVector input = (BigIntVector) arguments.getFirst();
              BigIntVector result = new BigIntVector("twice", allocator);
              for (int i = 0; i < count; i++) {
                result.setSafe(i, input.isNull(i) ? -1 : 2 * input.get(i));
              }
              result.setValueCount(count);
              return result;
            }))
        .containsExactly(2L, -1L, 42L);
    assertNothingLeaked();
  }

  @Test
  void whatAFunctionLeavesOpenIsFreed() {
    assertThat(
            run((arguments, _, allocator) -> {
              allocator.newChildAllocator("scratch", 0, 1 << 20).buffer(100);
              arguments.getFirst().getDataBuffer().getReferenceManager().retain();
              return arguments.getFirst();
            }))
        .containsExactly(1L, null, 21L);
    assertNothingLeaked();
  }

  @Test
  void misbehaviourIsAClearError() {
    assertFails(
        "no luck",
        (_, count, allocator) -> {
          sized(new BigIntVector("abandoned", allocator), count);
          throw new IOException("no luck");
        });
    assertFails("it returned null", (_, _, _) -> null);
    assertFails(
        "it returned 2 values for 3 rows",
        (_, _, allocator) -> sized(new BigIntVector("short", allocator), 2));
    assertFails(
        "it returned a vector of Utf8",
        (_, count, allocator) -> sized(new VarCharVector("text", allocator), count));
    assertFails(
        "it returned 0 values",
        (arguments, _, _) -> {
          arguments.getFirst().close();
          return arguments.getFirst();
        });
  }

  @Test
  void aProgramsFunctionHidesOneThatALaterReleaseAdded() {
    for (String name : List.of("bit_count", "make_time", "localtime")) {
      functions.register(
          UserFunction.ofVolatile(
              name, List.of(BIGINT), BIGINT, (arguments, _, _) -> arguments.getFirst()));
      assertThat(functions.resolve(name, List.of(n)).isVolatile()).isTrue();
    }
  }

  @Test
  void badDefinitionsAndCallsAreRefused() {
    UserFunction.Body same = (arguments, _, _) -> arguments.getFirst();
    UserFunction function = UserFunction.ofDeterministic("Same", List.of(BIGINT), BIGINT, same);
    functions.register(function);
    assertThatThrownBy(() -> functions.register(function))
        .hasMessage("function \"same\" already exists");
    assertThatThrownBy(
            () -> functions.register(UserFunction.ofVolatile("abs", List.of(), BIGINT, same)))
        .hasMessageContaining("already exists");
    assertThatThrownBy(() -> UserFunction.ofVolatile("a b", List.of(), BIGINT, same))
        .hasMessageContaining("its name must be");
    assertThatThrownBy(() -> function.withCost(Double.NaN))
        .hasMessageContaining("its cost must be");
    assertThatThrownBy(() -> function.withSelectivity(0.5))
        .hasMessageContaining("only a BOOLEAN function");
    assertThatThrownBy(() -> functions.resolve("same", List.of(n, n)))
        .hasMessage("same takes (BIGINT), not (INTEGER, INTEGER)");
    assertThatThrownBy(() -> functions.resolve("samee", List.of(n)))
        .hasMessageEndingWith("did you mean \"same\"?");
  }

  private List<Object> run(UserFunction.Body body) {
    String name = "f" + allocators.size();
    functions.register(
        UserFunction.ofDeterministic(
            name,
            List.of(BIGINT),
            BIGINT,
            (arguments, count, allocator) -> {
              allocators.add(allocator);
              return body.apply(arguments, count, allocator);
            }));
    return table.evaluate(functions.resolve(name, List.of(n)), true);
  }

  private void assertFails(String reason, UserFunction.Body body) {
    assertThatThrownBy(() -> run(body))
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.FUNCTION_FAILED))
        .hasMessageContaining("failed: " + reason);
    assertNothingLeaked();
  }

  private void assertNothingLeaked() {
    assertThat(allocators.getLast().getPeakMemoryAllocation()).isPositive();
    assertThat(allocators.getLast().getAllocatedMemory()).isZero();
  }

  private static FieldVector sized(FieldVector vector, int count) {
    vector.allocateNew();
    vector.setValueCount(count);
    return vector;
  }
}
