package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.ColumnDefault;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Rows;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the standard's tables about tables and columns, afresh for each statement that reads one.
 */
final class InformationSchema {
  private static final String PREFIX = "information_schema.";

  /** The names of the columns. Those that start with # are integers, and the others text. */
  private static final String TABLES = "table_catalog table_schema table_name table_type";

  private static final String COLUMNS =
      "table_catalog table_schema table_name column_name #ordinal_position column_default is_nullable data_type"
          + " #character_maximum_length #numeric_precision #numeric_scale is_identity identity_generation";

  private final StatementScope scope;

  /** Set while views are bound to find their columns, since a view may read these tables itself. */
  private boolean describing;

  InformationSchema(StatementScope scope) {
    this.scope = scope;
  }

  /** The table of that qualified name, which the caller closes, or null if there is none. */
  @Nullable StoredTable build(String name) {
    return switch (Catalog.key(name)) {
      case PREFIX + "tables" -> table(name, TABLES, tables());
      case PREFIX + "columns" -> table(name, COLUMNS, describing ? List.of() : columns());
      default -> null;
    };
  }

  private List<List<@Nullable Object>> tables() {
    Catalog catalog = scope.catalog().snapshot();
    return catalog.names().stream()
        .map(name ->
            Arrays.<@Nullable Object>asList(
                "dovetail", "public", name, catalog.view(name) == null ? "BASE TABLE" : "VIEW"))
        .toList();
  }

  private List<List<@Nullable Object>> columns() {
    Catalog catalog = scope.catalog().snapshot();
    describing = true;
    List<TableSchema> schemas =
        Stream.concat(
                catalog.tables().stream().map(StoredTable::schema),
                catalog.views().stream().flatMap(view -> Stream.ofNullable(scope.describe(view))))
            .sorted(Comparator.comparing(TableSchema::name, String.CASE_INSENSITIVE_ORDER))
            .toList();
    describing = false;
    return schemas.stream()
        .flatMap(schema ->
            IntStream.range(0, schema.fields().size()).mapToObj(ordinal -> column(schema, ordinal)))
        .toList();
  }

  private static List<@Nullable Object> column(TableSchema schema, int ordinal) {
    TableSchema.Field field = schema.fields().get(ordinal);
    SqlType type = field.type();
    ColumnDefault.Identity identity = field.byDefault().identity();
    boolean isIdentity = identity != ColumnDefault.Identity.NONE;
    return Arrays.<@Nullable Object>asList(
        "dovetail",
        "public",
        schema.name(),
        field.name(),
        ordinal + 1L,
        isIdentity ? null : field.byDefault().sql(),
        field.notNull() ? "NO" : "YES",
        standardName(type),
        null,
        precision(type),
        type.isExact() ? Long.valueOf(type.scale()) : null,
        isIdentity ? "YES" : "NO",
        !isIdentity ? null : identity == ColumnDefault.Identity.ALWAYS ? "ALWAYS" : "BY DEFAULT");
  }

  private static String standardName(SqlType type) {
    String name = type.kind().name().toLowerCase(Locale.ROOT);
    return switch (name) {
      case "decimal" -> "numeric";
      case "double" -> "double precision";
      case "varchar" -> "character varying";
      case "time", "timestamp" -> name + " without time zone";
      default -> name;
    };
  }

  /** In digits for a decimal, and in bits for the other numbers. */
  private static @Nullable Long precision(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> 16L;
      case INTEGER -> 32L;
      case BIGINT -> 64L;
      case REAL -> 24L;
      case DOUBLE -> 53L;
      case DECIMAL -> (long) type.precision();
      default -> null;
    };
  }

  private StoredTable table(String name, String columns, List<List<@Nullable Object>> rows) {
    List<TableSchema.Field> fields =
        Arrays.stream(columns.split(" "))
            .map(column ->
                new TableSchema.Field(
                    column.replace("#", ""),
                    column.startsWith("#") ? SqlType.INTEGER : SqlType.VARCHAR,
                    false))
            .toList();
    Rows values =
        Outcome.of(
                "",
                fields.stream().map(TableSchema.Field::name).toList(),
                fields.stream().map(TableSchema.Field::type).toList(),
                rows)
            .next();
    try (TableBuilder builder =
        scope
            .engine()
            .storage()
            .newTable(new TableSchema(name, fields, List.of()), scope.workers())) {
      if (values != null) {
        builder.append(values);
      }
      return builder.finish();
    }
  }
}
