package dev.dovetail.sql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.sql.api.Appender;
import dev.dovetail.sql.api.Session;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver against what the Javadoc of java.sql asks for. */
class JdbcContractTest {
  private final TimeZone usualZone = TimeZone.getDefault();
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:dovetail:");
    statement = connection.createStatement();
  }

  @AfterEach
  void disconnect() throws SQLException {
    TimeZone.setDefault(usualZone);
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {Types.DECIMAL, Types.NUMERIC})
  void setObjectConvertsToDecimal(int type) throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ? < ?, ?, ?, ?, ?");
    select.setObject(1, "9", type);
    select.setObject(2, "10", type);
    select.setObject(3, 0.1f, type);
    select.setObject(4, "2.345", JDBCType.valueOf(type), 2);
    select.setObject(5, null, type);
    select.setObject(6, true, type);
    ResultSet row = first(select.executeQuery());
    assertThat(row.getBoolean(1)).isTrue();
    assertThat(row.getObject(2)).isEqualTo(new BigDecimal("0.1"));
    assertThat(row.getObject(3)).isEqualTo(new BigDecimal("2.35"));
    assertThat(row.getObject(4)).isNull();
    assertThat(row.getObject(5)).isEqualTo(BigDecimal.ONE);
    assertThatThrownBy(() -> select.setObject(1, "nine", type))
        .isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> select.setObject(1, 1, type, 39)).isInstanceOf(SQLDataException.class);
  }

  @Test
  void numbersAreReadExactlyOrNotAtAll() throws SQLException {
    ResultSet row =
        first(
            statement.executeQuery(
                "SELECT power(2, 62), 1e300, 'Infinity'::DOUBLE, power(2, 63), power(2, 40)::REAL"));
    assertThat(row.getLong(1)).isEqualTo(1L << 62);
    assertThat(row.getLong(5)).isEqualTo(1L << 40);
    assertThat(row.getObject(4, BigInteger.class)).isEqualTo(BigInteger.TWO.pow(63));
    assertThat(row.getFloat(3)).isInfinite();
    assertThatThrownBy(() -> row.getFloat(2)).hasMessageContaining("does not fit in a Java float");
    assertThatThrownBy(() -> row.getLong(3)).isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> row.getLong(4)).hasMessageContaining("does not fit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Europe/Amsterdam", "America/New_York", "Asia/Kolkata"})
  void calendarsKeepOldDates(String zone) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    Calendar calendar = Calendar.getInstance();
    for (String day :
        List.of("0001-01-01", "1500-03-01", "1850-06-15", "1899-12-31", "2024-02-29")) {
      Date date = Date.valueOf(day);
      Timestamp time = Timestamp.valueOf(day + " 00:01:02.345678");
      PreparedStatement select = connection.prepareStatement("SELECT ?, ?");
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Auckland"));
      select.setDate(1, new Date(date.getTime()), calendar);
      select.setTimestamp(2, (Timestamp) time.clone(), calendar);
      ResultSet row = first(select.executeQuery());
      assertThat(row.getString(1)).isEqualTo(day);
      assertThat(row.getString(2)).isEqualTo(day + " 00:01:02.345678");
      assertThat(row.getDate(1, calendar).getTime()).isEqualTo(date.getTime());
      assertThat(row.getTimestamp(2, calendar).getTime()).isEqualTo(time.getTime());
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
    }
  }

  @Test
  void instantsComeBackAsTheyWentIn() throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    Instant instant = Instant.parse("2024-07-01T12:00:00.123Z");
    for (Object value :
        List.of(
            instant,
            instant.atOffset(ZoneOffset.ofHours(9)),
            instant.atZone(ZoneId.of("Asia/Kolkata")),
            java.util.Date.from(instant),
            Timestamp.from(instant))) {
      ResultSet row = select(value);
      assertThat(row.getTimestamp(1).toInstant()).isEqualTo(instant);
      assertThat(row.getObject(1, Instant.class)).isEqualTo(instant);
      assertThat(row.getObject(1, OffsetDateTime.class).toInstant()).isEqualTo(instant);
      assertThat(row.getObject(1, ZonedDateTime.class).toInstant()).isEqualTo(instant);
      assertThat(row.getObject(1, java.util.Date.class)).isEqualTo(java.util.Date.from(instant));
    }
    assertThat(select(null).getObject(1, Instant.class)).isNull();
    assertThatThrownBy(() -> select(Instant.MAX)).isInstanceOf(SQLDataException.class);
  }

  @Test
  void aConnectionReadsBackWhatItsSessionStored() throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    statement.execute("CREATE TABLE t (seen TIMESTAMP, share DECIMAL(20, 10))");
    Session session = connection.unwrap(Session.class);
    session.execute("INSERT INTO t VALUES (?, ?)", Instant.EPOCH, 0.1f);
    try (Appender appender = session.appender("t")) {
      appender.append(Instant.EPOCH).append(0.1f).endRow();
    }
    ResultSet rows = statement.executeQuery("SELECT DISTINCT * FROM t");
    assertThat(first(rows).getObject(1, Instant.class)).isEqualTo(Instant.EPOCH);
    assertThat(rows.next()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1970-01-01T00:00:00Z", "1970-01-01 02:00:00+02", "1969-12-31 19:00:00"})
  void textKeepsTheZoneThatItNames(String text) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    assertThat(select(text).getObject(1, Instant.class)).isEqualTo(Instant.EPOCH);
  }

  @ParameterizedTest
  @ValueSource(strings = {"d", "t", "ts", "fn", "oj", "call"})
  void aColumnInTheTypesOptionIsNoEscape(String name, @TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("a.csv"), name + "\n7\n");
    String sql = "FROM read_csv('%s', types = {%s: 'VARCHAR'})".formatted(file, name);
    assertThat(first(statement.executeQuery(sql)).getObject(name)).isEqualTo("7");
  }

  @Test
  void uuidsAndBigIntegersComeBack() throws SQLException {
    UUID id = new UUID(1, -2);
    BigInteger large = BigInteger.TEN.pow(30).negate();
    assertThat(select(id).getObject(1, UUID.class)).isEqualTo(id);
    assertThat(select(large).getObject(1, BigInteger.class)).isEqualTo(large);
    assertThatThrownBy(() -> select("x").getObject(1, UUID.class))
        .hasMessageContaining("not a UUID");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          {d '2024-02-29'} + 1; 2024-03-01
          {T'10:11:12'}; 10:11:12
          {ts '2024-02-29 10:11:12.5'}; 2024-02-29 10:11:12.5
          'a_' LIKE 'a!_'{escape '!'}; true
          count(b.y) FROM{oj (VALUES (1), (2)) a(x) LEFT OUTER JOIN (VALUES (2)) b(y) ON x = y}; 1
          x FROM (VALUES (1), (2), (3)) a(x) ORDER BY x {limit 1 offset 2}; 3
          '{d x}' /* {fn */ AS "}"; {d x}
          {fn ucase({fn concat('a,)', {fn char(98)})})}; A,)B
          {fn concat('a', NULL)} IS NULL; true
          {fn length('ab  ')} + {fn locate('b', 'abc')}; 4
          {fn log(exp(2))}; 2
          {fn dayofweek({d '2024-03-03'})}; 1
          {fn timestampadd(SQL_TSI_QUARTER, 1 + 1, {d '2024-01-31'})}; 2024-07-31 00:00:00
          {fn timestampdiff(SQL_TSI_DAY, {d '2024-02-01'}, {d '2024-03-01'})}; 29
          {fn convert('12', SQL_BIGINT)} + {fn truncate(1.99, 1)}; 13.9
          {fn convert(12, LONGVARCHAR)} || {fn space(1)} || {fn lcase('X')}; 12 x
          {fn curdate()} = {fn current_date} AND {fn current_timestamp()} = {fn now()}; true
          {fn curtime()} = {fn current_time()} AND {fn rand()} < 1; true
          {fn ifnull(NULL, {fn abs(-3)})}; 3
          """)
  void escapesAreTranslated(String sql, String value) throws SQLException {
    assertThat(first(statement.executeQuery("SELECT " + sql)).getString(1)).isEqualTo(value);
    assertThat(first(connection.prepareStatement("SELECT " + sql).executeQuery()).getString(1))
        .isEqualTo(value);
  }

  @Test
  void escapesKeepParametersInOrderAndCanBeTurnedOff() throws SQLException {
    PreparedStatement locate = connection.prepareStatement("SELECT {fn locate(?, ?)}");
    locate.setString(1, "c");
    locate.setString(2, "abc");
    assertThat(first(locate.executeQuery()).getInt(1)).isEqualTo(3);
    assertThat(connection.nativeSQL("{d '2024-01-01'}")).contains("DATE '2024-01-01'");
    for (String wrong : List.of("{x 1}", "{}", "{fn}", "{fn ucase('a')", "1}", "{fn ucase(}")) {
      assertThatThrownBy(() -> statement.execute("SELECT " + wrong))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("at line 1");
    }
    statement.setEscapeProcessing(false);
    assertThatThrownBy(() -> statement.execute("SELECT {d '2024-01-01'}"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("at line 1");
  }

  @ParameterizedTest
  @CsvSource({
    "getProcedureColumns, 20, 5, COLUMN_TYPE, SPECIFIC_NAME",
    "getFunctionColumns, 17, 14, CHAR_OCTET_LENGTH, SPECIFIC_NAME",
    "getColumnPrivileges, 8, 4, COLUMN_NAME, IS_GRANTABLE",
    "getTablePrivileges, 7, 4, GRANTOR, IS_GRANTABLE",
    "getBestRowIdentifier, 8, 1, SCOPE, PSEUDO_COLUMN",
    "getVersionColumns, 8, 5, COLUMN_SIZE, PSEUDO_COLUMN",
    "getSuperTypes, 6, 1, TYPE_CAT, SUPERTYPE_NAME",
    "getSuperTables, 4, 3, TABLE_NAME, SUPERTABLE_NAME",
    "getAttributes, 21, 16, ORDINAL_POSITION, SOURCE_DATA_TYPE",
    "getClientInfoProperties, 4, 2, MAX_LEN, DESCRIPTION",
    "getPseudoColumns, 12, 9, COLUMN_USAGE, IS_NULLABLE"
  })
  void listingsHaveThePrescribedColumns(
      String name, int count, int position, String label, String last) throws Exception {
    Method method =
        Stream.of(DatabaseMetaData.class.getMethods())
            .filter(each -> each.getName().equals(name))
            .findFirst()
            .orElseThrow();
    ResultSetMetaData columns =
        ((ResultSet) method.invoke(connection.getMetaData(), zeros(method))).getMetaData();
    assertThat(columns.getColumnCount()).isEqualTo(count);
    assertThat(columns.getColumnLabel(position)).isEqualTo(label);
    assertThat(columns.getColumnLabel(count)).isEqualTo(last);
  }

  @Test
  void metadataListsKeysIndexesAndDefaults() throws SQLException {
    statement.execute(
        """
        CREATE TABLE shop (b INTEGER, a INTEGER, name VARCHAR DEFAULT 'x', CONSTRAINT pk PRIMARY KEY (b, a));
        CREATE TABLE sale (id SERIAL, x INTEGER, y INTEGER, CONSTRAINT fk FOREIGN KEY (x, y) REFERENCES shop ON DELETE CASCADE);
        CREATE UNIQUE INDEX named ON shop (lower(name)) WHERE a > 0\
        """);
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(list(metadata.getPrimaryKeys(null, null, "SHOP"), "COLUMN_NAME KEY_SEQ PK_NAME"))
        .containsExactly("a 2 pk", "b 1 pk");
    assertThat(list(metadata.getBestRowIdentifier(null, null, "shop", 0, false), "COLUMN_NAME"))
        .containsExactly("b", "a");
    assertThat(
            list(
                metadata.getIndexInfo(null, null, "shop", true, true),
                "INDEX_NAME COLUMN_NAME NON_UNIQUE FILTER_CONDITION"))
        .containsExactly("named lower(name) false a > 0", "pk b false null", "pk a false null");
    for (ResultSet keys :
        List.of(
            metadata.getImportedKeys(null, null, "sale"),
            metadata.getExportedKeys(null, null, "shop"),
            metadata.getCrossReference(null, null, "shop", null, null, "sale"))) {
      assertThat(list(keys, "FKCOLUMN_NAME PKCOLUMN_NAME FK_NAME PK_NAME DELETE_RULE UPDATE_RULE"))
          .containsExactly("x b fk pk 0 3", "y a fk pk 0 3");
    }
    assertThat(metadata.getImportedKeys(null, null, "shop").next()).isFalse();
    assertThat(list(metadata.getColumns(null, null, "shop", null), "COLUMN_DEF IS_NULLABLE"))
        .containsExactly("null NO", "null NO", "'x' YES");
    assertThat(list(metadata.getColumns(null, null, "sale", null), "IS_AUTOINCREMENT"))
        .containsExactly("YES", "NO", "NO");
    assertThat(metadata.supportsTransactions()).isTrue();
  }

  private static List<String> list(ResultSet rows, String labels) throws SQLException {
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner line = new StringJoiner(" ");
      for (String label : labels.split(" ")) {
        line.add(rows.getString(label));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  @Test
  void whatIsClosedAnswersNothing() throws SQLException {
    PreparedStatement prepared = connection.prepareStatement("SELECT 1");
    ResultSet closedItself = first(prepared.executeQuery());
    ResultSet closedWithConnection = first(statement.executeQuery("SELECT 1"));
    closedItself.close();
    assertRefusesAll(ResultSet.class, closedItself);
    prepared.close();
    assertRefusesAll(PreparedStatement.class, prepared);
    connection.close();
    assertRefusesAll(Connection.class, connection);
    assertRefusesAll(Statement.class, statement);
    assertRefusesAll(ResultSet.class, closedWithConnection);
  }

  @Test
  void aKeptResultStaysOpenUntilAllAreClosed() throws SQLException {
    ResultSet kept = statement.executeQuery("VALUES (1), (2)");
    assertThat(statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)).isFalse();
    assertThat(statement.getResultSet()).isNull();
    statement.getMoreResults();
    assertThat(first(kept).getInt(1)).isOne();
    assertThatThrownBy(() -> statement.getMoreResults(99)).isInstanceOf(SQLException.class);
    statement.getMoreResults(Statement.CLOSE_ALL_RESULTS);
    assertThat(kept.isClosed()).isTrue();
  }

  @Test
  void severalPrivateDatabasesPointToTheSharedUrl() throws SQLException {
    try (Connection second = DriverManager.getConnection("jdbc:dovetail:");
        Connection shared = DriverManager.getConnection("jdbc:dovetail:memory:hint")) {
      statement.execute("CREATE TABLE t (x INTEGER)");
      assertThatThrownBy(() -> second.prepareStatement("SELECT * FROM t").execute())
          .hasMessageContainingAll("no table", "jdbc:dovetail:memory:NAME", "line 1");
      assertThatThrownBy(() -> shared.createStatement().execute("SELECT * FROM t"))
          .hasMessageNotContaining("jdbc:");
    }
  }

  private static <T> void assertRefusesAll(Class<T> type, T closed) {
    for (Method method : type.getMethods()) {
      if (!method
              .getName()
              .matches("close|isClosed|isValid|abort|unwrap|isWrapperFor|setClientInfo")
          && !method.isDefault()) {
        assertThatThrownBy(() -> method.invoke(closed, zeros(method)), "%s", method)
            .cause()
            .as("%s", method)
            .isInstanceOf(SQLException.class);
      }
    }
  }

  private static Object[] zeros(Method method) {
    return Stream.of(method.getParameterTypes())
        .map(type -> Array.get(Array.newInstance(type, 1), 0))
        .toArray();
  }

  private ResultSet select(Object value) throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ?");
    select.setObject(1, value);
    return first(select.executeQuery());
  }

  private static ResultSet first(ResultSet rows) throws SQLException {
    assertThat(rows.next()).isTrue();
    return rows;
  }
}
