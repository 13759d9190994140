package dev.dovetail.tools.shell;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.parse.Syntax;
import dev.dovetail.sql.session.Catalog;
import dev.dovetail.sql.session.Definitions;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the database now holds, for {@code .tables}, {@code .schema} and completion. */
final class Listings {
  private final SqlSession session;

  Listings(SqlSession session) {
    this.session = session;
  }

  List<String> names() {
    try (Catalog catalog = session.snapshot()) {
      return catalog.names();
    }
  }

  /** Empty if there is no such table or view, or if the view no longer works. */
  List<String> columnsOf(String name) {
    try (Outcome described =
        session.describe(Prepared.of("SELECT * FROM " + Syntax.quote(name)), List.of())) {
      return described == null ? List.of() : described.names();
    } catch (SqlException _) {
      return List.of();
    }
  }

  Outcome tables(String pattern) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Catalog catalog = session.snapshot()) {
      for (String name : matching(catalog, pattern)) {
        StoredTable table = catalog.table(name);
        rows.add(
            table == null
                ? Arrays.<@Nullable Object>asList(name, "view", null, null)
                : Arrays.<@Nullable Object>asList(
                    name, "table", (long) table.rowCount(), MemoryPool.describe(table.byteSize())));
      }
    }
    return Outcome.of(
        "SHOW",
        List.of("name", "kind", "rows", "size"),
        List.of(SqlType.VARCHAR, SqlType.VARCHAR, SqlType.BIGINT, SqlType.VARCHAR),
        rows);
  }

  String schema(String pattern) {
    List<String> statements = new ArrayList<>();
    try (Catalog catalog = session.snapshot()) {
      for (String name : matching(catalog, pattern)) {
        StoredTable table = catalog.table(name);
        statements.add(
            table != null
                ? Definitions.of(table.schema())
                : Definitions.of(Objects.requireNonNull(catalog.view(name))));
      }
    }
    return statements.isEmpty() ? "-- There are no tables yet." : String.join("\n", statements);
  }

  private static List<String> matching(Catalog catalog, String pattern) {
    Pattern wanted =
        Pattern.compile(
            Arrays.stream(pattern.split("[*%]+", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*")),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    List<String> names =
        catalog.names().stream()
            .filter(name -> pattern.isEmpty() || wanted.matcher(name).matches())
            .toList();
    if (names.isEmpty() && !pattern.isEmpty()) {
      throw new SqlException(
          ErrorCode.UNKNOWN_TABLE,
          "no table or view matches \""
              + pattern
              + "\""
              + Suggestions.didYouMean(pattern, catalog.names()));
    }
    return names;
  }
}
