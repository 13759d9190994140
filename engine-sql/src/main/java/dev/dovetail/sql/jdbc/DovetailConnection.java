package dev.dovetail.sql.jdbc;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.api.Session;
import dev.dovetail.sql.parse.ast.Isolation;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.SqlSession;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A session. With auto-commit off, its changes wait for {@link #commit}. Closing it commits them
 * too, since programs written for the first release rely on that.
 */
final class DovetailConnection extends AbstractConnection {
  /** How many connections to a database of their own are open in this process. */
  private static final AtomicInteger PRIVATE_DATABASES = new AtomicInteger();

  private final String url;
  private final boolean isPrivate;
  private final SqlSession session;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile int isolation = TRANSACTION_READ_COMMITTED;

  DovetailConnection(String url, SqlSession session, boolean isPrivate) {
    this.isPrivate = isPrivate;
    PRIVATE_DATABASES.addAndGet(isPrivate ? 1 : 0);
    this.url = url;
    this.session = session;
    if (Boolean.getBoolean("dovetail.commitEachStatement")) {
      session.commitEachStatement();
    }
  }

  SqlSession session() {
    return session;
  }

  String url() {
    return url;
  }

  /** A pool on the private URL seems to lose tables, since each connection has its own. */
  SqlException withHint(SqlException error) {
    if (error.code() != ErrorCode.UNKNOWN_TABLE || !isPrivate || PRIVATE_DATABASES.get() < 2) {
      return error;
    }
    SqlException hinted =
        new SqlException(
            error.code(),
            error.getMessage()
                + " (each connection to jdbc:dovetail: has a database of its own; to share one, as in a pool, use jdbc:dovetail:memory:NAME)",
            error);
    SqlException.Position position = error.position();
    return position == null ? hinted : hinted.at(position);
  }

  void checkOpen() throws SQLException {
    if (closed.get()) {
      throw JdbcErrors.closed("connection");
    }
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == Session.class || super.isWrapperFor(type);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type == Session.class ? type.cast(Session.ofConnection(session)) : super.unwrap(type);
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new DovetailStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepare(sql, GeneratedKeys.Request.NONE);
  }

  private PreparedStatement prepare(String sql, GeneratedKeys.Request keys) throws SQLException {
    checkOpen();
    return new DovetailPreparedStatement(
        this, JdbcErrors.call(() -> Prepared.of(EscapeSyntax.translate(sql))), keys);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepare(sql, GeneratedKeys.Request.of(generatedKeys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return prepare(sql, GeneratedKeys.Request.of(keyColumns));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return prepare(sql, GeneratedKeys.Request.of(keyColumns));
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw JdbcErrors.unsupported("a scrollable or updatable result");
    }
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return DatabaseFacts.of(this);
  }

  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    checkOpen();
    JdbcErrors.call(() -> {
      session.setAutoCommit(on);
      return true;
    });
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return session.autoCommit();
  }

  @Override
  public void commit() throws SQLException {
    endTransaction(true);
  }

  @Override
  public void rollback() throws SQLException {
    endTransaction(false);
  }

  private void endTransaction(boolean commit) throws SQLException {
    checkOpen();
    JdbcErrors.call(() -> {
      session.endTransaction(commit);
      return true;
    });
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      PRIVATE_DATABASES.addAndGet(isPrivate ? -1 : 0);
      session.close();
      session.engine().close();
    }
  }

  @Override
  public void abort(Executor executor) {
    executor.execute(this::close);
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  @Override
  public boolean isValid(int timeout) throws SQLException {
    DovetailStatement.notNegative(timeout);
    return !closed.get();
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    checkOpen();
    return JdbcErrors.call(() -> EscapeSyntax.translate(sql));
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return session.isReadOnly();
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
    session.setReadOnly(readOnly);
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    checkOpen();
    return isolation;
  }

  /** A level that does not exist here is met by the next stricter one. */
  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    isolation = Math.clamp(level, TRANSACTION_READ_COMMITTED, TRANSACTION_SERIALIZABLE);
    session.setIsolation(
        isolation == TRANSACTION_READ_COMMITTED
            ? Isolation.READ_COMMITTED
            : Isolation.SERIALIZABLE);
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public @Nullable String getCatalog() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    checkOpen();
    return new HashMap<>();
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    checkOpen();
    return new Properties();
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    checkOpen();
    return 0;
  }

  // Hints, which a driver is free to ignore.

  @Override
  public void setHoldability(int holdability) throws SQLException {
    checkOpen();
  }

  @Override
  public void setCatalog(String catalog) throws SQLException {
    checkOpen();
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    checkOpen();
  }

  @Override
  public void setClientInfo(String name, String value) {}

  @Override
  public void setClientInfo(Properties properties) {}

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    checkOpen();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }
}
