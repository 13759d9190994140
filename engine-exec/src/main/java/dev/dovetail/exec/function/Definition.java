package dev.dovetail.exec.function;

import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.expr.ScalarFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.Kernel;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Declares one overload of a built-in function, in a sentence that ends with how it is computed:
 *
 * <pre>
 *   library.function("reverse").takes(VARCHAR).returns(VARCHAR)
 *       .rows(row -&gt; new StringBuilder(row.text(0)).reverse().toString());
 * </pre>
 *
 * <p>A function is strict, deterministic and unable to fail, unless the sentence says otherwise.
 */
final class Definition {
  private static final double COST_OF_BOXING = 30;

  private final Library library;
  private final List<String> names;
  private String usage = "";
  private Overload.Parameters parameters = _ -> List.of();
  private Function<List<Expr>, SqlType> result = arguments -> arguments.getFirst().type();
  private double cost = 2;
  private Risk risk = Risk.NONE;
  private boolean strict = true;
  private boolean givesNulls;
  private boolean deterministic = true;

  Definition(Library library, List<String> names) {
    this.library = library;
    this.names = names;
  }

  Definition takes(SqlType... types) {
    List<SqlType> fixed = List.of(types);
    return takes(Overload.usageOf(fixed), _ -> fixed);
  }

  /** For parameters whose types follow from the arguments. */
  Definition takes(String description, Overload.Parameters rule) {
    usage = description;
    parameters = rule;
    return this;
  }

  /** Lets a call leave out this many of the last parameters. */
  Definition optional(int count) {
    Overload.Parameters all = parameters;
    List<String> parts = List.of(usage.split(", "));
    int required = parts.size() - count;
    String description =
        String.join(", ", parts.subList(0, required))
            + " [, "
            + String.join(", ", parts.subList(required, parts.size()))
            + "]";
    return takes(
        description,
        arguments -> {
          List<SqlType> types = all.of(arguments);
          return types == null
              ? null
              : types.subList(0, Math.clamp(arguments.size(), required, types.size()));
        });
  }

  /** Narrows the overload to calls that pass a test, which sees the arguments unconverted. */
  Definition when(Predicate<List<Expr>> test) {
    Overload.Parameters all = parameters;
    return takes(
        usage,
        arguments -> {
          List<SqlType> types = all.of(arguments);
          return types != null && types.size() == arguments.size() && test.test(arguments)
              ? types
              : null;
        });
  }

  /** Without this, the result has the first parameter's type. */
  Definition returns(SqlType type) {
    return returns(_ -> type);
  }

  Definition returns(Function<List<Expr>, SqlType> rule) {
    result = rule;
    return this;
  }

  /** See {@link ScalarFunction#cost()}. */
  Definition cost(double perRow) {
    cost = perRow;
    return this;
  }

  Definition mayFail() {
    risk = Risk.REAL;
    return this;
  }

  /** The function fails only for values at the far ends of their type. */
  Definition mayOverflow() {
    risk = Risk.REMOTE;
    return this;
  }

  /** The function sees NULL arguments, and may give a value for them. */
  Definition seesNulls() {
    strict = false;
    return this;
  }

  /** The function, computed by rows, may give NULL although no argument is. */
  Definition mayGiveNull() {
    givesNulls = true;
    return this;
  }

  Definition isVolatile() {
    deterministic = false;
    return this;
  }

  /** Computed a row at a time, on boxed values. */
  void rows(RowKernel.Body body) {
    rowsWithState(() -> body);
  }

  /** The same, by a body that is made for each thread. */
  void rowsWithState(Supplier<RowKernel.Body> bodies) {
    cost = Math.max(cost, COST_OF_BOXING);
    compiled(site -> {
      CompiledExpr call =
          withKernel(
              site, context -> new RowKernel(context, site.arguments(), site.type(), bodies.get()));
      return givesNulls ? call.nullable() : call;
    });
  }

  /** Computed by a kernel that keeps no state. */
  void kernel(Kernel kernel) {
    kernels(_ -> kernel);
  }

  /** Computed by a kernel that is made for each thread. */
  void kernels(Function<EvalContext, Kernel> kernels) {
    compiled(site -> withKernel(site, kernels));
  }

  /** Computed in a way that depends on the call's constants and shapes. */
  void compiled(Function<VectorFunction.Site, CompiledExpr> compiler) {
    for (String name : names) {
      ScalarFunction function = new BuiltIn(name, deterministic, strict, risk, cost, compiler);
      library.add(
          name,
          new Overload(
              usage,
              parameters,
              arguments -> new Call(function, arguments, result.apply(arguments))));
    }
  }

  /** Shorthand for another expression. */
  void means(Function<List<Expr>, Expr> expansion) {
    names.forEach(name -> library.add(name, new Overload(usage, parameters, expansion)));
  }

  private CompiledExpr withKernel(VectorFunction.Site site, Function<EvalContext, Kernel> kernels) {
    return strict
        ? CompiledExpr.strict(site.type(), null, true, site.arguments(), kernels)
        : CompiledExpr.nullAware(ColumnShape.of(site.type()), true, site.arguments(), kernels);
  }

  private record BuiltIn(
      String name,
      boolean isDeterministic,
      boolean isStrict,
      Risk risk,
      double cost,
      Function<Site, CompiledExpr> compiler)
      implements VectorFunction {
    @Override
    public OptionalDouble selectivity() {
      return OptionalDouble.empty();
    }

    @Override
    public CompiledExpr compile(Site site) {
      return compiler.apply(site);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
