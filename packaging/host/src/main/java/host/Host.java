package host;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.sql.api.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.statement.select.Select;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.slf4j.LoggerFactory;

/** Uses Dovetail beside libraries of its own, and logs one line of what each of them gave. */
public final class Host {
  private Host() {}

  /** The argument is a folder for files. */
  public static void main(String[] arguments)
      throws SQLException, IOException, JSQLParserException {
    int rowsReadBack = writeAndReadEachFormat(arguments[0]);
    // Later versions of JSqlParser have no getSelectBody of this type.
    Object parsed = ((Select) CCJSqlParserUtil.parse("select 1")).getSelectBody();
    LoggerFactory.getLogger(Host.class)
        .info(
            "{} rows, {} from Arrow, {}, Jackson {}",
            rowsReadBack,
            readThroughArrow(),
            parsed,
            new ObjectMapper().version());
  }

  private static int writeAndReadEachFormat(String folder) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:dovetail:");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t AS SELECT 1 AS n, 'one' AS s");
      statement.execute("CREATE TABLE back (n INTEGER, s VARCHAR)");
      for (String file : List.of("t.csv", "t.json", "t.arrow")) {
        statement.execute("COPY t TO '%s/%s'; COPY back FROM '%1$s/%2$s'".formatted(folder, file));
      }
      for (String codec : List.of("snappy", "zstd", "lz4", "brotli", "gzip")) {
        statement.execute(
            "COPY t TO '%s/t.parquet' (COMPRESSION %s); COPY back FROM '%1$s/t.parquet'"
                .formatted(folder, codec));
      }
      ResultSet count = statement.executeQuery("select count(*) from back where s = 'one'");
      count.next();
      return count.getInt(1);
    }
  }

  private static Object readThroughArrow() throws IOException {
    try (Database database = Database.open();
        BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = database.connect().execute("SELECT 6 * 7").toArrow(allocator)) {
      reader.loadNextBatch();
      return reader.getVectorSchemaRoot().getVector(0).getObject(0);
    }
  }
}
