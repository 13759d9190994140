package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Limit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one {@link Block}, and knows how each column is referred to within it. */
final class Scope {
  private final Block block;
  private final List<Block.Output> outputs;
  private final @Nullable Scope outer;
  private final Dialect dialect;
  private final ExprWriter exprs;
  private final Map<Column, From.Source> sourceOf = new HashMap<>();
  private final Set<String> ambiguous = new HashSet<>();
  private boolean hasQualified;

  Scope(Block block, List<Block.Output> outputs, @Nullable Scope outer, Dialect dialect) {
    this.block = block;
    this.outputs = outputs;
    this.outer = outer;
    this.dialect = dialect;
    this.exprs = new ExprWriter(dialect, this::column);
    Set<String> seen = new HashSet<>();
    for (From.Source source : block.from == null ? List.<From.Source>of() : block.from.sources()) {
      source.names().keySet().forEach(column -> sourceOf.put(column, source));
      source.allNames().stream()
          .map(Names::key)
          .filter(name -> !seen.add(name))
          .forEach(ambiguous::add);
    }
    // Engines disagree on whether an alias or a source's column wins in HAVING and ORDER BY.
    outputs.stream()
        .filter(this::needsAlias)
        .forEach(output -> ambiguous.add(Names.key(Objects.requireNonNull(output.name()))));
  }

  ExprWriter exprs() {
    return exprs;
  }

  /** The scope that a subquery in FROM sees, unless it is LATERAL. */
  @Nullable Scope outer() {
    return outer;
  }

  /** The query, as its clauses. */
  List<String> clauses() {
    boolean distinct = isDistinct();
    List<String> items = outputs.stream().map(this::item).toList();
    List<String> clauses = new ArrayList<>();
    if (!block.commonTables.isEmpty()) {
      boolean isRecursive = block.commonTables.stream().anyMatch(Block.CommonTable::isRecursive);
      clauses.add(
          block.commonTables.stream()
              .map(table -> table.definition().text(outer))
              .collect(Collectors.joining(",\n", isRecursive ? "WITH RECURSIVE " : "WITH ", "")));
    }
    String select = "SELECT" + dialect.hint(block.hints) + (distinct ? " DISTINCT" : "");
    clauses.add(Layout.list(select, items.isEmpty() ? List.of("1") : items));
    // FROM is written last, since it needs an alias only if another clause has used it.
    List<String> later = laterClauses(distinct);
    if (block.from != null) {
      clauses.add("FROM " + from(block.from));
    }
    clauses.addAll(later);
    return clauses;
  }

  private List<String> laterClauses(boolean distinct) {
    List<String> clauses = new ArrayList<>();
    if (!block.where.isEmpty()) {
      clauses.add(conditions("WHERE", block.where));
    }
    if (block.groupBy != null && !block.groupBy.isEmpty() && !distinct) {
      clauses.add(Layout.list("GROUP BY", block.groupBy.stream().map(this::text).toList()));
    }
    if (hasUnseenAggregate()) {
      String others = block.having.isEmpty() ? "" : " " + conditions("AND", block.having);
      clauses.add("HAVING count(*) >= 0" + others);
    } else if (!block.having.isEmpty()) {
      clauses.add(conditions("HAVING", block.having));
    }
    if (!block.orderBy.isEmpty()) {
      clauses.add(Layout.list("ORDER BY", block.orderBy.stream().map(this::orderKey).toList()));
    }
    if (block.limit != null && block.limit.count() != Limit.ALL) {
      clauses.add("LIMIT " + block.limit.count());
    }
    if (block.limit != null && block.limit.offset() != 0) {
      clauses.add("OFFSET " + block.limit.offset());
    }
    return clauses;
  }

  /** Whether all rows form one group, although no clause mentions an aggregate to say so. */
  private boolean hasUnseenAggregate() {
    return block.groupBy != null
        && block.groupBy.isEmpty()
        && Stream.concat(outputs.stream().map(Block.Output::value), block.having.stream())
            .noneMatch(expr -> block.reads(expr, Block.Computed.Kind.AGGREGATE));
  }

  /** Whether the groups are only listed, so that DISTINCT can stand for GROUP BY. */
  private boolean isDistinct() {
    if (block.groupBy == null || block.groupBy.isEmpty() || !block.having.isEmpty()) {
      return false;
    }
    Set<Expr> keys = block.groupBy.stream().map(block::resolve).collect(Collectors.toSet());
    return keys.equals(
            outputs.stream().map(each -> block.resolve(each.value())).collect(Collectors.toSet()))
        && block.orderBy.stream().allMatch(key -> keys.contains(block.resolve(key.column())));
  }

  private String item(Block.Output output) {
    String text = text(output.value());
    return needsAlias(output)
        ? text + " AS " + dialect.name(Objects.requireNonNull(output.name()))
        : text;
  }

  private boolean needsAlias(Block.Output output) {
    return output.name() != null
        && !(block.resolve(output.value()) instanceof Column column
            && sourceOf.get(column) instanceof From.Source source
            && output.name().equals(source.names().get(column)));
  }

  private String from(From from) {
    return switch (from) {
      case From.Source source -> {
        String text = source.text().apply(this);
        String alias = dialect.name(source.alias());
        if (source.listsNames()) {
          alias +=
              " " + Layout.inParentheses(source.allNames().stream().map(dialect::name).toList());
        }
        boolean isUnused =
            from == block.from && outer == null && !hasQualified && !text.endsWith(")");
        yield text.equals(alias) || isUnused ? text : text + " AS " + alias;
      }
      case From.Joined join -> {
        String right = from(join.right());
        String line =
            join.keyword()
                + " "
                + (join.right() instanceof From.Joined
                    ? Layout.inParentheses(List.of(right))
                    : right);
        if (!join.conditions().isEmpty()) {
          String on = conditions("ON", join.conditions());
          boolean fits = Layout.fits(line.substring(line.lastIndexOf('\n') + 1) + on);
          line += fits ? " " + on : Layout.indented(on);
        }
        yield from(join.left()) + "\n" + line;
      }
    };
  }

  private String conditions(String keyword, List<Expr> conditions) {
    List<Expr> terms = And.termsOf(And.of(conditions.stream().map(block::resolve).toList()));
    if (terms.isEmpty() || (terms.size() == 1 && !keyword.equals("AND"))) {
      return keyword + " " + exprs.write(And.of(terms)).text().replace("\nOR ", "\n  OR ");
    }
    List<String> parts =
        terms.stream().map(term -> exprs.write(term).within(Fragment.Precedence.AND)).toList();
    return Layout.hanging(
        keyword + " " + parts.getFirst(),
        parts.stream().skip(1).map(part -> "AND " + part).toList());
  }

  /** A key that is in the SELECT list goes by its name there, or failing that by its position. */
  private String orderKey(Block.OrderKey key) {
    for (int i = 0; i < outputs.size(); i++) {
      String name = outputs.get(i).name();
      if (name != null && block.areSame(outputs.get(i).value(), key.column())) {
        long namesakes =
            outputs.stream()
                .filter(other ->
                    other.name() != null && Names.key(other.name()).equals(Names.key(name)))
                .count();
        return (namesakes == 1 ? dialect.name(name) : String.valueOf(i + 1)) + key.direction();
      }
    }
    return sortKey(key);
  }

  String sortKey(Block.OrderKey key) {
    return text(key.column()) + key.direction();
  }

  String text(Expr expr) {
    return exprs.write(resolve(expr)).text();
  }

  Expr resolve(Expr expr) {
    return block.resolve(expr);
  }

  private Fragment column(Column column) {
    if (block.computed.get(column) instanceof Block.Computed value) {
      return value.text().apply(this);
    }
    String name =
        sourceOf.get(column) instanceof From.Source source ? source.names().get(column) : null;
    return Fragment.atom(
        name == null || ambiguous.contains(Names.key(name))
            ? qualified(column)
            : dialect.name(name));
  }

  private String qualified(Column column) {
    Column root = (Column) resolve(column);
    From.Source source = sourceOf.get(root);
    if (source == null) {
      return Objects.requireNonNull(outer, column::toString).qualified(root);
    }
    hasQualified = true;
    return dialect.name(source.alias())
        + "."
        + dialect.name(Objects.requireNonNull(source.names().get(root)));
  }
}
