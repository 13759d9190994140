package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is ready to run. Threads may share it.
 *
 * @param harmless whether it is cheap, deterministic and cannot fail, so that it may run on rows
 *     that do not need it when that is simpler than leaving them out
 * @param constant the value of every row, if that is known
 */
public record CompiledExpr(
    ColumnShape shape,
    boolean harmless,
    @Nullable Literal constant,
    Supplier<Evaluator> evaluators) {
  public CompiledExpr(ColumnShape shape, boolean harmless, Supplier<Evaluator> evaluators) {
    this(shape, harmless, null, evaluators);
  }

  public Evaluator newEvaluator() {
    return evaluators.get();
  }

  public SqlType type() {
    return shape.type();
  }

  public @Nullable Range range() {
    return shape.range();
  }

  /** The value of every row, if it is known and not NULL. */
  public @Nullable Object constantValue() {
    return constant == null ? null : constant.value();
  }

  boolean isNullConstant() {
    return constant != null && constant.isNull();
  }

  /** The same slots, read as another type that holds them all. */
  public CompiledExpr retyped(SqlType type) {
    return new CompiledExpr(
        new ColumnShape(type, shape.nullable(), range(), null), harmless, evaluators);
  }

  /** A constant. Text comes with a dictionary of its one value. */
  public static CompiledExpr of(Literal literal) {
    return ConstantColumn.compile(literal);
  }

  /**
   * A kernel whose result is NULL exactly where an argument is.
   *
   * @param range bounds on the result, or null for those of its type
   * @param kernels called once per thread, so a kernel may keep scratch space
   */
  public static CompiledExpr strict(
      SqlType type,
      @Nullable Range range,
      boolean harmless,
      List<CompiledExpr> arguments,
      Supplier<Kernel> kernels) {
    boolean nullable = false;
    for (CompiledExpr argument : arguments) {
      nullable |= argument.shape.nullable();
    }
    ColumnShape shape =
        new ColumnShape(type, nullable, range != null ? range : ColumnShape.of(type).range(), null);
    return new CompiledExpr(
        shape,
        harmless && allHarmless(arguments),
        () -> new KernelEvaluator(arguments, kernels.get(), true));
  }

  /** A kernel that sees NULL arguments, and decides itself which results are NULL. */
  public static CompiledExpr nullAware(
      ColumnShape shape, boolean harmless, List<CompiledExpr> arguments, Supplier<Kernel> kernels) {
    return new CompiledExpr(
        shape,
        harmless && allHarmless(arguments),
        () -> new KernelEvaluator(arguments, kernels.get(), false));
  }

  /** This expression, for a kernel that may also make rows NULL of its own accord. */
  public CompiledExpr nullable() {
    return new CompiledExpr(shape.withNullable(true), harmless, constant, evaluators);
  }

  /** A harmless strict loop over this expression's slots, NULL ones included. */
  public CompiledExpr map(SqlType type, @Nullable Range range, SlotLoop loop) {
    return strict(
        type,
        range,
        true,
        List.of(this),
        () -> (arguments, count, out) -> loop.run(arguments[0].values(), count, out.values()));
  }

  /** A loop from slots to slots. */
  @FunctionalInterface
  public interface SlotLoop {
    void run(long[] values, int count, long[] out);
  }

  static boolean allHarmless(List<CompiledExpr> exprs) {
    for (CompiledExpr expr : exprs) {
      if (!expr.harmless) {
        return false;
      }
    }
    return true;
  }
}
