package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is ready to run. Threads may share it.
 *
 * @param eager whether it may run on rows that do not need it, when that is simpler than leaving
 *     them out. A kernel asks for this by being cheap, and {@link NodeCompiler} refuses it to
 *     whatever is volatile or can fail
 * @param constant the value of every row, if that is known
 */
public record CompiledExpr(
    ColumnShape shape,
    boolean eager,
    @Nullable Literal constant,
    Function<EvalContext, Evaluator> evaluators) {
  public CompiledExpr(
      ColumnShape shape, boolean eager, Function<EvalContext, Evaluator> evaluators) {
    this(shape, eager, null, evaluators);
  }

  public Evaluator newEvaluator(EvalContext context) {
    return evaluators.apply(context);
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
        new ColumnShape(type, shape.nullable(), range(), null), eager, evaluators);
  }

  /** A constant. Text comes with a dictionary of its one value. */
  public static CompiledExpr of(Literal literal) {
    return ConstantColumn.compile(literal);
  }

  /**
   * A kernel whose result is NULL exactly where an argument is.
   *
   * @param range bounds on the result, or null for those of its type
   * @param cheap whether the kernel is a tight loop, which costs less than leaving rows out
   * @param kernels called once per thread, so a kernel may keep scratch space
   */
  public static CompiledExpr strict(
      SqlType type,
      @Nullable Range range,
      boolean cheap,
      List<CompiledExpr> arguments,
      Function<EvalContext, Kernel> kernels) {
    boolean nullable = false;
    for (CompiledExpr argument : arguments) {
      nullable |= argument.shape.nullable();
    }
    ColumnShape shape =
        new ColumnShape(type, nullable, range != null ? range : ColumnShape.of(type).range(), null);
    return new CompiledExpr(
        shape,
        cheap && allEager(arguments),
        context -> new KernelEvaluator(context, arguments, kernels.apply(context), true));
  }

  /** A kernel that sees NULL arguments, and decides itself which results are NULL. */
  public static CompiledExpr nullAware(
      ColumnShape shape,
      boolean cheap,
      List<CompiledExpr> arguments,
      Function<EvalContext, Kernel> kernels) {
    return new CompiledExpr(
        shape,
        cheap && allEager(arguments),
        context -> new KernelEvaluator(context, arguments, kernels.apply(context), false));
  }

  /** This expression, to be evaluated only for the rows that need it. */
  CompiledExpr lazy() {
    return new CompiledExpr(shape, false, constant, evaluators);
  }

  /** This expression, for a kernel that may also make rows NULL of its own accord. */
  public CompiledExpr nullable() {
    return new CompiledExpr(shape.withNullable(true), eager, constant, evaluators);
  }

  /** A cheap strict loop over this expression's slots, NULL ones included. */
  public CompiledExpr map(SqlType type, @Nullable Range range, SlotLoop loop) {
    return strict(
        type,
        range,
        true,
        List.of(this),
        _ -> (arguments, count, out) -> loop.run(arguments[0].values(), count, out.values()));
  }

  /** A loop from slots to slots. */
  @FunctionalInterface
  public interface SlotLoop {
    void run(long[] values, int count, long[] out);
  }

  static boolean allEager(List<CompiledExpr> exprs) {
    for (CompiledExpr expr : exprs) {
      if (!expr.eager) {
        return false;
      }
    }
    return true;
  }
}
