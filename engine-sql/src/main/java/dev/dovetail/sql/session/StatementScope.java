package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.joinorder.Guidance;
import dev.dovetail.core.joinorder.Hint;
import dev.dovetail.core.optimizer.OptimizedQuery;
import dev.dovetail.core.optimizer.Optimizer;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.settings.JoinOrder;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.ExecutorConstants;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.schedule.Execution;
import dev.dovetail.exec.schedule.SampleFilters;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.bind.BindCatalog;
import dev.dovetail.sql.bind.Binder;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.explain.Timings;
import dev.dovetail.sql.parse.HintParser;
import dev.dovetail.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one statement holds, from its start until its result is closed: tables, a running
 * query, the write lock. All its work goes through {@link #guard}, so any failure frees all of it,
 * and a thread that closes it never frees memory which another is still reading.
 */
final class StatementScope {
  private final Engine engine;
  private final SqlSession session;
  private Settings settings;
  private final Cancellation cancellation;
  private final boolean deep;
  private final StatementFiles files;
  private final List<String> warnings = new ArrayList<>();

  /** For the expressions that planning evaluates: constants, and conditions on samples. */
  private final EvalContext planning;

  /** For the rows of RETURNING, which wait for their reader after the work has ended. */
  private final MemoryAccount returnedRows;

  private @Nullable StatementCatalog catalog;
  private volatile @Nullable Execution execution;
  private IdAllocator ids = new IdAllocator();
  private List<Hint> hints = List.of();
  private boolean writing;
  private boolean changed;
  private boolean closed;
  private long parseNanos;
  private long bindNanos;

  StatementScope(
      Engine engine,
      SqlSession session,
      Settings settings,
      Cancellation cancellation,
      boolean deep) {
    this.deep = deep;
    this.engine = engine;
    this.session = session;
    this.settings = settings;
    this.cancellation = cancellation;
    this.planning = new EvalContext(cancellation, engine.memory().open("the statement"));
    this.returnedRows = engine.memory().open("RETURNING");
    this.files =
        new StatementFiles(
            engine.storage(),
            new Workers(settings.threads(), cancellation),
            this::path,
            this::warn);
  }

  void warn(String message) {
    if (!warnings.contains(message)) {
      warnings.add(message);
    }
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  Engine engine() {
    return engine;
  }

  SqlSession session() {
    return session;
  }

  Settings settings() {
    return settings;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  StatementFiles files() {
    return files;
  }

  MemoryAccount returnedRows() {
    return returnedRows;
  }

  Workers workers() {
    return new Workers(settings.threads(), cancellation);
  }

  /** A path that the statement names, with the access that its session has. */
  UserPath path(String text) {
    return new UserPath(text, session.fileAccess());
  }

  StatementCatalog catalog() {
    if (catalog == null) {
      catalog = new StatementCatalog(this, files);
    }
    return catalog;
  }

  <T extends @Nullable Object> T guard(Supplier<T> work) {
    return deep ? DeepStack.<T>call(() -> this.<T>guardHere(work)) : this.<T>guardHere(work);
  }

  private synchronized <T extends @Nullable Object> T guardHere(Supplier<T> work) {
    try {
      cancellation.check();
      if (closed) {
        throw new SqlException(ErrorCode.CLOSED, "the result is closed");
      }
      return work.get();
    } catch (RuntimeException | Error e) {
      close();
      throw engine.budget().withHint(Failures.translate(e));
    }
  }

  BoundStatement bind(Prepared statement, List<Literal> parameters) {
    if (parameters.size() != statement.parameterCount()) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "the statement has %d parameters, but %d values were given"
              .formatted(statement.parameterCount(), parameters.size()));
    }
    long start = System.nanoTime();
    hints = HintParser.parse(statement.parsed().source(), this::warn);
    ids = new IdAllocator();
    BoundStatement bound = binder(ids, parameters).bind(statement.parsed());
    planning.scratch().close();
    parseNanos = statement.parseNanos();
    bindNanos = System.nanoTime() - start;
    return bound;
  }

  private Binder binder(IdAllocator allocator, List<Literal> parameters) {
    return new Binder(
        catalog(),
        engine.functions().forStatement(),
        new ExecutorConstants(planning),
        allocator,
        parameters,
        settings,
        cancellation);
  }

  /**
   * The columns of a view, or null if it no longer works. It leaves the statement's own binding
   * alone.
   */
  @Nullable TableSchema describe(BindCatalog.View view) {
    try {
      Prepared describe = Prepared.of("DESCRIBE " + Syntax.quote(view.name()));
      return ((BoundStatement.Describe)
              binder(new IdAllocator(), List.of()).bind(describe.parsed()))
          .schema();
    } catch (SqlException _) {
      cancellation.check();
      return null;
    }
  }

  /** Something that fails on a row which breaks one of the checks. */
  Consumer<Batch> checker(TableSchema schema, List<Constraint.Check> checks) {
    return checks.isEmpty()
        ? _ -> {}
        : new RowChecker(
            schema, binder(new IdAllocator(), List.of()).bind(schema, checks), settings, planning);
  }

  /** Rows get their numbers in order only if one thread asks for them. */
  void useSequence() {
    checkWritable();
    // A statement that started again would skip the numbers of its first run.
    files.requireCertainTypes();
    settings = settings.with("threads", "1");
  }

  private void checkWritable() {
    if (session.isReadOnly() || session.transaction().isReadOnly()) {
      throw new SqlException(
          ErrorCode.READ_ONLY,
          "the "
              + (session.isReadOnly() ? "session" : "transaction")
              + " is read-only, so it cannot change the database");
    }
  }

  /**
   * Waits until this is the only statement that writes. Every change to the database begins here.
   *
   * @return false if another wrote since this one took its snapshot, so that it must be bound again
   */
  boolean lockForWriting() {
    checkWritable();
    session.transaction().beginWrite(cancellation, settings.lockTimeout());
    writing = true;
    try (Catalog current = session.snapshot()) {
      if (catalog == null || catalog.snapshot() == current) {
        return true;
      }
    }
    catalog.close();
    catalog = null;
    return false;
  }

  /**
   * Takes over a changed catalog, which only this statement sees so far. It must hold the write
   * lock.
   */
  void stage(Catalog next) {
    catalog().replaceSnapshot(next);
    changed = true;
  }

  /**
   * Hands what the statement has staged to its transaction. Without this, it has changed nothing.
   */
  void commit() {
    files.requireCertainTypes();
    if (changed) {
      cancellation.check();
      session.transaction().accept(catalog().snapshot().retain());
    }
  }

  /** Optimizes and lowers a bound query. It ends the scope's previous one, and runs nothing yet. */
  RunningQuery plan(Query bound, boolean timed) {
    closeExecution();
    Query query = files.withReadableColumns(bound);
    long start = System.nanoTime();
    Optimizer optimizer = optimizer(settings, new Guidance(hints, this::countRows, this::warn));
    OptimizedQuery optimized = optimize(query, optimizer);
    long optimizedAt = System.nanoTime();
    Execution prepared =
        Execution.prepare(
            optimized.query(),
            optimized.estimator(),
            settings,
            engine.memory(),
            cancellation,
            timed);
    if (deep) {
      prepared.needDeepStacks();
    }
    execution = prepared;
    // A chosen search or a hint is there to be studied, so its plan must run as it is.
    if (settings.joinOrder() == JoinOrder.AUTO
        && !settings.leftDeepOnly()
        && !settings.trueCardinalities()
        && hints.isEmpty()) {
      prepared.replanWith(optimizer);
    }
    Timings timings =
        new Timings(parseNanos, bindNanos, optimizedAt - start, System.nanoTime() - optimizedAt, 0);
    return new RunningQuery(this, optimized, prepared, timings);
  }

  private Optimizer optimizer(Settings chosen, Guidance guidance) {
    return new Optimizer(
        chosen,
        new ExecutorConstants(planning),
        new SampleFilters(planning),
        guidance,
        ids,
        cancellation);
  }

  private OptimizedQuery optimize(Query query, Optimizer optimizer) {
    OptimizedQuery optimized = optimizer.optimize(query);
    planning.scratch().close();
    files.prepareFor(optimized.query().plan());
    return optimized;
  }

  /** Runs a part of the statement for {@code true_cardinalities}. NaN if that part fails. */
  private double countRows(Plan plan) {
    Column count = ids.newColumn("count", SqlType.BIGINT);
    Plan counting =
        new Aggregate(
            plan,
            List.of(),
            List.of(new AggregateCall(count, AggregateFunction.COUNT_ROWS, List.of())));
    Settings usual =
        settings
            .reset("true_cardinalities")
            .reset("join_order")
            .reset("left_deep_only")
            .reset("join_filters");
    OptimizedQuery optimized =
        optimize(
            new Query(counting, List.of(count), List.of("count")), optimizer(usual, Guidance.NONE));
    try (Execution run =
        Execution.prepare(
            optimized.query(),
            optimized.estimator(),
            usual,
            engine.memory(),
            cancellation,
            false)) {
      return (double) Objects.requireNonNull(run.next()).column(0).values()[0];
    } catch (SqlException e) {
      // The whole query may never meet the row that fails.
      cancellation.check();
      return Double.NaN;
    }
  }

  /** Runs a query of one column to its end, while the statement is being bound. */
  List<Literal> valuesOf(Query query) {
    // A guess is checked by one query, and this one is not the statement's last.
    files.requireCertainTypes();
    OptimizedQuery optimized =
        optimize(files.withReadableColumns(query), optimizer(settings, Guidance.NONE));
    SqlType type = query.columns().getFirst().type();
    List<Literal> values = new ArrayList<>();
    try (Execution run =
        Execution.prepare(
            optimized.query(),
            optimized.estimator(),
            settings,
            engine.memory(),
            cancellation,
            false)) {
      for (Rows rows = run.next(); rows != null; rows = run.next()) {
        for (int row = 0; row < rows.rowCount(); row++) {
          values.add(new Literal(type, Boxing.get(rows.column(0), row, type)));
        }
      }
    }
    return values;
  }

  /** Any thread may ask. */
  long rowsHandled() {
    Execution running = execution;
    return running == null ? 0 : rowsOut(running.profile().root());
  }

  private static long rowsOut(OperatorProfile operator) {
    return operator.counters().rowsOut.sum()
        + operator.children().stream().mapToLong(StatementScope::rowsOut).sum();
  }

  private void closeExecution() {
    Execution ended = execution;
    execution = null;
    if (ended != null) {
      ended.close();
    }
  }

  /** Ends the statements from any thread, and returns when they have stopped. */
  static void abortAll(List<StatementScope> scopes, String reason) {
    scopes.forEach(scope -> scope.cancellation.cancel(reason));
    scopes.forEach(StatementScope::close);
  }

  synchronized void close() {
    try {
      endWork();
    } finally {
      returnedRows.close();
      engine.unregister(this);
    }
  }

  /** Frees everything but the {@link #returnedRows}. */
  synchronized void endWork() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      closeExecution();
      planning.scratch().close();
      files.close();
      if (catalog != null) {
        catalog.close();
      }
    } finally {
      if (writing) {
        session.transaction().endWrite();
      }
    }
  }
}
