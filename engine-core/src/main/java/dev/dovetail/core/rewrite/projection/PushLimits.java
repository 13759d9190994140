package dev.dovetail.core.rewrite.projection;

import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.List;

/** Moves a limit beneath projections, which then compute only the rows that are returned. */
public final class PushLimits {
  private PushLimits() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(plan, node -> node instanceof Limit limit ? push(limit) : node);
  }

  private static Plan push(Limit limit) {
    return switch (limit.input()) {
      case Project project ->
          new Project(
              push(new Limit(project.input(), limit.count(), limit.offset())),
              project.assignments());
      case With with ->
          with.withInputs(
              List.of(
                  with.definition(), push(new Limit(with.body(), limit.count(), limit.offset()))));
      default -> limit;
    };
  }
}
