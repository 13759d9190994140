package dev.dovetail.sql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcTest {
  private static final String ENDLESS =
      """
      WITH d(x) AS (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)),
           k AS (SELECT a.x * 100 + b.x * 10 + c.x AS x FROM d a, d b, d c)
      SELECT count(*) FROM k a, k b, k c, k e WHERE a.x + b.x + c.x + e.x + random() < 0\
      """;

  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:dovetail:");
    statement = connection.createStatement();
    statement.execute(
        "CREATE TABLE item (id INTEGER PRIMARY KEY, name VARCHAR, price DECIMAL(9,2), sold DATE)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void parametersAndGettersCarryEveryType() throws SQLException {
    List<Object> values =
        List.of(
            true,
            7,
            1L << 40,
            new BigDecimal("-0.050"),
            1.5f,
            0.1,
            "é'; --",
            Date.valueOf("2024-02-29"),
            Timestamp.valueOf("1969-12-31 23:59:59.123456"));
    PreparedStatement select = connection.prepareStatement("SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?");
    for (int i = 0; i < values.size(); i++) {
      select.setObject(i + 1, values.get(i));
    }
    ResultSet row = select.executeQuery();
    assertThat(row.next()).isTrue();
    for (int i = 0; i < values.size(); i++) {
      assertThat(row.getObject(i + 1)).isEqualTo(values.get(i));
      assertThat(row.getMetaData().getColumnClassName(i + 1))
          .isEqualTo(values.get(i).getClass().getName());
    }
    assertThat(row.getString(4)).isEqualTo("-0.050");
    assertThat(row.getDouble(2)).isEqualTo(7.0);
    assertThat(row.getObject(8, LocalDate.class)).isEqualTo(LocalDate.of(2024, 2, 29));
    assertThatThrownBy(() -> row.getInt(3))
        .isInstanceOf(SQLDataException.class)
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> row.getInt(7)).isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> row.getInt(10)).isInstanceOf(SQLException.class);
    assertThat(row.next()).isFalse();
    assertThatThrownBy(() -> row.getInt(2)).hasMessageContaining("no more rows");
  }

  @Test
  void nullsAreReported() throws SQLException {
    statement.execute("INSERT INTO item (id) VALUES (1)");
    ResultSet row = statement.executeQuery("SELECT * FROM item");
    row.next();
    assertThat(row.getLong("PRICE")).isZero();
    assertThat(row.wasNull()).isTrue();
    assertThat(row.getObject("price", Integer.class)).isNull();
    assertThat(row.getInt("id")).isOne();
    assertThat(row.wasNull()).isFalse();
  }

  @Test
  void aBatchOfInsertsGoesInWholeOrNotAtAll() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO item VALUES (?, ?, 1.5, NULL)");
    addRows(insert, IntStream.range(0, 300));
    assertThat(insert.executeBatch()).hasSize(300).containsOnly(1);
    addRows(insert, IntStream.of(1000, 5));
    assertThatThrownBy(insert::executeBatch)
        .isInstanceOfSatisfying(
            BatchUpdateException.class, e -> assertThat(e.getSQLState()).isEqualTo("23505"));
    assertThat(column(statement.executeQuery("SELECT count(*) AS n FROM item"), "n"))
        .containsExactly("300");
  }

  @Test
  void otherBatchesSeeTheirEarlierEntries() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO item (id, name) SELECT count(*) + ?, ? FROM item");
    addRows(insert, IntStream.of(0, 0, 0));
    insert.executeBatch();
    statement.addBatch("DELETE FROM item WHERE id > 0");
    statement.addBatch("DROP TABLE missing");
    assertThatThrownBy(statement::executeBatch)
        .isInstanceOfSatisfying(
            BatchUpdateException.class, e -> assertThat(e.getUpdateCounts()).containsExactly(2));
  }

  @Test
  void errorsHaveTheirStateAndClass() throws SQLException {
    assertThatThrownBy(() -> statement.execute("SELECT nme FROM item"))
        .isInstanceOfSatisfying(
            SQLSyntaxErrorException.class, e -> assertThat(e.getSQLState()).isEqualTo("42703"))
        .hasMessageContaining("did you mean");
    assertThatThrownBy(() -> statement.execute("SELECT 1 / 0"))
        .isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> connection.prepareStatement("SELECT ?").execute())
        .hasMessageContaining("parameter 1");
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:dovetail:file.db"))
        .hasMessageContaining("live in memory");
    connection.close();
    assertThatThrownBy(() -> statement.execute("SELECT 1")).hasMessageContaining("closed");
  }

  @Test
  void aRollbackUndoesWhatWasNotCommitted() throws SQLException {
    connection.setAutoCommit(false);
    connection.rollback();
    statement.execute("INSERT INTO item (id) VALUES (1)");
    connection.commit();
    statement.execute("INSERT INTO item (id) VALUES (2)");
    connection.rollback();
    assertOnlyItemOne();
  }

  private void assertOnlyItemOne() throws SQLException {
    ResultSet state =
        statement.executeQuery(
            "SELECT string_agg(CAST(id AS VARCHAR)), (SELECT string_agg(table_name) FROM information_schema.tables) FROM item");
    assertThat(state.next()).isTrue();
    assertThat(List.of(state.getString(1), state.getString(2))).containsExactly("1", "item");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM item; SELECT 1",
        "UPDATE item SET id = 2; SET threads = 1",
        "INSERT INTO item (id) VALUES (2); SELECT 1 / 0",
        "TRUNCATE item; not a statement",
        "DROP TABLE item; SHOW ALL",
        "CREATE VIEW v AS SELECT 1; EXPLAIN SELECT 1",
        "CREATE TABLE other (x INTEGER); DESCRIBE other",
        "CALL dbgen(sf = 0); SELECT 1"
      })
  void aRollbackUndoesAWriteWhereverItStood(String script) throws SQLException {
    statement.execute("INSERT INTO item (id) VALUES (1)");
    connection.setAutoCommit(false);
    catchThrowable(() -> statement.execute(script));
    connection.rollback();
    assertOnlyItemOne();
  }

  @Test
  void aRollbackUndoesABatchThatWroteBeforeItFailed() throws SQLException {
    statement.execute("INSERT INTO item (id) VALUES (1)");
    connection.setAutoCommit(false);
    statement.addBatch("INSERT INTO item (id) VALUES (2); SELECT 1");
    assertThatThrownBy(statement::executeBatch).isInstanceOf(SQLException.class);
    connection.rollback();

    var update = connection.prepareStatement("UPDATE item SET id = 10 / ?");
    for (int divisor : new int[] {2, 0}) {
      update.setInt(1, divisor);
      update.addBatch();
    }
    assertThatThrownBy(update::executeBatch).hasMessageContaining("division by zero");
    connection.rollback();
    assertOnlyItemOne();
  }

  @Test
  void aRollbackSucceedsIfNothingWasWritten() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("SET threads = 1; DELETE FROM item WHERE id = 7; SELECT 1");
    assertThatThrownBy(() -> statement.execute("INSERT INTO item (id) VALUES (1 / 0)"))
        .hasMessageContaining("division by zero");
    assertThatCode(connection::rollback).doesNotThrowAnyException();
  }

  @Test
  void timeoutAndCancelEndAQueryAndKeepTheStatement() throws SQLException, InterruptedException {
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.execute(ENDLESS)).isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(0);
    var canceller = Executors.newSingleThreadScheduledExecutor();
    canceller.scheduleAtFixedRate(
        () -> assertThatCode(statement::cancel).doesNotThrowAnyException(),
        50,
        50,
        TimeUnit.MILLISECONDS);
    assertThatThrownBy(() -> statement.execute(ENDLESS))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    canceller.shutdownNow();
    assertThat(canceller.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    statement.setMaxRows(1);
    assertThat(
            column(statement.executeQuery("SELECT * FROM (VALUES (1), (2)) t(x) ORDER BY x"), "x"))
        .containsExactly("1");
  }

  @Test
  void metadataListsTablesColumnsAndKeys() throws SQLException {
    statement.execute("CREATE VIEW it_m AS SELECT price * 2 AS twice FROM item");
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(column(metadata.getTables(null, null, "IT_M", null), "TABLE_TYPE"))
        .containsExactly("TABLE", "VIEW");
    assertThat(column(metadata.getTables(null, null, "it\\_%", null), "TABLE_NAME"))
        .containsExactly("it_m");
    assertThat(column(metadata.getColumns(null, null, "%", null), "COLUMN_NAME"))
        .containsExactly("twice", "id", "name", "price", "sold");
    assertThat(column(metadata.getColumns(null, null, "item", "price"), "DECIMAL_DIGITS"))
        .containsExactly("2");
    assertThat(column(metadata.getPrimaryKeys(null, null, "item"), "COLUMN_NAME"))
        .containsExactly("id");
    assertThat(
            connection
                .prepareStatement("SELECT sold FROM item WHERE id = ?")
                .getMetaData()
                .getColumnType(1))
        .isEqualTo(Types.DATE);
  }

  @Test
  void everyMetadataQuestionHasAnAnswer() throws ReflectiveOperationException, SQLException {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Stream.of(method.getParameterTypes())
              .map(type -> type == int.class ? (Object) 0 : type == boolean.class ? false : null)
              .toArray();
      assertThat(method.invoke(connection.getMetaData(), arguments))
          .as(method.getName())
          .isNotNull();
    }
  }

  @Test
  void aNamedDatabaseIsSharedWhileItIsOpen() throws SQLException {
    try (Connection first = DriverManager.getConnection("jdbc:dovetail:memory:shop?threads=3");
        Connection second = DriverManager.getConnection("jdbc:dovetail:memory:shop", "user", "")) {
      first.createStatement().execute("CREATE TABLE t AS SELECT 5 AS x");
      assertThat(column(second.createStatement().executeQuery("SELECT x FROM t"), "x"))
          .containsExactly("5");
      assertThat(column(first.createStatement().executeQuery("SHOW threads"), "threads"))
          .containsExactly("3");
    }
    try (Connection later = DriverManager.getConnection("jdbc:dovetail:memory:shop")) {
      assertThat(column(later.createStatement().executeQuery("SHOW TABLES"), "name")).isEmpty();
    }
  }

  private static void addRows(PreparedStatement insert, IntStream ids) throws SQLException {
    for (int id : ids.toArray()) {
      insert.setInt(1, id);
      insert.setString(2, "item " + id);
      insert.addBatch();
    }
  }

  private static List<String> column(ResultSet rows, String label) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(label));
    }
    return values;
  }
}
