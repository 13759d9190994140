package dev.dovetail.sql.parse.ast;

import dev.dovetail.core.plan.WindowFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. It extends the named window {@code base}, if there is one. */
public record WindowNode(
    @Nullable Identifier base,
    List<ExprNode> partition,
    List<OrderItem> order,
    @Nullable Frame frame) {
  /** A ROWS, RANGE or GROUPS clause. */
  public record Frame(
      WindowFrame.Unit unit, Bound start, Bound end, WindowFrame.Exclusion exclusion, int at) {}

  /** One end of a frame. Only PRECEDING and FOLLOWING have a distance. */
  public record Bound(WindowFrame.Edge edge, @Nullable ExprNode distance) {}
}
