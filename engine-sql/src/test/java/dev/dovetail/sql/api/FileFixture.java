package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A database and a folder for the tests of files. In SQL, {@code @} stands for that folder. */
abstract class FileFixture {
  @TempDir Path folder;

  private final Database database = Database.open();
  private final Session session = database.connect();

  /** Closing the database fails if any Arrow memory has leaked. */
  @AfterEach
  void close() {
    database.close();
  }

  void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  /** Copies one of the tests' files to the folder. */
  void unpack(String resource) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/files/" + resource)) {
      Files.copy(in, folder.resolve(resource));
    }
  }

  /** Has DuckDB write files. */
  void writeWithDuckDb(String sql) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false; " + expand(sql));
    }
  }

  Result start(String sql) {
    return session.execute(expand(sql));
  }

  String expand(String sql) {
    return sql.replace("'@", "'" + folder + "/");
  }

  List<List<Object>> values(String sql) {
    try (Result result = session.execute(expand(sql))) {
      return result.toList();
    }
  }

  /** Each row as its values between bars. */
  List<String> rows(String sql) {
    return values(sql).stream()
        .map(row ->
            row.stream()
                .map(value -> value == null ? "NULL" : value.toString())
                .collect(Collectors.joining("|")))
        .toList();
  }

  /** The names and types of a query's columns. */
  String columns(String sql) {
    try (Result result = session.execute(expand(sql))) {
      return IntStream.range(0, result.columnNames().size())
          .mapToObj(i -> result.columnNames().get(i) + " " + result.columnTypes().get(i))
          .collect(Collectors.joining(", "));
    }
  }

  String error(String sql) {
    try {
      return "no error, but " + rows(sql);
    } catch (SqlException e) {
      assertThat(e.code()).as(e.getMessage()).isNotEqualTo(ErrorCode.INTERNAL);
      // A reader's own allocator reports a leak while the reader's error is on its way out.
      StringWriter trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      assertThat(trace.toString()).doesNotContain("leaked");
      return e.getMessage().replace(folder + "/", "");
    }
  }
}
