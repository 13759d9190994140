package dev.dovetail.core.joinorder;

import dev.dovetail.core.plan.JoinKind;
import java.util.Locale;

/** Says what would go wrong with the rows if the two joins of a conflict traded places. */
final class Consequence {
  private Consequence() {}

  static String of(Conflict conflict, Wording wording) {
    JoinOperator upper = conflict.upper();
    JoinOperator lower = conflict.lower();
    if (searches(upper) && lower.left().overlaps(upper.right())) {
      return wrongPartners(upper, lower, "have not been", wording);
    }
    if (searches(lower) && conflict.ifAny().equals(lower.right())) {
      return wrongPartners(lower, upper, "have already been", wording);
    }
    if (pads(lower) && removes(upper)) {
      return "Rows%s that the %s should remove could come back, as the %s would then keep them and pad them with NULLs."
          .formatted(kept(lower, wording), name(upper), name(lower));
    }
    if (pads(upper) && removes(lower)) {
      return "Rows%s that the %s must keep, padded with NULLs, could be lost, as the %s would then come last and remove them."
          .formatted(kept(upper, wording), name(upper), name(lower));
    }
    return "Other rows could be padded with NULLs, or a padded row could be tested against a condition that it never met before.";
  }

  private static String wrongPartners(
      JoinOperator searching, JoinOperator other, String verb, Wording wording) {
    return "The %s would look for partners among rows that %s through the %s, so the wrong rows of %s could be %s."
        .formatted(
            name(searching),
            verb,
            name(other),
            wording.of(searching.left()),
            searching.kind() == JoinKind.MARK ? "marked" : "kept");
  }

  /** Whether it only asks if a left row has a partner. */
  private static boolean searches(JoinOperator join) {
    return !join.isInner() && !pads(join);
  }

  private static boolean pads(JoinOperator join) {
    return join.kind() == JoinKind.LEFT || join.kind() == JoinKind.FULL;
  }

  private static boolean removes(JoinOperator join) {
    return !pads(join) && join.kind() != JoinKind.MARK;
  }

  /** A full join keeps the rows of both inputs. */
  private static String kept(JoinOperator outer, Wording wording) {
    return outer.kind() == JoinKind.LEFT ? " of " + wording.of(outer.left()) : "";
  }

  private static String name(JoinOperator join) {
    return join.isFilter() ? "filter" : join.kind().name().toLowerCase(Locale.ROOT) + " join";
  }
}
