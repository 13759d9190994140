package dev.dovetail.sql.jdbc;

import static java.sql.Statement.NO_GENERATED_KEYS;
import static java.sql.Statement.RETURN_GENERATED_KEYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GeneratedKeysTest {
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:dovetail:");
    statement = connection.createStatement();
    statement.execute("CREATE TABLE t (name VARCHAR UNIQUE, id SERIAL, size INTEGER DEFAULT 7)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private static List<String> keysOf(Statement statement) throws SQLException {
    List<String> keys = new ArrayList<>();
    try (ResultSet rows = statement.getGeneratedKeys()) {
      while (rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          keys.add(rows.getMetaData().getColumnLabel(i) + "=" + rows.getString(i));
        }
      }
    }
    return keys;
  }

  @Test
  void anInsertGivesItsCountAndTheNumberedColumns() throws SQLException {
    assertThat(
            statement.executeUpdate(
                "INSERT INTO t VALUES ('a'), (NULL); -- two", RETURN_GENERATED_KEYS))
        .isEqualTo(2);
    assertThat(keysOf(statement)).containsExactly("id=1", "id=2");
    assertThat(
            statement.executeUpdate(
                "INSERT INTO t VALUES ('a') ON CONFLICT DO NOTHING", RETURN_GENERATED_KEYS))
        .isZero();
    assertThat(keysOf(statement)).isEmpty();
  }

  @Test
  void columnsAreChosenByNameOrPosition() throws SQLException {
    statement.execute("INSERT INTO t VALUES ('a')", new String[] {"SIZE", "absent", "id"});
    assertThat(keysOf(statement)).containsExactly("size=7", "id=1");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t DEFAULT VALUES", new int[] {2, 1});
    assertThat(insert.execute()).isFalse();
    assertThat(keysOf(insert)).containsExactly("id=2", "name=null");
  }

  @Test
  void aBatchGivesTheKeysOfAllItsEntries() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?)", RETURN_GENERATED_KEYS);
    for (String name : List.of("a", "b")) {
      insert.setString(1, name);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).containsExactly(1, 1);
    assertThat(keysOf(insert)).containsExactly("id=1", "id=2");
    assertThatThrownBy(insert::execute).hasMessageContaining("duplicate key");
    assertThat(keysOf(insert)).isEmpty();
  }

  @Test
  void otherStatementsRunAsUsualAndHaveNone() throws SQLException {
    statement.execute("INSERT INTO t VALUES ('a')", NO_GENERATED_KEYS);
    assertThat(keysOf(statement)).isEmpty();
    assertThat(statement.execute("INSERT INTO t VALUES ('b') RETURNING id", RETURN_GENERATED_KEYS))
        .isTrue();
    assertThat(
            statement.executeUpdate(
                "CREATE TABLE u (n INTEGER); DELETE FROM t", RETURN_GENERATED_KEYS))
        .isEqualTo(2);
    assertThat(statement.executeUpdate("INSERT INTO u VALUES (1)", RETURN_GENERATED_KEYS)).isOne();
    assertThat(keysOf(statement)).isEmpty();
  }
}
