package dev.dovetail.exec.format;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.Evaluator;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.nio.file.Path;
import java.util.List;

/** Casts a file's column to the type of its table, and names the value that does not fit. */
final class ColumnCast {
  private final Path path;
  private final FileColumn from;
  private final SqlType to;
  private final Evaluator evaluator;

  ColumnCast(Path path, FileColumn from, SqlType to, MemoryAccount memory) {
    // One cast of one batch is too quick to need cancelling.
    EvalContext context = new EvalContext(new Cancellation(), memory);
    this.path = path;
    this.from = from;
    this.to = to;
    Column column = new IdAllocator().newColumn(from.name(), from.type());
    this.evaluator =
        new ExprCompiler(Layout.ofTypes(List.of(column)), Settings.DEFAULT, context)
            .compile(Cast.to(column, to))
            .newEvaluator(context);
  }

  /** The result is valid until the next call. */
  Vector apply(Vector values, int count) {
    try {
      return evaluator.evaluate(new Rows(List.of(values), count));
    } catch (SqlException e) {
      throw new SqlException(
          e.code(),
          "file '%s', column \"%s\": %s"
              .formatted(
                  path, FileErrors.printable(from.name()), describeFailure(values, count, e)),
          e);
    }
  }

  /** A cast of a whole vector does not say which value failed, so they are tried one by one. */
  private String describeFailure(Vector values, int count, SqlException failure) {
    for (int row = 0; row < count; row++) {
      Object value = Boxing.get(values, row, from.type());
      try {
        if (value != null) {
          ValueCast.convert(value, from.type(), to);
        }
      } catch (SqlException e) {
        return FileErrors.quote(ValueText.format(value, from.type()))
            + (e.code() == ErrorCode.OUT_OF_RANGE ? " is out of range for " : " is not a valid ")
            + to;
      }
    }
    return failure.getMessage();
  }
}
