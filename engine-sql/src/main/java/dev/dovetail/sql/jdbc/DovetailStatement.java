package dev.dovetail.sql.jdbc;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.SqlSession;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL text. Of a script it returns the last statement's result. The timeout limits each wait
 * on the engine: the execution, and then each fetch of a result that streams.
 */
class DovetailStatement implements Statement, SelfWrapper {
  private static final ScheduledThreadPoolExecutor TIMER = newTimer();

  final DovetailConnection connection;
  private final List<String> batch = new ArrayList<>();
  private volatile Cancellation cancellation = new Cancellation();
  private volatile @Nullable DovetailResultSet result;

  /** Earlier results that {@link #KEEP_CURRENT_RESULT} has left open. */
  private final List<DovetailResultSet> kept = new CopyOnWriteArrayList<>();

  private volatile boolean closed;
  private boolean escapes = true;
  private @Nullable SQLWarning warnings;
  private GeneratedKeys keys = new GeneratedKeys();
  private long updateCount = -1;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private boolean closeOnCompletion;

  DovetailStatement(DovetailConnection connection) {
    this.connection = connection;
  }

  private static ScheduledThreadPoolExecutor newTimer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("dovetail-timeout").daemon().factory());
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  /** Ends the previous result and starts new work, which can be cancelled and can time out. */
  final <T extends @Nullable Object> T start(Function<Cancellation, T> work) throws SQLException {
    checkOpen();
    closeResults();
    clearWarnings();
    keys = new GeneratedKeys();
    Cancellation fresh = new Cancellation();
    cancellation = fresh;
    try {
      return this.<T>withTimeout(() -> work.apply(fresh));
    } catch (SqlException e) {
      throw JdbcErrors.convert(connection.withHint(e));
    }
  }

  final void checkOpen() throws SQLException {
    if (isClosed()) {
      throw JdbcErrors.closed("statement");
    }
  }

  private void closeResults() {
    endResult();
    kept.forEach(this::discard);
  }

  /** Closes a result in a way that does not set off {@link #closeOnCompletion}. */
  private void discard(DovetailResultSet unwanted) {
    kept.remove(unwanted);
    unwanted.close();
  }

  private void endResult() {
    DovetailResultSet previous = result;
    result = null;
    updateCount = -1;
    if (previous != null) {
      previous.close();
    }
  }

  /** Runs a statement and keeps its outcome; returns whether that is a result set. */
  final boolean run(Function<Cancellation, Outcome> work) throws SQLException {
    Outcome outcome = start(work);
    updateCount = outcome.updateCount();
    outcome.warnings().forEach(this::addWarning);
    if (outcome.hasRows()) {
      result = new DovetailResultSet(this, outcome, maxRows);
    }
    return outcome.hasRows();
  }

  final <T extends @Nullable Object> T withTimeout(Supplier<T> work) {
    if (timeoutSeconds == 0) {
      return work.get();
    }
    Cancellation current = cancellation;
    Future<?> alarm =
        TIMER.schedule(
            () -> current.cancel(JdbcErrors.TIMED_OUT), timeoutSeconds, TimeUnit.SECONDS);
    try {
      return work.get();
    } finally {
      alarm.cancel(false);
    }
  }

  final ResultSet requireRows() throws SQLException {
    ResultSet rows = result;
    if (rows == null) {
      throw new SQLException(
          "the statement ran, but returns no rows; use execute or executeUpdate", "07005");
    }
    return rows;
  }

  final long requireCount() throws SQLException {
    if (result != null) {
      closeResults();
      throw new SQLException("the statement returns rows; use execute or executeQuery", "07003");
    }
    return updateCount;
  }

  /** Runs the entries of a batch in turn, and stops at the first that fails. */
  final long[] runEach(List<Function<Cancellation, Outcome>> entries) throws SQLException {
    long[] counts = new long[entries.size()];
    GeneratedKeys ofAll = new GeneratedKeys();
    for (int i = 0; i < counts.length; i++) {
      try {
        if (i > 0) {
          // Each entry has its own flag, and the last one's may have been raised as it ended.
          JdbcErrors.call(() -> {
            cancellation.check();
            return true;
          });
        }
        Function<Cancellation, Outcome> entry = entries.get(i);
        run(current -> {
          keys = ofAll;
          return entry.apply(current);
        });
        counts[i] = requireCount();
      } catch (SQLException e) {
        throw batchFailure(e, Arrays.copyOf(counts, i));
      }
    }
    return counts;
  }

  static BatchUpdateException batchFailure(SQLException cause, long[] counts) {
    return new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
  }

  static int saturate(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  final void resultWasClosed(DovetailResultSet ended) {
    boolean wasOpen = kept.remove(ended) || ended == result;
    if (closeOnCompletion && wasOpen && kept.isEmpty()) {
      close();
    }
  }

  Function<Cancellation, Outcome> script(String sql) throws SQLException {
    return current ->
        connection.session().execute(escapes ? EscapeSyntax.translate(sql) : sql, current);
  }

  /** Only a script of one statement has generated keys. */
  private Function<Cancellation, Outcome> script(String sql, GeneratedKeys.Request request)
      throws SQLException {
    Function<Cancellation, Outcome> whole = script(sql);
    return current -> {
      List<StatementText> statements =
          ScriptSplitter.split(escapes ? EscapeSyntax.translate(sql) : sql, current);
      return statements.size() == 1
          ? executeOne(Prepared.of(statements.getFirst(), current), List.of(), request, current)
          : whole.apply(current);
    };
  }

  final Outcome executeOne(
      Prepared statement,
      List<Literal> values,
      GeneratedKeys.Request request,
      Cancellation current) {
    SqlSession session = connection.session();
    Prepared withKeys = request.addTo(statement, session);
    return withKeys == null
        ? session.execute(statement, values, current)
        : keys.takeFrom(session.execute(withKeys, values, current));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(script(sql));
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    execute(sql);
    return requireRows();
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    execute(sql);
    return requireCount();
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return saturate(executeLargeUpdate(sql));
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    checkOpen();
    List<Function<Cancellation, Outcome>> entries = new ArrayList<>();
    for (String sql : batch) {
      entries.add(script(sql));
    }
    batch.clear();
    return runEach(entries);
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(DovetailStatement::saturate).toArray();
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return result;
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return updateCount;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    checkOpen();
    return saturate(updateCount);
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return getMoreResults(CLOSE_CURRENT_RESULT);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    checkOpen();
    switch (current) {
      case CLOSE_CURRENT_RESULT -> endResult();
      case CLOSE_ALL_RESULTS -> closeResults();
      case KEEP_CURRENT_RESULT -> {
        DovetailResultSet previous = result;
        if (previous != null && !previous.isClosed()) {
          kept.add(previous);
        }
        result = null;
        updateCount = -1;
      }
      default ->
          throw JdbcErrors.invalid(current + " does not say what to do with the current result");
    }
    return false;
  }

  @Override
  public void cancel() throws SQLException {
    checkOpen();
    cancellation.cancel("the statement was cancelled");
  }

  @Override
  public void close() {
    closed = true;
    cancellation.cancel("the statement was closed");
    closeResults();
  }

  @Override
  public boolean isClosed() {
    return closed || connection.isClosed();
  }

  @Override
  public Connection getConnection() throws SQLException {
    checkOpen();
    return connection;
  }

  @Override
  public void setEscapeProcessing(boolean on) throws SQLException {
    checkOpen();
    escapes = on;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    timeoutSeconds = (int) notNegative(seconds);
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return timeoutSeconds;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    checkOpen();
    maxRows = notNegative(rows);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    checkOpen();
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public int getMaxRows() throws SQLException {
    checkOpen();
    return saturate(maxRows);
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    fetchSize = (int) notNegative(rows);
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  static long notNegative(long value) throws SQLException {
    if (value < 0) {
      throw JdbcErrors.invalid("expected zero or more, not " + value);
    }
    return value;
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return new DovetailResultSet(null, keys.rows(), 0);
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return run(script(sql, GeneratedKeys.Request.of(generatedKeys)));
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    execute(sql, generatedKeys);
    return requireCount();
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return saturate(executeLargeUpdate(sql, generatedKeys));
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return run(script(sql, GeneratedKeys.Request.of(keyColumns)));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    execute(sql, keyColumns);
    return requireCount();
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return saturate(executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return run(script(sql, GeneratedKeys.Request.of(keyColumns)));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    execute(sql, keyColumns);
    return requireCount();
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return saturate(executeLargeUpdate(sql, keyColumns));
  }

  // Fixed answers, and hints that a driver is free to ignore.

  @Override
  public int getResultSetType() throws SQLException {
    checkOpen();
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    checkOpen();
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    checkOpen();
    return 0;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings = null;
  }

  private void addWarning(String message) {
    if (warnings == null) {
      warnings = new SQLWarning(message);
    } else {
      warnings.setNextWarning(new SQLWarning(message));
    }
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction < ResultSet.FETCH_FORWARD || direction > ResultSet.FETCH_UNKNOWN) {
      throw JdbcErrors.invalid(direction + " is no fetch direction");
    }
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    checkOpen();
    notNegative(bytes);
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    checkOpen();
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }
}
