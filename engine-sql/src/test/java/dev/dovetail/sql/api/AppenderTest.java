package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppenderTest {
  private static final List<Object> VALUES =
      Arrays.asList(
          null,
          true,
          7,
          -40_000,
          1L << 40,
          2.5,
          0.1f,
          Double.NaN,
          new BigDecimal("-1.005"),
          new BigDecimal("123456789012345678901234.5"),
          "12",
          "é'",
          "2024-02-29",
          LocalDate.of(1969, 12, 31),
          LocalDateTime.of(2024, 1, 2, 3, 4),
          LocalTime.NOON,
          new Interval(1, -2, 3));

  private final Database database = Database.open("appender");
  private final Session session = database.connect();

  @AfterEach
  void nothingLeaks() {
    database.close();
    assertThat(database.memoryUsed()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BOOLEAN",
        "SMALLINT",
        "INTEGER",
        "BIGINT",
        "DECIMAL(9,2)",
        "DECIMAL(38,2)",
        "REAL",
        "DOUBLE",
        "VARCHAR",
        "DATE",
        "TIME",
        "TIMESTAMP",
        "INTERVAL"
      })
  void anAppenderAndABatchStoreOrRefuseWhatInsertDoes(String type) throws SQLException {
    for (String table : List.of("inserted", "appended", "batched")) {
      session.execute("CREATE TABLE " + table + " (x " + type + ")");
    }
    try (Appender rows = session.appender("appended");
        Connection connection = DriverManager.getConnection("jdbc:dovetail:memory:appender")) {
      PreparedStatement batch = connection.prepareStatement("INSERT INTO batched VALUES (?)");
      for (Object value : VALUES) {
        String state =
            stateOf(() -> session.execute("INSERT INTO inserted VALUES (?)", new Object[] {value}));
        assertThat(stateOf(() -> appendUnboxed(rows, value).endRow()))
            .as("%s", value)
            .isEqualTo(state);
        // The first row of a batch is also bound, so the value under test comes second.
        for (Object entry : Arrays.asList(null, value)) {
          batch.setObject(1, entry);
          batch.addBatch();
        }
        assertThat(stateOf(batch::executeBatch)).as("%s", value).isEqualTo(state);
      }
    }
    assertThat(rows("FROM appended")).isEqualTo(rows("FROM inserted"));
    assertThat(rows("FROM batched WHERE x IS NOT NULL"))
        .isEqualTo(rows("FROM inserted WHERE x IS NOT NULL"));
  }

  @Test
  void manyRowsKeepTheirOrderAndAppearOnFlush() {
    session.execute("CREATE TABLE \"my table\" (id INTEGER, name VARCHAR)");
    try (Appender rows = session.appender("my table")) {
      for (int i = 0; i < 150_000; i++) {
        rows.append(i).append(i % 7 == 0 ? null : "name " + i).endRow();
      }
      assertThat(rows("FROM \"my table\"")).isEmpty();
      assertThat(rows.flush()).isEqualTo(150_000);
      assertThat(rows.flush()).isZero();
      rows.append(150_000).append("name 150000").endRow();
    }
    assertThat(rows("FROM \"my table\""))
        .isEqualTo(
            session
                .execute(
                    "SELECT i::INTEGER, CASE WHEN i % 7 > 0 THEN 'name ' || i END FROM range(150001) r(i) ORDER BY i")
                .toList());
  }

  @Test
  void aMistakeDropsOnlyItsRow() {
    session.execute("CREATE TABLE t (a VARCHAR, b INTEGER)");
    Appender rows = session.appender("t").append('x').append(1).endRow();
    assertThatThrownBy(() -> rows.appendRow(null, "one")).hasMessageContaining("column \"b\"");
    assertThatThrownBy(() -> rows.appendRow("y")).hasMessageContaining("needs 2 values");
    assertThatThrownBy(() -> rows.appendRow("y", 2, 3)).hasMessageContaining("needs 2 values");
    rows.appendRow("z", 4).append("unfinished");
    assertThatThrownBy(rows::close).hasMessageContaining("not ended");
    assertThatThrownBy(() -> rows.append(1)).hasMessageContaining("closed");
    assertThat(rows("FROM t")).containsExactly(List.of("x", 1), List.of("z", 4));
    assertThatThrownBy(() -> session.appender("u")).hasMessageContaining("no table");
    assertThatThrownBy(() -> session.appender("t", "c")).hasMessageContaining("\"c\"");
  }

  @Test
  void defaultsAndConstraintsApply() {
    session.execute(
        """
        CREATE TABLE t (id INTEGER GENERATED ALWAYS AS IDENTITY, n INTEGER UNIQUE CHECK (n > 0), s VARCHAR DEFAULT 'none');
        CREATE TABLE plain (n INTEGER PRIMARY KEY CHECK (n > 0))\
        """);
    for (String table : List.of("t", "plain")) {
      try (Appender rows = session.appender(table, "N")) {
        rows.appendRow(5).appendRow(6).flush();
        assertThat(stateOf(rows.appendRow(7).appendRow(5)::flush)).isEqualTo("23505");
        assertThat(stateOf(rows.appendRow(8).appendRow(0)::flush)).isEqualTo("23514");
      }
    }
    assertThat(rows("FROM t")).containsExactly(List.of(1, 5, "none"), List.of(2, 6, "none"));
    assertThat(rows("FROM plain")).hasSize(2);
    assertThat(session.execute("SHOW TABLES").toList()).hasSize(2);
    assertThatThrownBy(() -> session.appender("t").appendRow(9, 9, "").close())
        .hasMessageContaining("ALWAYS");
  }

  @Test
  void aConnectionsAppenderObeysItsTransactionAndReadOnly() throws SQLException {
    session.execute("CREATE TABLE t (n INTEGER)");
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:memory:appender");
        Session own = connection.unwrap(Session.class);
        Appender rows = own.appender("t")) {
      connection.setAutoCommit(false);
      rows.appendRow(1).flush();
      connection.rollback();
      rows.appendRow(2).flush();
      assertThat(rows("FROM t")).isEmpty();
      connection.commit();
      connection.setReadOnly(true);
      assertThat(stateOf(rows.appendRow(3)::flush)).isEqualTo("25006");
    }
    assertThat(rows("FROM t")).containsExactly(List.of(2));
  }

  @Test
  void waitingRowsCountAgainstTheLimit() {
    session.execute("CREATE TABLE t (n BIGINT); SET memory_limit = '1MB'");
    Appender rows = session.appender("t");
    assertThatThrownBy(
            () -> {
              for (long i = 0; i < 200_000; i++) {
                rows.append(i).endRow();
              }
            })
        .hasMessageContaining("the appender needs");
    session.execute("RESET memory_limit");
    assertThat(rows.flush()).isBetween(100_000L, 125_000L);
  }

  @Test
  void arrowColumnsAreMatchedByNameAndCast() throws IOException {
    session.execute("CREATE TABLE t (a BIGINT, b VARCHAR DEFAULT 'none')");
    try (BufferAllocator allocator = new RootAllocator()) {
      for (String query :
          List.of(
              "SELECT 1::BIGINT AS a, 'x' AS b", "SELECT 'y' AS B, 2 AS a", "SELECT '3' AS a")) {
        try (ArrowReader reader = session.execute(query).toArrow(allocator)) {
          assertThat(session.append("t", reader)).isOne();
        }
      }
      try (ArrowReader reader = session.execute("SELECT 4 AS a").toArrow(allocator)) {
        reader.loadNextBatch();
        assertThat(session.append("t", reader.getVectorSchemaRoot())).isOne();
      }
      try (ArrowReader reader = session.execute("SELECT 5 AS c").toArrow(allocator)) {
        assertThatThrownBy(() -> session.append("t", reader)).hasMessageContaining("\"c\"");
      }
    }
    assertThat(rows("FROM t")).hasToString("[[1, x], [2, y], [3, none], [4, none]]");
  }

  private static Appender appendUnboxed(Appender rows, Object value) {
    return switch (value) {
      case Integer number -> rows.append(number.intValue());
      case Long number -> rows.append(number.longValue());
      case Double number -> rows.append(number.doubleValue());
      case null, default -> rows.append(value);
    };
  }

  private interface Step {
    void run() throws SQLException;
  }

  private static String stateOf(Step step) {
    try {
      step.run();
      return "ok";
    } catch (SqlException e) {
      return e.code().sqlState();
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }

  private List<List<Object>> rows(String from) {
    return session.execute("SELECT * " + from).toList();
  }
}
