package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;

/** One term of an ORDER BY. */
public record SortKey(Column column, boolean descending, boolean nullsFirst) {}
