package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.ColumnDefault;
import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.file.FileImport;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.operator.write.ChangeSink;
import dev.dovetail.exec.operator.write.TableSink;
import dev.dovetail.exec.storage.RowChanges;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * INSERT, UPDATE, DELETE and COPY FROM; their scope holds the write lock. Each builds the next
 * version of a table aside, checks its constraints, and stages it.
 */
final class RowWrites {
  private final StatementScope scope;
  private final Storage storage;

  RowWrites(StatementScope scope) {
    this.scope = scope;
    this.storage = scope.engine().storage();
  }

  Outcome run(BoundStatement.Change change) {
    String tag = change.kind().name();
    if (change.isPlainInsert()) {
      return Outcome.changed(tag, insertEach(change.table(), 1, _ -> change.rows())[0]);
    }
    StoredTable table = stored(change.table());
    boolean onlyAppends =
        change.kind() == BoundStatement.Change.Kind.INSERT && change.updated().isEmpty();
    try (TableBuilder builder =
            onlyAppends
                ? storage.append(table, scope.workers())
                : storage.change(table, scope.workers());
        MemoryAccount memory = scope.engine().memory().open(tag)) {
      RowChanges changes = builder.newChanges(change.updated());
      RunningQuery query = scope.plan(change.rows(), false);
      List<Rows> returned = new ArrayList<>();
      long count =
          change.arbiters() == null && change.returned() == 0
              ? query.runInto(new ChangeSink(changes)).changes().rowCount()
              : route(change, query, builder, changes, returned, memory);
      if (changes.rowCount() > 0) {
        builder.apply(changes, scope.settings().fastPaths());
      }
      if (count > 0) {
        finish(builder);
      }
      Query returning = change.returning();
      return change.returned() == 0
          ? Outcome.changed(tag, count)
          : Outcome.ofBatches(
              tag,
              returning.names(),
              returning.columns().stream().map(Column::type).toList(),
              returned);
    }
  }

  /**
   * Takes the query's rows in order, sends each to be appended or changed, and keeps what RETURNING
   * gives.
   */
  private long route(
      BoundStatement.Change change,
      RunningQuery query,
      TableBuilder builder,
      RowChanges changes,
      List<Rows> returned,
      MemoryAccount memory) {
    ConflictFilter conflicts =
        change.arbiters() == null ? null : new ConflictFilter(change, change.arbiters(), memory);
    int address = change.written().size();
    List<Integer> ofChange =
        Stream.concat(change.updated().stream().map(change.written()::indexOf), Stream.of(address))
            .toList();
    List<SqlType> types = query.types();
    List<Integer> ofReturning =
        IntStream.range(types.size() - change.returned(), types.size()).boxed().toList();
    long count = 0;
    for (Rows all = query.next(); all != null; all = query.next()) {
      Rows rows = conflicts == null ? all : pick(all, conflicts.accepted(all));
      if (change.kind() != BoundStatement.Change.Kind.INSERT) {
        changes.add(columns(rows, ofChange));
      } else if (change.updated().isEmpty()) {
        builder.append(rows);
      } else {
        boolean[] isNew =
            Objects.requireNonNullElse(rows.column(address).nulls(), new boolean[rows.rowCount()]);
        builder.append(pick(rows, new Selection().setWhere(isNew, true, rows.rowCount())));
        changes.add(
            pick(columns(rows, ofChange), new Selection().setWhere(isNew, false, rows.rowCount())));
      }
      if (rows.rowCount() > 0 && change.returned() > 0) {
        returned.add(
            keep(columns(rows, ofReturning), types.subList(ofReturning.getFirst(), types.size())));
      }
      count += rows.rowCount();
    }
    return count;
  }

  /** The copy shares its text with the query, which no longer counts it. */
  private Rows keep(Rows rows, List<SqlType> types) {
    for (Vector column : rows.columns()) {
      if (column.hasStrings() && !column.strings().isDictionary()) {
        scope
            .returnedRows()
            .reserve(
                column.strings().lengthOf(column.values(), column.nulls(), 0, rows.rowCount()));
      }
    }
    return RowsBuilder.copyOf(rows, types, scope.returnedRows());
  }

  private static Rows columns(Rows rows, List<Integer> columns) {
    return new Rows(columns.stream().map(rows::column).toList(), rows.rowCount());
  }

  private static Rows pick(Rows rows, Selection picked) {
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < rows.columnCount(); i++) {
      columns.add(new Vector());
      rows.fetch(i, picked, columns.getLast());
    }
    return new Rows(columns, picked.count());
  }

  /** Appends the rows of {@code count} queries, and returns how many each gave. */
  long[] insertEach(Table table, int count, IntFunction<Query> queries) {
    long[] added = new long[count];
    try (TableBuilder builder = storage.append(stored(table), scope.workers())) {
      for (int i = 0; i < count; i++) {
        added[i] = append(queries.apply(i), builder);
      }
      finish(builder);
    }
    return added;
  }

  /**
   * Fast path for a batch of INSERT whose one row is all parameters: nothing is planned for each
   * row.
   */
  void insertParameters(Table table, List<TableSchema.Field> columns, List<List<Literal>> batch) {
    try (RowBuffer rows = new RowBuffer(columns, scope.engine().memory().open("the batch"))) {
      for (List<Literal> values : batch) {
        scope.cancellation().check();
        values.forEach(rows::addObject);
        rows.endRow();
      }
      append(table, columns, rows::appendTo);
    }
  }

  long append(Query query, TableBuilder builder) {
    return scope.plan(query, false).runInto(new TableSink(builder)).rowCount();
  }

  long copyFrom(BoundStatement.CopyFrom copy) {
    scope.engine().tell(listener -> listener.fileRead(copy.path()));
    List<TableSchema.Field> fields = copy.table().schema().fields();
    if (IntStream.range(0, fields.size())
        .anyMatch(i ->
            copy.columns().contains(i)
                ? fields.get(i).roundsSeconds()
                : fields.get(i).byDefault().sql() != null)) {
      return insertThroughTable(
          copy.table().schema(),
          copy.columns().stream().map(fields::get).toList(),
          "OVERRIDING SYSTEM VALUE",
          builder ->
              read(copy, builder, IntStream.range(0, copy.columns().size()).boxed().toList()));
    }
    try (TableBuilder builder = storage.append(stored(copy.table()), scope.workers())) {
      long rows = read(copy, builder, copy.columns());
      finish(builder);
      return rows;
    }
  }

  /** Adds the rows that {@code fill} gives, which have these columns, and returns their number. */
  long append(Table table, List<TableSchema.Field> given, Consumer<TableBuilder> fill) {
    List<TableSchema.Field> fields = table.schema().fields();
    boolean needNoChange =
        given.size() == fields.size()
            && IntStream.range(0, fields.size())
                .allMatch(i ->
                    given.get(i).name().equalsIgnoreCase(fields.get(i).name())
                        && given.get(i).type().equals(fields.get(i).type())
                        && !fields.get(i).roundsSeconds()
                        && fields.get(i).byDefault().identity() == ColumnDefault.Identity.NONE);
    if (!needNoChange) {
      return insertThroughTable(table.schema(), given, "", fill);
    }
    try (TableBuilder builder = storage.append(stored(table), scope.workers())) {
      fill.accept(builder);
      finish(builder);
      return stored(table).rowCount() - table.rowCount();
    }
  }

  /**
   * Loads rows into a table of their own, from which INSERT takes them, casts them and adds the
   * defaults.
   */
  private long insertThroughTable(
      TableSchema schema,
      List<TableSchema.Field> given,
      String overriding,
      Consumer<TableBuilder> fill) {
    String name = "rows to insert " + UUID.randomUUID();
    List<TableSchema.Field> nullable =
        given.stream()
            .map(field -> new TableSchema.Field(field.name(), field.type(), false))
            .toList();
    try (TableBuilder builder =
        storage.newTable(new TableSchema(name, nullable, List.of()), scope.workers())) {
      fill.accept(builder);
      stage(builder.finish());
    }
    String insert =
        "INSERT INTO %s %s %s SELECT * FROM %s"
            .formatted(
                Syntax.quote(schema.name()),
                Definitions.list(given.stream().map(TableSchema.Field::name).toList()),
                overriding,
                Syntax.quote(name));
    long rows =
        run((BoundStatement.Change) scope.bind(Prepared.of(insert), List.of())).updateCount();
    scope.stage(scope.catalog().snapshot().without(List.of(name)));
    return rows;
  }

  private long read(BoundStatement.CopyFrom copy, TableBuilder builder, List<Integer> columns) {
    return FileImport.copy(
        scope.path(copy.path()),
        new FileOptions(copy.options(), scope::warn),
        builder,
        columns,
        scope.workers());
  }

  /** Checks and stages the table that a builder has made. */
  private void finish(TableBuilder builder) {
    TableSchema schema = builder.schema();
    stage(builder.finish(scope.checker(schema, schema.constraints(Constraint.Check.class))));
    schema.constraints(Constraint.ComputedKey.class).forEach(key -> verify(key, schema));
  }

  /** Takes over a table, which replaces any of its name. */
  void stage(StoredTable table) {
    try (table) {
      scope.stage(scope.catalog().snapshot().with(List.of(table), List.of()));
      for (int ordinal = 0; ordinal < table.schema().fields().size(); ordinal++) {
        ColumnDefault byDefault = table.schema().fields().get(ordinal).byDefault();
        if (byDefault.identity() == ColumnDefault.Identity.AUTOINCREMENT
            && table.extremes(ordinal) instanceof ColumnStatistics.Range used) {
          Objects.requireNonNull(
                  scope.catalog().sequence(Objects.requireNonNull(byDefault.ownedSequence())))
              .skip(used);
        }
      }
    }
  }

  /**
   * Storage cannot evaluate expressions, so a query of the whole staged table looks for a repeat.
   */
  void verify(Constraint.ComputedKey key, TableSchema schema) {
    List<String> parts = key.expressions().stream().map(sql -> "(" + sql + ")").toList();
    String sql =
        "SELECT %s FROM %s WHERE (%s) AND %s IS NOT NULL GROUP BY %1$s HAVING count(*) > 1 LIMIT 1"
            .formatted(
                String.join(", ", parts),
                Syntax.quote(schema.name()),
                Objects.requireNonNullElse(key.where(), "TRUE"),
                String.join(" IS NOT NULL AND ", parts));
    RunningQuery query =
        scope.plan(
            ((BoundStatement.Select) scope.bind(Prepared.of(sql), List.of())).query(), false);
    RowCursor repeated = new RowCursor(query.names(), query.types(), query::next);
    if (repeated.next()) {
      throw new SqlException(
          ErrorCode.UNIQUE_VIOLATION,
          "duplicate key (%s) violates the unique index \"%s\" of table \"%s\""
              .formatted(
                  IntStream.range(0, parts.size())
                      .mapToObj(i -> key.expressions().get(i) + " = " + repeated.getString(i))
                      .collect(Collectors.joining(", ")),
                  key.name(),
                  schema.name()));
    }
  }

  /** The version that the statement was bound to, which the write lock keeps current. */
  StoredTable stored(Table table) {
    return Objects.requireNonNull(scope.catalog().snapshot().table(table.schema().name()));
  }
}
