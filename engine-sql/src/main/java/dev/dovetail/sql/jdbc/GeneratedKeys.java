package dev.dovetail.sql.jdbc;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema.Field;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.parse.ast.StatementNode;
import dev.dovetail.sql.session.Catalog;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.SqlSession;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Statement#getGeneratedKeys} gives. An INSERT that is asked for keys runs with a
 * RETURNING list of their columns, and its rows are kept here.
 */
final class GeneratedKeys {
  private List<String> names = List.of();
  private List<SqlType> types = List.of();
  private final List<Rows> batches = new ArrayList<>();

  /** Picks the wanted columns of a table. Those that it lacks are left out. */
  record Request(Function<List<Field>, List<Field>> pick) {
    static final Request NONE = new Request(_ -> List.of());

    /** The columns that a sequence numbers, if the flag asks for keys. */
    static Request of(int flag) {
      return flag != Statement.RETURN_GENERATED_KEYS
          ? NONE
          : new Request(fields -> fields.stream().filter(Request::isNumbered).toList());
    }

    private static boolean isNumbered(Field field) {
      return field.byDefault().sql() instanceof String sql
          && sql.regionMatches(true, 0, "nextval", 0, "nextval".length());
    }

    static Request of(int @Nullable [] positions) {
      return positions == null
          ? NONE
          : new Request(fields ->
              Arrays.stream(positions)
                  .filter(position -> position >= 1 && position <= fields.size())
                  .mapToObj(position -> fields.get(position - 1))
                  .toList());
    }

    static Request of(String @Nullable [] names) {
      return names == null
          ? NONE
          : new Request(fields ->
              Arrays.stream(names)
                  .flatMap(
                      name -> fields.stream().filter(field -> field.name().equalsIgnoreCase(name)))
                  .toList());
    }

    /** The statement with the RETURNING list, or null if it has no keys to give. */
    @Nullable Prepared addTo(Prepared statement, SqlSession session) {
      if (equals(NONE)
          || !(statement.parsed().root() instanceof StatementNode.Insert insert)
          || insert.change().returning() != null) {
        return null;
      }
      try (Catalog catalog = session.snapshot()) {
        Table table = catalog.table(insert.change().table().text());
        List<Field> keys = table == null ? List.of() : pick.apply(table.schema().fields());
        return keys.isEmpty()
            ? null
            : statement.withRoot(insert.returning(keys.stream().map(Field::name).toList()));
      }
    }
  }

  /** Keeps the rows of RETURNING, and gives what the INSERT would have given without it. */
  Outcome takeFrom(Outcome returned) {
    names = returned.names();
    types = returned.types();
    long count = 0;
    for (Rows rows = returned.next(); rows != null; rows = returned.next()) {
      batches.add(rows);
      count += rows.rowCount();
    }
    return Outcome.changed(returned.tag(), count).afterWarnings(returned.warnings());
  }

  Outcome rows() {
    return Outcome.ofBatches("SELECT", names, types, batches);
  }
}
