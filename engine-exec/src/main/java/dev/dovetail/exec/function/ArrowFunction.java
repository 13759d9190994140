package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.util.ValueVectorUtility;

/** Runs a {@link UserFunction}: copies its arguments to Arrow, and checks what it gives back. */
final class ArrowFunction implements VectorFunction {
  private final UserFunction function;

  ArrowFunction(UserFunction function) {
    this.function = function;
  }

  Overload overload() {
    return new Overload(
        Overload.usageOf(function.parameters()),
        _ -> function.parameters(),
        arguments -> new Call(this, arguments, function.result()));
  }

  @Override
  public boolean isBuiltIn() {
    return false;
  }

  @Override
  public String name() {
    return function.name();
  }

  @Override
  public boolean isDeterministic() {
    return function.deterministic();
  }

  @Override
  public boolean isStrict() {
    return false;
  }

  @Override
  public Risk risk() {
    return Risk.REAL;
  }

  @Override
  public double cost() {
    return function.cost();
  }

  @Override
  public OptionalDouble selectivity() {
    return function.selectivity();
  }

  @Override
  public CompiledExpr compile(Site site) {
    return CompiledExpr.nullAware(
        ColumnShape.of(site.type()), false, site.arguments(), _ -> this::apply);
  }

  private void apply(Vector[] arguments, int count, Vector out) {
    if (count == 0) {
      out.fillWithNulls(0, ColumnShape.of(function.result()).poolForNulls());
      return;
    }
    try (CallMemory memory = new CallMemory()) {
      List<FieldVector> inputs = new ArrayList<>();
      for (int i = 0; i < arguments.length; i++) {
        FieldVector input =
            memory.own(
                ArrowConversion.toField("argument" + (i + 1), function.parameters().get(i))
                    .createVector(memory.allocator()));
        ArrowConversion.write(arguments[i], count, input);
        inputs.add(input);
      }
      FieldVector result = function.body().apply(List.copyOf(inputs), count, memory.allocator());
      read(
          memory.own(Objects.requireNonNull(result, "it returned null instead of a vector")),
          count,
          out);
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      String reason = Objects.requireNonNullElse(e.getMessage(), e.toString());
      throw new SqlException(
          ErrorCode.FUNCTION_FAILED, "function " + name() + " failed: " + reason, e);
    }
  }

  private void read(FieldVector result, int count, Vector out) {
    ArrowType expected = ArrowConversion.toArrowType(function.result());
    if (!result.getField().getType().equals(expected)) {
      throw new IllegalStateException(
          "it returned a vector of "
              + result.getField().getType()
              + ", but "
              + function.result()
              + " needs "
              + expected);
    }
    if (result.getValueCount() != count) {
      throw new IllegalStateException(
          "it returned " + result.getValueCount() + " values for " + count + " rows");
    }
    ValueVectorUtility.validate(result);
    ArrowConversion.read(result, 0, count, out);
  }
}
