package dev.dovetail.core.plan;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprPrinter;
import dev.dovetail.core.expr.Literal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes a logical plan as an indented tree, a node per line. A column is qualified only if another
 * one in the plan has its name.
 */
public final class PlanPrinter {
  private final Map<String, Set<String>> qualifiersByName = new HashMap<>();
  private final ExprPrinter exprs = new ExprPrinter(this::name);

  /** A printer for the nodes of the given plan. */
  public PlanPrinter(Plan root) {
    PlanWalk.forEach(
        root,
        node -> {
          for (Column column : NodeExpressions.columnsDefined(node)) {
            qualifiersByName
                .computeIfAbsent(column.name(), _ -> new HashSet<>())
                .add(column.qualifier());
          }
        });
  }

  public static String print(Plan plan) {
    StringBuilder text = new StringBuilder();
    new PlanPrinter(plan).append(plan, 0, text);
    return text.toString();
  }

  /** One node, without its inputs. */
  public String line(Plan node) {
    return switch (node) {
      case Scan scan -> {
        String table = scan.table().schema().name();
        boolean renamed = !scan.alias().isEmpty() && !scan.alias().equalsIgnoreCase(table);
        yield "Scan " + table + (renamed ? " AS " + scan.alias() : "") + bareNames(scan.output());
      }
      case SharedScan scan -> "SharedScan " + scan.name() + bareNames(scan.output());
      case Values values ->
          "Values "
              + values.rows().size()
              + (values.rows().size() == 1 ? " row" : " rows")
              + bareNames(values.output());
      case Filter filter -> "Filter " + conditions(filter.conditions());
      case Project project -> "Project" + clause("", project.assignments(), this::assignment);
      case DependentJoin dependent -> "Dependent" + line(dependent.join());
      case Join join -> join(join);
      case Aggregate aggregate ->
          "Aggregate"
              + clause("", aggregate.calls(), this::call)
              + clause(" BY", aggregate.keys(), this::name);
      case Window window ->
          "Window"
              + clause("", window.calls(), this::call)
              + clause(" PARTITION BY", window.partition(), this::name)
              + clause(" ORDER BY", window.order(), this::key);
      case Sort sort -> "Sort" + clause("", sort.keys(), this::key);
      case Limit limit ->
          "Limit "
              + (limit.count() == Limit.ALL ? "ALL" : limit.count())
              + (limit.offset() == 0 ? "" : " OFFSET " + limit.offset());
      case UnionAll union -> "UnionAll" + bareNames(union.output());
      case RecursiveUnion recursion ->
          (recursion.distinct() ? "RecursiveUnion " : "RecursiveUnionAll ")
              + recursion.name()
              + bareNames(recursion.output());
      case Series series ->
          "Series " + series.function() + clause("", series.arguments(), this::name);
      case With with -> "With " + with.name();
    };
  }

  private void append(Plan node, int depth, StringBuilder text) {
    text.repeat("  ", depth).append(line(node)).append('\n');
    for (Plan input : node.inputs()) {
      append(input, depth + 1, text);
    }
  }

  private String join(Join join) {
    Join.Mark mark = join.mark();
    return "Join "
        + join.kind()
        + (mark == null
            ? ""
            : " " + name(mark.column()) + " := any(" + exprs.text(mark.test()) + ")")
        + (join.conditions().isEmpty() ? "" : " ON " + conditions(join.conditions()));
  }

  private String conditions(List<Expr> conditions) {
    return exprs.text(And.of(conditions));
  }

  private String assignment(Project.Assignment assignment) {
    return name(assignment.column())
        + (assignment.isPassThrough() ? "" : " := " + exprs.text(assignment.value()));
  }

  private String call(AggregateCall call) {
    String arguments =
        (call.distinct() ? "DISTINCT " : "")
            + exprs.list(call.arguments())
            + clause(" ORDER BY", call.order(), this::key);
    String value =
        call.function().toSql(arguments)
            + (call.filter().equals(Literal.TRUE)
                ? ""
                : " FILTER (" + exprs.text(call.filter()) + ")");
    return value.equals(name(call.column())) ? value : name(call.column()) + " := " + value;
  }

  private String call(WindowCall call) {
    AggregateFunction aggregate = call.aggregate();
    String arguments = exprs.list(call.arguments());
    return name(call.column())
        + " := "
        + (aggregate == null
            ? call.kind().name().toLowerCase(Locale.ROOT) + "(" + arguments + ")"
            : aggregate.toSql(arguments));
  }

  private String key(SortKey key) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return name(key.column())
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  private String name(Column column) {
    boolean shared = qualifiersByName.getOrDefault(column.name(), Set.of()).size() > 1;
    return shared && !column.qualifier().isEmpty()
        ? column.qualifier() + "." + column.name()
        : column.name();
  }

  private static String bareNames(List<Column> columns) {
    return columns.stream().map(Column::name).collect(Collectors.joining(", ", " [", "]"));
  }

  private static <T> String clause(String keyword, List<T> items, Function<T, String> text) {
    return items.isEmpty()
        ? ""
        : items.stream().map(text).collect(Collectors.joining(", ", keyword + " ", ""));
  }
}
