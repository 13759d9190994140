package dev.dovetail.sql.unparse;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.With;
import dev.dovetail.exec.scan.SeriesTable;
import dev.dovetail.exec.storage.AddressedRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the things that stand in FROM, and names them and their columns. */
final class Sources {
  private record Defined(String name, Map<Column, String> names) {}

  private final Dialect dialect;
  private final Map<Table, Map<String, String>> files;
  private final Names aliases = new Names();
  private final Names tableNames = new Names();
  private final Map<Integer, Defined> commonTables = new HashMap<>();

  Sources(Plan plan, Dialect dialect, Map<Table, Map<String, String>> files) {
    this.dialect = dialect;
    this.files = files;
    // A common table expression must not hide a table.
    PlanWalk.forEach(
        plan,
        node -> {
          if (node instanceof Scan scan) {
            tableNames.unique(scan.table().schema().name());
          }
        });
  }

  From.Source table(Scan scan) {
    TableSchema schema = scan.table().schema();
    if (scan.table() instanceof SeriesTable series) {
      return series(schema.name(), series.arguments(), scan.output());
    }
    if (scan.table() instanceof AddressedRows) {
      throw dialect.refusal("the plan of UPDATE or DELETE");
    }
    Map<String, String> options = files.get(scan.table());
    String text =
        options == null ? dialect.name(schema.name()) : dialect.file(schema.name(), options);
    List<String> allNames = schema.fields().stream().map(TableSchema.Field::name).toList();
    Map<Column, String> names = new HashMap<>();
    scan.output().forEach(column -> names.put(column, allNames.get(scan.ordinalOf(column))));
    String ownName = options == null ? schema.name() : Names.ofFile(schema.name());
    boolean hasAlias = !scan.alias().isEmpty() && !scan.alias().equals(schema.name());
    return new From.Source(
        aliases.unique(hasAlias ? scan.alias() : ownName), names, allNames, _ -> text);
  }

  /** Names a common table expression, and returns what writes its definition. */
  Block.CommonTable define(With with, Block definition) {
    String name = tableNames.unique(Names.madeUpFrom(with.name()));
    Map<Column, String> names = nameColumns(definition, definition.output);
    commonTables.put(with.id(), new Defined(name, names));
    return new Block.CommonTable(
        false, outer -> dialect.name(name) + " AS " + subquery(definition, outputs(names), outer));
  }

  /** Names a recursion, so that its step can read it. */
  void declare(RecursiveUnion recursion) {
    String name = tableNames.unique(Names.madeUpFrom(recursion.name()));
    commonTables.put(
        recursion.id(), new Defined(name, nameColumns(new Block(null), recursion.output())));
  }

  /** A block that defines a declared recursion and reads it. */
  Block recursion(RecursiveUnion recursion, Block base, Block step) {
    Defined table = Objects.requireNonNull(commonTables.get(recursion.id()));
    String operator = recursion.distinct() ? "UNION" : "UNION ALL";
    Block block =
        new Block(
            commonTable(
                new SharedScan(
                    recursion.id(), table.name(), recursion.output(), recursion.output())));
    block.commonTables.add(
        new Block.CommonTable(
            true,
            outer ->
                dialect.name(table.name())
                    + " AS "
                    + unionOf(List.of(base, step), operator, distinct(table.names()), outer)));
    return block;
  }

  /** A call of {@code generate_series} or {@code range}. Its one column may go unread. */
  From.Source series(String function, List<? extends Expr> arguments, List<Column> columns) {
    dialect.checkStandard(function);
    Map<Column, String> names = new HashMap<>();
    columns.forEach(column -> names.put(column, "n"));
    return new From.Source(
        aliases.unique("series"),
        names,
        List.of("n"),
        true,
        scope -> function + Layout.inParentheses(arguments.stream().map(scope::text).toList()));
  }

  From.Source commonTable(SharedScan scan) {
    Defined table = Objects.requireNonNull(commonTables.get(scan.id()));
    Map<Column, String> names = new HashMap<>();
    for (int i = 0; i < scan.output().size(); i++) {
      names.put(
          scan.output().get(i), Objects.requireNonNull(table.names().get(scan.sources().get(i))));
    }
    return new From.Source(
        aliases.unique(table.name()),
        names,
        distinct(table.names()),
        _ -> dialect.name(table.name()));
  }

  /** At most one row needs no FROM. */
  Block values(Values values) {
    List<Column> columns = values.output();
    if (values.rows().size() <= 1) {
      Block block = new Block(null);
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        block.projected.put(
            column,
            values.rows().isEmpty()
                ? Literal.nullOf(column.type())
                : values.rows().getFirst().get(i));
      }
      if (values.rows().isEmpty()) {
        block.where.add(Literal.FALSE);
      }
      return block;
    }
    Map<Column, String> names = nameColumns(new Block(null), columns);
    Function<Scope, String> text =
        scope -> {
          List<String> rows =
              values.rows().stream()
                  .map(row ->
                      row.isEmpty()
                          ? "(1)"
                          : Layout.inParentheses(row.stream().map(scope::text).toList()))
                  .toList();
          return Layout.inParentheses(List.of(Layout.list("VALUES", rows)));
        };
    return new Block(
        new From.Source(aliases.unique("constants"), names, distinct(names), true, text));
  }

  From.Source union(List<Column> columns, List<Block> branches) {
    Map<Column, String> names = nameColumns(new Block(null), columns);
    List<String> header = distinct(names);
    return new From.Source(
        aliases.unique("branches"),
        names,
        header,
        scope -> unionOf(branches, "UNION ALL", header, scope.outer()));
  }

  /** The branches in parentheses. The first names the columns. */
  private String unionOf(
      List<Block> branches, String operator, List<String> names, @Nullable Scope outer) {
    List<String> selects = new ArrayList<>();
    for (Block branch : branches) {
      List<Block.Output> outputs = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        Expr value = branch.output.isEmpty() ? Literal.integer(1) : branch.output.get(i);
        outputs.add(new Block.Output(value, selects.isEmpty() ? names.get(i) : null));
      }
      selects.add(Layout.lines(new Scope(branch, outputs, outer, dialect).clauses()));
    }
    return Layout.inParentheses(List.of(String.join("\n" + operator + "\n", selects)));
  }

  /** A new block that reads the given one as a subquery, and keeps its order. */
  Block close(Block inner, boolean lateral) {
    Set<Column> columns = new LinkedHashSet<>(inner.output);
    inner.orderBy.forEach(key -> columns.add(key.column()));
    Map<Column, String> names = nameColumns(inner, columns);
    List<Block.Output> outputs = outputs(names);
    Function<Scope, String> text =
        scope ->
            lateral
                ? "LATERAL " + subquery(inner, outputs, scope)
                : subquery(inner, outputs, scope.outer());
    Block outer = new Block(new From.Source(aliasOf(inner), names, distinct(names), text));
    outer.output = inner.output;
    outer.orderBy = inner.orderBy;
    if (inner.limit == null) {
      inner.orderBy = List.of();
    }
    return outer;
  }

  /** The block in parentheses. */
  String subquery(Block block, List<Block.Output> outputs, @Nullable Scope outer) {
    return Layout.inParentheses(
        List.of(Layout.clauses(new Scope(block, outputs, outer, dialect).clauses())));
  }

  /** Some rows of one source keep its name. Anything else is named for what it last did. */
  private String aliasOf(Block block) {
    if (block.groupBy == null && block.from instanceof From.Source source) {
      return source.alias();
    }
    if (block.groupBy != null) {
      String kind = block.groupBy.isEmpty() ? "totals" : "groups";
      return aliases.unique(
          block.from instanceof From.Source source
              ? source.alias().replaceFirst("_\\d+$", "") + "_" + kind
              : "joined_" + kind);
    }
    return aliases.unique(block.from == null ? "constants" : "joined");
  }

  /** Columns that are one value share a name. */
  private static Map<Column, String> nameColumns(Block block, Collection<Column> columns) {
    Names taken = new Names();
    Map<Column, String> names = new LinkedHashMap<>();
    for (Column column : columns) {
      Optional<Column> same =
          names.keySet().stream().filter(other -> block.areSame(other, column)).findFirst();
      boolean isTableColumn =
          !column.qualifier().isEmpty() && !column.name().isEmpty() && block.isStored(column);
      names.put(
          column,
          same.map(names::get)
              .orElseGet(() ->
                  taken.unique(isTableColumn ? column.name() : Names.madeUpFrom(column.name()))));
    }
    return names;
  }

  private static List<Block.Output> outputs(Map<Column, String> names) {
    Map<String, Block.Output> outputs = new LinkedHashMap<>();
    names.forEach((column, name) -> outputs.putIfAbsent(name, new Block.Output(column, name)));
    return outputs.isEmpty()
        ? List.of(new Block.Output(Literal.integer(1), "one"))
        : List.copyOf(outputs.values());
  }

  private static List<String> distinct(Map<Column, String> names) {
    return outputs(names).stream().map(output -> Objects.requireNonNull(output.name())).toList();
  }
}
