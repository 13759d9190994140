package dev.dovetail.exec.function;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.Kernel;
import dev.dovetail.exec.eval.VectorFunction;
import java.util.OptionalDouble;

/**
 * {@code nextval} or {@code setval} of one sequence, which the binder has looked up by its name.
 */
public record SequenceFunction(String name, Sequence sequence) implements VectorFunction {
  /** {@code nextval} takes no argument here; {@code setval} takes a BIGINT and a BOOLEAN. */
  @Override
  public CompiledExpr compile(Site site) {
    Kernel kernel =
        (arguments, count, out) -> {
          for (int row = 0; row < count; row++) {
            if (arguments.length == 0) {
              out.values()[row] = sequence.take();
            } else if (!out.isNull(row)) {
              out.values()[row] = arguments[0].values()[row];
              sequence.set(out.values()[row], arguments[1].values()[row] != 0);
            }
          }
        };
    return CompiledExpr.strict(site.type(), null, true, site.arguments(), _ -> kernel);
  }

  @Override
  public boolean isDeterministic() {
    return false;
  }

  @Override
  public boolean isStrict() {
    return true;
  }

  /** This also keeps a call from using up numbers for rows that do not reach it. */
  @Override
  public Risk risk() {
    return Risk.REAL;
  }

  @Override
  public double cost() {
    return 10;
  }

  @Override
  public OptionalDouble selectivity() {
    return OptionalDouble.empty();
  }
}
