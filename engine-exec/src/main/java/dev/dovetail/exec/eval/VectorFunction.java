package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.ScalarFunction;
import dev.dovetail.core.type.SqlType;
import java.util.List;

/** A function as the executor knows it. Every {@link Call} that reaches the executor has one. */
public interface VectorFunction extends ScalarFunction {
  /** One call: its compiled arguments, its result type, and whether fast paths are allowed. */
  record Site(List<CompiledExpr> arguments, SqlType type, boolean fastPaths) {
    public CompiledExpr argument(int index) {
      return arguments.get(index);
    }
  }

  CompiledExpr compile(Site site);
}
