package dev.dovetail.sql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Session;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What sessions see of each other's transactions. */
class TransactionTest {
  private Connection a;
  private Connection b;

  @BeforeEach
  void connect() throws SQLException {
    a = open();
    b = open();
    run(a, "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (0)");
  }

  /** The last to close would fail if a transaction still held a table's memory. */
  @AfterEach
  void close() throws SQLException {
    a.close();
    b.close();
  }

  private static Connection open() throws SQLException {
    return DriverManager.getConnection("jdbc:dovetail:memory:transactions");
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static int total(Connection connection) throws SQLException {
    try (ResultSet rows = connection.createStatement().executeQuery("SELECT sum(n) FROM t")) {
      rows.next();
      return rows.getInt(1);
    }
  }

  private static void assertFails(Connection connection, String sql, String state) {
    assertThatThrownBy(() -> run(connection, sql))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }

  @Test
  void othersSeeChangesOnlyOnceCommitted() throws SQLException {
    run(a, "BEGIN; UPDATE t SET n = 1; CREATE TABLE u (x INTEGER)");
    assertThat(List.of(total(a), total(b))).containsExactly(1, 0);
    assertThat(a.getMetaData().getTables(null, null, "u", null).next()).isTrue();
    assertFails(b, "SELECT * FROM u", "42P01");
    run(a, "COMMIT");
    assertThat(total(b)).isOne();
  }

  @Test
  void aReaderKeepsItsSnapshotUntilItWrites() throws SQLException {
    run(a, "BEGIN; SELECT * FROM t");
    run(b, "DROP TABLE t; CREATE TABLE t AS SELECT 5 AS n");
    assertThat(total(a)).isZero();
    run(a, "UPDATE t SET n = n + 1; COMMIT");
    assertThat(total(b)).isEqualTo(6);
  }

  @Test
  void aSerializableTransactionCannotWriteOnAnOutdatedSnapshot() throws SQLException {
    a.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    a.setAutoCommit(false);
    assertThat(total(a)).isZero();
    run(b, "UPDATE t SET n = 5");
    assertFails(a, "UPDATE t SET n = 1", "40001");
    run(b, "UPDATE t SET n = 6");
    a.rollback();
    run(a, "UPDATE t SET n = n + 1");
    assertThat(total(a)).isEqualTo(7);
  }

  @Test
  void withAutoCommitOffEachQuerySeesTheLatestCommit() throws SQLException {
    a.setAutoCommit(false);
    assertThat(total(a)).isZero();
    run(b, "UPDATE t SET n = 5");
    assertThat(total(a)).isEqualTo(5);
  }

  @Test
  void aSecondWriterGivesUpAfterTheTimeout() throws SQLException {
    run(a, "BEGIN; UPDATE t SET n = 1");
    assertFails(b, "SET lock_timeout = '40ms'; UPDATE t SET n = n + 2", "55P03");
    run(a, "ROLLBACK");
    run(b, "UPDATE t SET n = n + 2");
    assertThat(total(a)).isEqualTo(2);
  }

  @Test
  void aTransactionThatHasChangedNothingHoldsNobodyUp() throws SQLException {
    run(a, "BEGIN; DELETE FROM t WHERE n = 9");
    assertFails(a, "UPDATE t SET n = 1 / n", "22012");
    run(b, "SET lock_timeout = '40ms'; UPDATE t SET n = 3");
    assertThat(total(b)).isEqualTo(3);
  }

  @Test
  void writersTakeTurnsAndLoseNoUpdate() throws Exception {
    Callable<Void> writer =
        () -> {
          try (Connection own = open()) {
            run(own, "SET lock_timeout = 0");
            for (int i = 0; i < 10; i++) {
              run(own, "BEGIN; UPDATE t SET n = n + 100; UPDATE t SET n = n - 99; COMMIT");
              run(own, "BEGIN; DELETE FROM t; ROLLBACK");
              assertThat(total(own)).isBetween(1, 30);
            }
          }
          return null;
        };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Void> done : threads.invokeAll(List.of(writer, writer, writer))) {
        done.get();
      }
    }
    assertThat(total(a)).isEqualTo(30);
  }

  @Test
  void closingKeepsWhatWasWrittenWithAutoCommitOff() throws SQLException {
    a.setAutoCommit(false);
    PreparedStatement insert = a.prepareStatement("INSERT INTO t VALUES (?)");
    insert.setInt(1, 4);
    insert.addBatch();
    insert.executeBatch();
    assertThat(total(b)).isZero();
    a.close();
    assertThat(total(b)).isEqualTo(4);
  }

  @Test
  void aPropertyLetsEachStatementCommitAsInTheFirstRelease() throws SQLException {
    System.setProperty("dovetail.commitEachStatement", "true");
    try (Connection old = open()) {
      old.setAutoCommit(false);
      old.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      old.rollback();
      run(old, "UPDATE t SET n = 1");
      run(b, "UPDATE t SET n = n + 2");
      assertThat(List.of(total(old), total(b))).containsExactly(3, 3);
      assertThat(old.getAutoCommit()).isFalse();
      assertThatThrownBy(old::rollback).hasMessageContaining("committed by itself");
      old.rollback();
      run(old, "BEGIN; DELETE FROM t; ROLLBACK");
    } finally {
      System.clearProperty("dovetail.commitEachStatement");
    }
    assertThat(total(b)).isEqualTo(3);
  }

  @Test
  void closingRollsBackWhatBeginStarted() throws SQLException {
    run(a, "BEGIN; UPDATE t SET n = 1");
    a.close();
    run(b, "UPDATE t SET n = n + 2");
    assertThat(total(b)).isEqualTo(2);
  }

  @Test
  void switchingAutoCommitOnCommits() throws SQLException {
    a.setAutoCommit(false);
    run(a, "UPDATE t SET n = 1");
    a.setAutoCommit(true);
    assertThat(total(b)).isOne();
  }

  @Test
  void anOpenResultOutlivesTheRollbackOfItsRows() throws SQLException {
    run(a, "BEGIN; INSERT INTO t VALUES (1), (2); SET batch_size = 1");
    ResultSet rows = a.createStatement().executeQuery("SELECT n FROM t ORDER BY n");
    run(a, "ROLLBACK");
    for (int n = 0; n < 3; n++) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(n);
    }
  }

  @Test
  void aDatabaseClosesUnderAnOpenTransaction() {
    Database database = Database.open();
    Session session = database.connect();
    session.execute("BEGIN; CREATE TABLE t AS SELECT 1 AS n");
    database.close();
    assertThatThrownBy(() -> session.execute("COMMIT")).hasMessageContaining("closed");
    session.close();
  }

  @Test
  void returningHasColumnsBeforeItRuns() throws SQLException {
    PreparedStatement update = a.prepareStatement("UPDATE t SET n = ? RETURNING n + ? AS more");
    assertThat(update.getMetaData().getColumnLabel(1)).isEqualTo("more");
    update.setInt(1, 1);
    update.setInt(2, 2);
    ResultSet rows = update.executeQuery();
    assertThat(rows.next()).isTrue();
    assertThat(rows.getInt(1)).isEqualTo(3);
  }
}
