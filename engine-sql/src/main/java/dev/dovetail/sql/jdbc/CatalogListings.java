package dev.dovetail.sql.jdbc;

import static java.util.Map.entry;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.session.Catalog;
import dev.dovetail.sql.session.JavaValues;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import dev.dovetail.sql.session.SqlSession;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@link DatabaseMetaData} that return rows, with the columns that JDBC prescribes.
 * There are no catalogs and no schemas. In a list of columns, # marks integers and ? booleans.
 */
final class CatalogListings {
  private static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String COLUMNS =
      TABLE
          + """
          COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #NUM_PREC_RADIX
          #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH
          #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE
          IS_AUTOINCREMENT IS_GENERATEDCOLUMN\
          """;
  private static final String TYPE_INFO =
      """
      TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE
      ?CASE_SENSITIVE #SEARCHABLE ?UNSIGNED_ATTRIBUTE ?FIXED_PREC_SCALE ?AUTO_INCREMENT
      LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE #SQL_DATA_TYPE #SQL_DATETIME_SUB #NUM_PREC_RADIX\
      """;
  private static final String FOREIGN_KEYS =
      """
      PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
      FKCOLUMN_NAME #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY\
      """;
  private static final String INDEXES =
      TABLE
          + """
          ?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE #ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC
          #CARDINALITY #PAGES FILTER_CONDITION\
          """;

  private static final String TYPE = "TYPE_CAT TYPE_SCHEM TYPE_NAME ";
  private static final String PROCEDURE = "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME ";
  private static final String PARAMETER =
      "COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH #SCALE #RADIX #NULLABLE REMARKS ";
  private static final String POSITION = "#CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE ";
  private static final String GRANT = "GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
  private static final String ROW_IDENTIFIER =
      "#SCOPE COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #PSEUDO_COLUMN";

  /** The columns of the listings of what this database does not have. */
  private static final Map<String, String> ALWAYS_EMPTY =
      Map.ofEntries(
          entry("getCatalogs", "TABLE_CAT"),
          entry("getSchemas", "TABLE_SCHEM TABLE_CATALOG"),
          entry("getProcedures", PROCEDURE + "R1 R2 R3 REMARKS #PROCEDURE_TYPE SPECIFIC_NAME"),
          entry(
              "getProcedureColumns",
              PROCEDURE
                  + PARAMETER
                  + "COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB "
                  + POSITION
                  + "SPECIFIC_NAME"),
          entry(
              "getFunctionColumns",
              "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME "
                  + PARAMETER
                  + POSITION
                  + "SPECIFIC_NAME"),
          entry("getTablePrivileges", TABLE + GRANT),
          entry("getColumnPrivileges", TABLE + "COLUMN_NAME " + GRANT),
          entry("getVersionColumns", ROW_IDENTIFIER),
          entry("getUDTs", TYPE + "CLASS_NAME #DATA_TYPE REMARKS #BASE_TYPE"),
          entry("getSuperTypes", TYPE + "SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME"),
          entry("getSuperTables", TABLE + "SUPERTABLE_NAME"),
          entry(
              "getAttributes",
              TYPE
                  + "ATTR_NAME #DATA_TYPE ATTR_TYPE_NAME #ATTR_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX "
                  + "#NULLABLE REMARKS ATTR_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB "
                  + POSITION
                  + "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE"),
          entry("getClientInfoProperties", "NAME #MAX_LEN DEFAULT_VALUE DESCRIPTION"),
          entry(
              "getPseudoColumns",
              TABLE
                  + "COLUMN_NAME #DATA_TYPE #COLUMN_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX "
                  + "COLUMN_USAGE REMARKS #CHAR_OCTET_LENGTH IS_NULLABLE"));

  private final SqlSession session;
  private final List<Map<String, Object>> rows = new ArrayList<>();

  CatalogListings(SqlSession session) {
    this.session = session;
  }

  Outcome list(String method, @Nullable Object[] arguments) {
    try (Catalog catalog = session.snapshot()) {
      return table(
          switch (method) {
            case "getTables" -> tables(catalog, matcher(arguments[2]), (String[]) arguments[3]);
            case "getColumns" -> columns(catalog, matcher(arguments[2]), matcher(arguments[3]));
            case "getPrimaryKeys" ->
                with(
                    KeyListings.primaryKey(catalog, arguments[2]),
                    TABLE + "COLUMN_NAME #KEY_SEQ PK_NAME");
            case "getBestRowIdentifier" ->
                rowIdentifier(catalog.table(String.valueOf(arguments[2])));
            case "getFunctions" -> functions(matcher(arguments[2]));
            case "getTypeInfo" -> typeInfo();
            case "getTableTypes" -> {
              rows.addAll(List.of(Map.of("TABLE_TYPE", "TABLE"), Map.of("TABLE_TYPE", "VIEW")));
              yield "TABLE_TYPE";
            }
            case "getImportedKeys" ->
                with(KeyListings.references(catalog, arguments[2], null), FOREIGN_KEYS);
            case "getExportedKeys" ->
                with(KeyListings.references(catalog, null, arguments[2]), FOREIGN_KEYS);
            case "getCrossReference" ->
                with(KeyListings.references(catalog, arguments[5], arguments[2]), FOREIGN_KEYS);
            case "getIndexInfo" -> with(KeyListings.indexes(catalog, arguments[2]), INDEXES);
            default -> Objects.requireNonNull(ALWAYS_EMPTY.get(method));
          });
    }
  }

  private String tables(Catalog catalog, Predicate<String> wanted, String @Nullable [] types) {
    for (String type : List.of("TABLE", "VIEW")) {
      for (String name : catalog.names()) {
        if (wanted.test(name)
            && (catalog.view(name) != null) == type.equals("VIEW")
            && (types == null || Arrays.asList(types).contains(type))) {
          rows.add(Map.of("TABLE_NAME", name, "TABLE_TYPE", type));
        }
      }
    }
    return TABLE
        + "TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION";
  }

  private String columns(
      Catalog catalog, Predicate<String> wantedTable, Predicate<String> wantedColumn) {
    for (String name : catalog.names().stream().filter(wantedTable).toList()) {
      StoredTable table = catalog.table(name);
      int position = 0;
      for (TableSchema.Field field : table != null ? table.schema().fields() : viewFields(name)) {
        position++;
        if (wantedColumn.test(field.name())) {
          Map<String, Object> row = describe(field);
          row.put("TABLE_NAME", name);
          row.put("ORDINAL_POSITION", position);
          rows.add(row);
        }
      }
    }
    return COLUMNS;
  }

  private static Map<String, Object> describe(TableSchema.Field field) {
    SqlType type = field.type();
    Map<String, Object> row = new HashMap<>();
    row.put("COLUMN_NAME", field.name());
    row.put("DATA_TYPE", JdbcTypes.code(type));
    row.put("TYPE_NAME", type.kind().name());
    row.put("COLUMN_SIZE", JdbcTypes.precision(type));
    row.put("DECIMAL_DIGITS", JdbcTypes.scale(type));
    row.put("NUM_PREC_RADIX", 10);
    row.put(
        "NULLABLE",
        field.notNull() ? DatabaseMetaData.columnNoNulls : DatabaseMetaData.columnNullable);
    row.put("IS_NULLABLE", field.notNull() ? "NO" : "YES");
    row.put("IS_AUTOINCREMENT", field.byDefault().ownedSequence() == null ? "NO" : "YES");
    if (field.byDefault().sql() instanceof String sql) {
      row.put("COLUMN_DEF", sql);
    }
    row.put("IS_GENERATEDCOLUMN", "NO");
    return row;
  }

  private List<TableSchema.Field> viewFields(String view) {
    try {
      Outcome columns =
          Objects.requireNonNull(
              session.describe(
                  Prepared.of("SELECT * FROM \"" + view.replace("\"", "\"\"") + "\""), List.of()));
      return IntStream.range(0, columns.names().size())
          .mapToObj(
              i -> new TableSchema.Field(columns.names().get(i), columns.types().get(i), false))
          .toList();
    } catch (SqlException e) {
      // A view whose table was dropped has no columns, and must not hide everyone else's.
      return List.of();
    }
  }

  private String with(List<Map<String, Object>> found, String header) {
    rows.addAll(found);
    return header;
  }

  private String rowIdentifier(@Nullable StoredTable table) {
    for (int ordinal : table == null ? List.<Integer>of() : table.schema().primaryKey()) {
      Map<String, Object> row =
          describe(Objects.requireNonNull(table).schema().fields().get(ordinal));
      row.put("SCOPE", DatabaseMetaData.bestRowSession);
      row.put("PSEUDO_COLUMN", DatabaseMetaData.bestRowNotPseudo);
      rows.add(row);
    }
    return ROW_IDENTIFIER;
  }

  private String functions(Predicate<String> wanted) {
    session.engine().functions().names().stream()
        .filter(wanted)
        .sorted()
        .forEach(name ->
            rows.add(
                Map.of(
                    "FUNCTION_NAME",
                    name,
                    "FUNCTION_TYPE",
                    DatabaseMetaData.functionNoTable,
                    "SPECIFIC_NAME",
                    name)));
    return "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME";
  }

  private String typeInfo() {
    for (SqlType type :
        List.of(
            SqlType.BIGINT,
            SqlType.decimal(38, 38),
            SqlType.INTEGER,
            SqlType.SMALLINT,
            SqlType.REAL,
            SqlType.DOUBLE,
            SqlType.VARCHAR,
            SqlType.BOOLEAN,
            SqlType.DATE,
            SqlType.TIME,
            SqlType.TIMESTAMP,
            SqlType.INTERVAL)) {
      Map<String, Object> row =
          new HashMap<>(
              Map.of(
                  "TYPE_NAME",
                  type.kind().name(),
                  "DATA_TYPE",
                  JdbcTypes.code(type),
                  "PRECISION",
                  JdbcTypes.precision(type),
                  "NULLABLE",
                  DatabaseMetaData.typeNullable,
                  "CASE_SENSITIVE",
                  type.isText(),
                  "SEARCHABLE",
                  DatabaseMetaData.typeSearchable,
                  "MINIMUM_SCALE",
                  0,
                  "MAXIMUM_SCALE",
                  JdbcTypes.scale(type),
                  "NUM_PREC_RADIX",
                  10));
      row.putAll(
          Map.of("UNSIGNED_ATTRIBUTE", false, "FIXED_PREC_SCALE", false, "AUTO_INCREMENT", false));
      if (!type.isNumeric() && !type.equals(SqlType.BOOLEAN)) {
        row.putAll(
            Map.of("LITERAL_PREFIX", type.isText() ? "'" : type + " '", "LITERAL_SUFFIX", "'"));
      }
      rows.add(row);
    }
    return TYPE_INFO;
  }

  private Outcome table(String header) {
    List<String> marked = List.of(header.strip().split("\\s+"));
    List<String> names = marked.stream().map(name -> name.replaceAll("[#?]", "")).toList();
    List<SqlType> types =
        marked.stream()
            .map(name ->
                name.startsWith("#")
                    ? SqlType.INTEGER
                    : name.startsWith("?") ? SqlType.BOOLEAN : SqlType.VARCHAR)
            .toList();
    List<List<@Nullable Object>> values = new ArrayList<>();
    for (Map<String, Object> row : rows) {
      values.add(new ArrayList<>());
      names.forEach(name -> values.getLast().add(JavaValues.toLiteral(row.get(name)).value()));
    }
    return Outcome.of("SELECT", names, types, values);
  }

  /** A LIKE pattern whose escape is a backslash; null matches everything. */
  private static Predicate<String> matcher(@Nullable Object pattern) {
    String like = pattern == null ? "%" : pattern.toString();
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < like.length(); i++) {
      char c = like.charAt(i);
      if (c == '%' || c == '_') {
        regex.append(c == '%' ? ".*" : ".");
      } else {
        char literal = c == '\\' && i + 1 < like.length() ? like.charAt(++i) : c;
        regex
            .append(literal < 128 && !Character.isLetterOrDigit(literal) ? "\\" : "")
            .append(literal);
      }
    }
    return Pattern.compile(
            regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
        .asMatchPredicate();
  }
}
