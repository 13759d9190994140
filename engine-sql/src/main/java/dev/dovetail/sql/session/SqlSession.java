package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.optimizer.Optimizer;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.file.FileAccess;
import dev.dovetail.exec.storage.Progress;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.sql.bind.BindCatalog;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.parse.Syntax;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.Isolation;
import dev.dovetail.sql.parse.ast.QueryNode;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One user's settings, and the way in to running SQL. Statements may run at once, from any threads.
 * Each reads one snapshot; those that write take turns, and take effect whole or not at all.
 *
 * <pre>
 *   text --SqlParser--&gt; ParsedStatement --Binder--&gt; BoundStatement
 *        --Optimizer--&gt; OptimizedQuery --Execution--&gt; Rows
 * </pre>
 */
public final class SqlSession implements AutoCloseable {
  private final Engine engine;
  private volatile Settings settings = Settings.DEFAULT;
  private volatile Progress progress = (task, done, total) -> {};
  private final Transaction transaction;
  private final Set<String> schemaNames =
      new ConcurrentSkipListSet<>(String.CASE_INSENSITIVE_ORDER);
  private volatile boolean readingSqliteDump;
  private volatile boolean readOnly;
  private volatile boolean closed;

  SqlSession(Engine engine) {
    this.engine = engine;
    transaction = new Transaction(engine);
    schemaNames.addAll(List.of("main", "public", "dbo"));
  }

  public Engine engine() {
    return engine;
  }

  public Settings settings() {
    return settings;
  }

  /** Every setting's value as text, the database's among them. */
  public Map<String, String> settingsAsText() {
    Map<String, String> texts = new LinkedHashMap<>(settings.asText());
    texts.putAll(engine.safeguards().asText());
    return texts;
  }

  /** As SET does, or RESET if the value is null. */
  public synchronized void set(String name, @Nullable String value) {
    Settings changed = value == null ? settings.reset(name) : settings.with(name, value);
    for (String rewrite : changed.disabledRewrites()) {
      if (!Optimizer.optionalPasses().contains(rewrite)) {
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT,
            "there is no optional rewrite \"%s\"; they are %s"
                .formatted(rewrite, String.join(", ", Optimizer.optionalPasses())));
      }
    }
    engine.safeguards().set(name, changed);
    settings = changed;
  }

  /** Sets several, so that {@code file_access} does not lock out others that come with it. */
  public void setAll(Map<String, String> values) {
    ToIntFunction<String> turn = name -> Safeguards.NAMES.indexOf(name.toLowerCase(Locale.ROOT));
    values.entrySet().stream()
        .sorted((one, other) -> turn.applyAsInt(one.getKey()) - turn.applyAsInt(other.getKey()))
        .forEach(entry -> set(entry.getKey(), entry.getValue()));
  }

  /** A read-only session changes neither the database nor any file. No statement can undo this. */
  public void setReadOnly(boolean on) {
    readOnly = on;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  FileAccess fileAccess() {
    FileAccess access = engine.safeguards().files();
    return readOnly ? access.readOnly() : access;
  }

  /** Names who is told how long-running loads advance. It is called from any thread. */
  public void reportProgressTo(Progress listener) {
    progress = listener;
  }

  /**
   * The tables and views as this session sees them, with its uncommitted changes. The caller closes
   * it.
   */
  public Catalog snapshot() {
    return transaction.snapshot();
  }

  public boolean autoCommit() {
    return transaction.autoCommit();
  }

  /** While this is off, changes wait for COMMIT, or for the session to close. Switching commits. */
  public void setAutoCommit(boolean on) {
    if (on != autoCommit()) {
      endTransaction(true);
      transaction.setAutoCommit(on);
    }
  }

  /** Lets only BEGIN start a transaction, even with auto-commit off, as in the first release. */
  public void commitEachStatement() {
    transaction.commitEachStatement();
  }

  /** Sets the isolation of the transactions that start without BEGIN. */
  public void setIsolation(Isolation isolation) {
    transaction.setIsolation(isolation);
  }

  /** As COMMIT or ROLLBACK does. */
  public void endTransaction(boolean commit) {
    transaction.end(commit, new Cancellation());
    readingSqliteDump = false;
  }

  Transaction transaction() {
    return transaction;
  }

  boolean isSchema(String name) {
    return schemaNames.contains(name);
  }

  BindCatalog.Origin origin() {
    return readingSqliteDump ? BindCatalog.Origin.SQLITE_DUMP : BindCatalog.Origin.USER;
  }

  /** Acts on a statement that changes only the session, and returns its tag. */
  String act(StatementNode statement, StatementScope scope) {
    switch (statement) {
      case StatementNode.Begin begin -> {
        if (!transaction.begin(begin)) {
          scope.warn("a transaction is already under way");
        }
        return "BEGIN";
      }
      case StatementNode.EndTransaction(boolean commit) -> {
        if (!transaction.end(commit, scope.cancellation())) {
          scope.warn("no transaction is under way; each statement has committed by itself");
        }
        readingSqliteDump = false;
        return commit ? "COMMIT" : "ROLLBACK";
      }
      case StatementNode.Connect(String schema) -> {
        schemaNames.add(schema);
        return "CONNECT";
      }
      case StatementNode.SqliteDump _ -> {
        readingSqliteDump = true;
        return "PRAGMA";
      }
      default -> throw new IllegalArgumentException(statement.toString());
    }
  }

  Progress progress() {
    return progress;
  }

  /** Runs the statements of a script until one fails, and returns the last one's outcome. */
  public Outcome execute(String script) {
    return execute(script, new Cancellation());
  }

  public Outcome execute(String script, Cancellation cancellation) {
    return cancellable(
        cancellation,
        () -> {
          Outcome outcome = Outcome.changed("", 0);
          for (StatementText text : ScriptSplitter.split(script, cancellation)) {
            while (outcome.next() != null) {
              cancellation.check();
            }
            outcome =
                execute(Prepared.of(text, cancellation), List.of(), cancellation)
                    .afterWarnings(outcome.warnings());
          }
          return outcome;
        });
  }

  /** Parses and runs exactly one statement. */
  public Outcome execute(String sql, List<Literal> parameters, Cancellation cancellation) {
    return cancellable(
        cancellation, () -> execute(Prepared.of(sql, cancellation), parameters, cancellation));
  }

  /** A statement that fails on a {@link dev.dovetail.exec.format.Guess} runs again without. */
  public Outcome execute(Prepared statement, List<Literal> parameters, Cancellation cancellation) {
    boolean deep = isDeep(statement);
    if (settings.fastPaths() && canStartAgain(statement)) {
      // Closing a result cancels what produces it, which must not cancel the second run.
      StatementScope scope = begin(new Cancellation(cancellation), deep);
      scope.files().allowGuesses();
      try {
        return run(scope, statement, parameters);
      } catch (SqlException e) {
        if (e.code() == ErrorCode.CANCELLED || !scope.files().hasOpenGuess()) {
          throw e;
        }
      }
    }
    return run(begin(cancellation, deep), statement, parameters);
  }

  /** These have no effect until they give rows or publish a table. */
  private static boolean canStartAgain(Prepared statement) {
    StatementNode node = statement.parsed().root();
    return node instanceof StatementNode.Select
        || node instanceof StatementNode.CreateTableAs
        || node instanceof StatementNode.Insert;
  }

  private Outcome run(StatementScope scope, Prepared statement, List<Literal> parameters) {
    return scope.guard(() -> {
      BoundStatement bound = bindAndLock(scope, statement, parameters);
      if (bound instanceof BoundStatement.Select select) {
        return Outcome.streaming(plan(scope, select, false), scope.files())
            .afterWarnings(scope.warnings());
      }
      Outcome outcome = new Commands(scope).run(bound);
      scope.commit();
      if (scope.returnedRows().held() > 0) {
        scope.endWork();
        outcome.closeWith(scope);
      } else {
        scope.close();
      }
      return outcome.afterWarnings(scope.warnings());
    });
  }

  /**
   * Runs an INSERT once for each list of parameters, as one change to the table.
   *
   * @return the rows that each added; or null, with nothing done, if the statement is anything else
   *     or reads a table, and so must see what its earlier runs did
   */
  public long @Nullable [] insertBatch(
      Prepared statement, List<List<Literal>> batch, Cancellation cancellation) {
    StatementScope scope = begin(cancellation, isDeep(statement));
    try {
      return scope.<long @Nullable []>guard(() -> {
        if (!(bindAndLock(scope, statement, batch.getFirst())
                instanceof BoundStatement.Change insert)
            || !insert.isPlainInsert()
            || readsTable(insert.rows().plan())) {
          return null;
        }
        long[] added = new long[batch.size()];
        List<TableSchema.Field> columns = columnsOfParameters(statement, insert.table().schema());
        if (columns != null && scope.settings().fastPaths()) {
          new RowWrites(scope).insertParameters(insert.table(), columns, batch);
          Arrays.fill(added, 1);
        } else {
          added =
              new RowWrites(scope)
                  .insertEach(
                      insert.table(),
                      batch.size(),
                      i -> ((BoundStatement.Change) scope.bind(statement, batch.get(i))).rows());
        }
        scope.commit();
        return added;
      });
    } finally {
      scope.close();
    }
  }

  /**
   * If the statement is {@code INSERT ... VALUES (?, ...)}, the column of each parameter; else
   * null.
   */
  private static @Nullable List<TableSchema.Field> columnsOfParameters(
      Prepared statement, TableSchema table) {
    if (!(statement.parsed().root() instanceof StatementNode.Insert insert
        && insert.overriding() == StatementNode.Overriding.NOTHING
        && insert.rows() instanceof QueryNode.Rows values
        && values.rows().size() == 1)) {
      return null;
    }
    List<ExprNode> row = values.rows().getFirst();
    if (row.isEmpty()
        || row.size() != statement.parameterCount()
        || !row.stream().allMatch(ExprNode.Parameter.class::isInstance)) {
      return null;
    }
    return columnsOf(table, insert.columns().stream().map(Identifier::text).toList())
        .subList(0, row.size());
  }

  /** The named columns of a table, or all if none is named. It fails where INSERT would. */
  public List<TableSchema.Field> columnsToInsert(String table, List<String> names) {
    Prepared insert = sampleInsert(table, names);
    StatementScope scope = begin(new Cancellation(), false);
    BoundStatement bound = scope.guard(() -> scope.bind(insert, List.of()));
    scope.close();
    return columnsOf(((BoundStatement.Change) bound).table().schema(), names);
  }

  /** Adds the rows that {@code fill} gives, which have these columns, as one INSERT would. */
  public long append(String table, List<TableSchema.Field> columns, Consumer<TableBuilder> fill) {
    Prepared insert = sampleInsert(table, columns.stream().map(TableSchema.Field::name).toList());
    StatementScope scope = begin(new Cancellation(), false);
    long rows =
        scope.guard(() -> {
          BoundStatement.Change bound =
              (BoundStatement.Change) bindAndLock(scope, insert, List.of());
          long added = new RowWrites(scope).append(bound.table(), columns, fill);
          scope.commit();
          return added;
        });
    scope.close();
    return rows;
  }

  /** An INSERT that is never run. Binding it checks the names, and gives the usual errors. */
  private static Prepared sampleInsert(String table, List<String> names) {
    String columns = names.isEmpty() ? "" : Definitions.list(names);
    return Prepared.of(
        "INSERT INTO %s %s SELECT %s"
            .formatted(
                Syntax.quote(table),
                columns,
                String.join(", ", Collections.nCopies(Math.max(1, names.size()), "NULL"))));
  }

  private static List<TableSchema.Field> columnsOf(TableSchema table, List<String> names) {
    return names.isEmpty()
        ? table.fields()
        : names.stream().map(name -> table.fields().get(table.ordinalOf(name))).toList();
  }

  /**
   * Plans one query without running it, for callers that want its plan, profile and timings.
   *
   * @param timed whether the profile is to have each operator's time
   */
  public RunningQuery plan(String sql, boolean timed, Cancellation cancellation) {
    return plan(
        cancellable(cancellation, () -> Prepared.of(sql, cancellation)), timed, cancellation);
  }

  public RunningQuery plan(Prepared statement, boolean timed, Cancellation cancellation) {
    StatementScope scope = begin(cancellation, isDeep(statement));
    return scope.guard(() -> {
      if (scope.bind(statement, List.of()) instanceof BoundStatement.Select select) {
        return plan(scope, select, timed);
      }
      throw new SqlException(ErrorCode.INVALID_ARGUMENT, "expected a query, such as SELECT");
    });
  }

  /**
   * The columns that a query would return, as an outcome without rows; null for other statements.
   */
  public @Nullable Outcome describe(Prepared statement, List<Literal> parameters) {
    StatementScope scope = begin(new Cancellation(), isDeep(statement));
    BoundStatement bound = scope.guard(() -> scope.bind(statement, parameters));
    scope.close();
    Query query =
        switch (bound) {
          case BoundStatement.Select select -> select.query();
          case BoundStatement.Change change when change.returned() > 0 -> change.returning();
          default -> null;
        };
    return query != null
        ? Outcome.of(
            "SELECT", query.names(), query.columns().stream().map(Column::type).toList(), List.of())
        : null;
  }

  /**
   * Creates a table from the batches that {@code contents} hands over, and returns its row count.
   */
  public long createTable(TableSchema schema, Consumer<Consumer<Batch>> contents) {
    StatementScope scope = begin(new Cancellation(), false);
    long rows =
        scope.guard(() -> {
          scope.lockForWriting();
          long created = new TableWrites(scope).create(schema, contents);
          scope.commit();
          return created;
        });
    scope.close();
    return rows;
  }

  /** The rows that the operators of this session's running statements have passed on so far. */
  public long rowsHandled() {
    return ownStatements().stream().mapToLong(StatementScope::rowsHandled).sum();
  }

  /** Cancels this session's running statements and open results, from any thread. */
  public void cancel() {
    ownStatements().forEach(scope -> scope.cancellation().cancel("the statement was cancelled"));
  }

  @Override
  public void close() {
    closed = true;
    StatementScope.abortAll(ownStatements(), "the session was closed");
    transaction.close();
  }

  private List<StatementScope> ownStatements() {
    return engine.openStatements().stream().filter(scope -> scope.session() == this).toList();
  }

  /** Lets {@link #cancel} reach work that no statement's scope covers yet, such as parsing. */
  private <T> T cancellable(Cancellation cancellation, Supplier<T> work) {
    StatementScope scope = begin(cancellation, false);
    try {
      return work.get();
    } finally {
      scope.close();
    }
  }

  private boolean isDeep(Prepared statement) {
    try (Catalog catalog = snapshot()) {
      return DeepStack.isNeeded(statement.parsed().nesting(), catalog);
    }
  }

  private StatementScope begin(Cancellation cancellation, boolean deep) {
    if (closed) {
      throw new SqlException(ErrorCode.CLOSED, "the session is closed");
    }
    StatementScope scope = new StatementScope(engine, this, settings, cancellation, deep);
    engine.register(scope);
    engine.budget().apply(engine.storage().allocatedBytes());
    return scope;
  }

  private static BoundStatement bindAndLock(
      StatementScope scope, Prepared statement, List<Literal> parameters) {
    BoundStatement bound = scope.bind(statement, parameters);
    boolean outdated = Commands.writes(bound) && !scope.lockForWriting();
    return outdated ? scope.bind(statement, parameters) : bound;
  }

  private static RunningQuery plan(
      StatementScope scope, BoundStatement.Select select, boolean timed) {
    scope.catalog().releaseUnusedTables();
    return scope.plan(select.query(), timed);
  }

  private static boolean readsTable(Plan plan) {
    return plan instanceof Scan || plan.inputs().stream().anyMatch(SqlSession::readsTable);
  }
}
