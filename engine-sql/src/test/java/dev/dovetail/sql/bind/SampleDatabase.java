package dev.dovetail.sql.bind;

import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Result;
import dev.dovetail.sql.api.Session;
import dev.dovetail.sql.parse.ScriptSplitter;
import dev.dovetail.sql.parse.StatementText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A few small tables, and results as one line of text: {@code 1,a;2,NULL}. */
final class SampleDatabase implements AutoCloseable {
  private final Database database = Database.open();
  private final Session session = database.connect();

  SampleDatabase() {
    run(
        """
        CREATE TABLE t (a INTEGER PRIMARY KEY, b INTEGER, s VARCHAR);
        INSERT INTO t VALUES (1, 10, 'x'), (2, 10, 'y'), (3, NULL, 'y');
        CREATE TABLE u (a INTEGER, c INTEGER);
        INSERT INTO u VALUES (2, 20), (2, 21), (4, 40)
        """);
  }

  /** The rows of the script's last statement. */
  String run(String script, Object... parameters) {
    List<StatementText> statements = ScriptSplitter.split(script);
    statements
        .subList(0, statements.size() - 1)
        .forEach(statement -> session.execute(statement.text()).close());
    try (Result result = session.execute(statements.getLast().text(), parameters)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(
            IntStream.range(0, result.columnNames().size())
                .mapToObj(i -> Objects.requireNonNullElse(result.getString(i), "NULL"))
                .collect(Collectors.joining(",")));
      }
      return String.join(";", rows);
    }
  }

  List<String> names(String query) {
    try (Result result = session.execute(query)) {
      return result.columnNames();
    }
  }

  @Override
  public void close() {
    session.close();
    database.close();
  }
}
