package dev.dovetail.exec.profile;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A join filter as one scan applied it.
 *
 * @param sourceId the operator whose rows the keys came from
 * @param sourceKeys those keys, such as {@code n_nationkey}
 * @param targetKeys the scan's side of the equality
 * @param kind how it was made and what it is, such as {@code runtime bitmap}
 * @param rowsUntested the rows that passed while it rested
 * @param nullKeys the rows that it dropped for a NULL key, with those of the chunks that it let the
 *     scan skip; counted only when profiling
 */
public record FilterProfile(
    int sourceId,
    List<Expr> sourceKeys,
    List<Expr> targetKeys,
    String kind,
    long bytes,
    LongAdder rowsIn,
    LongAdder rowsOut,
    LongAdder rowsUntested,
    LongAdder nullKeys) {

  public String source() {
    return toSql(sourceKeys);
  }

  public String target() {
    return toSql(targetKeys);
  }

  public List<Column> targetColumns() {
    return columnsOf(targetKeys).toList();
  }

  public long rowsRemoved() {
    return rowsIn.sum() - rowsOut.sum();
  }

  /** The source's columns with their tables' aliases, which tell two scans of one table apart. */
  public String qualifiedSource() {
    return columnsOf(sourceKeys)
        .map(
            each -> each.qualifier().isEmpty() ? each.name() : each.qualifier() + "." + each.name())
        .collect(Collectors.joining(", "));
  }

  private static String toSql(List<Expr> keys) {
    return keys.stream().map(Expr::toSql).collect(Collectors.joining(", "));
  }

  private static Stream<Column> columnsOf(List<Expr> keys) {
    return keys.stream().flatMap(key -> key.columns().stream()).distinct();
  }
}
