package dev.dovetail.exec.profile;

import dev.dovetail.core.expr.Column;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/**
 * A join filter as one scan applied it.
 *
 * @param sourceId the operator whose rows the keys came from
 * @param source those keys, such as {@code n_nationkey}
 * @param target the scan's side of the equality
 * @param sourceColumns the columns that the source's keys read
 * @param targetColumns the columns that the target reads
 * @param kind how it was made and what it is, such as {@code runtime bitmap}
 * @param rowsUntested the rows that passed while it rested
 * @param nullKeys the rows that it dropped for a NULL key, with those of the chunks that it let the
 *     scan skip; counted only when profiling
 */
public record FilterProfile(
    int sourceId,
    String source,
    String target,
    List<Column> sourceColumns,
    List<Column> targetColumns,
    String kind,
    long bytes,
    LongAdder rowsIn,
    LongAdder rowsOut,
    LongAdder rowsUntested,
    LongAdder nullKeys) {

  public long rowsRemoved() {
    return rowsIn.sum() - rowsOut.sum();
  }

  /** The source's columns with their tables' aliases, which tell two scans of one table apart. */
  public String qualifiedSource() {
    return sourceColumns.stream()
        .map(
            each -> each.qualifier().isEmpty() ? each.name() : each.qualifier() + "." + each.name())
        .collect(Collectors.joining(", "));
  }
}
