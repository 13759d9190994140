package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * TPC-DS from Trino's port of dsdgen. The library counts a sales table in tickets, each of which
 * yields several rows and now and then a return, so sales and returns are made in one pass.
 */
final class TpcdsGenerator implements TableGenerator {
  private static final int ROWS_PER_PART = 64_000;

  /** Columns that the library names otherwise than the specification. */
  private static final Map<String, String> RENAMED =
      Map.of("p_response_targe", "p_response_target", "s_tax_precentage", "s_tax_percentage");

  @Override
  public String version() {
    return "tpcds 1.7";
  }

  @Override
  public List<TableSchema> schemas() {
    return independentTables().stream()
        .flatMap(table -> table.hasChild() ? Stream.of(table, table.getChild()) : Stream.of(table))
        .map(TpcdsGenerator::schemaOf)
        .toList();
  }

  @Override
  public void generate(Generation generation, List<StoredTable> out) {
    Session session = Session.getDefaultSession().withScale(generation.scale());
    generation.start(independentTables().stream().mapToLong(table -> parts(table, session)).sum());
    for (Table table : independentTables()) {
      if (table.hasChild()) {
        try (TableBuilder returns = generation.newTable(schemaOf(table.getChild()))) {
          out.add(build(table, session, generation, new Returns(returns)));
          out.add(returns.finish());
        }
      } else {
        out.add(build(table, session, generation, null));
      }
    }
  }

  private static StoredTable build(
      Table table, Session session, Generation generation, @Nullable Returns returns) {
    TableSchema schema = schemaOf(table);
    TableSchema childSchema = table.hasChild() ? schemaOf(table.getChild()) : schema;
    long units = session.getScaling().getRowCount(table);
    int parts = parts(table, session);
    return generation.build(
        schema,
        parts,
        (part, batches) -> {
          RowWriter rows = new RowWriter(schema, batches);
          RowsBuilder returned =
              new RowsBuilder(
                  childSchema.fields().stream().map(TableSchema.Field::type).toList(),
                  MemoryAccount.unlimited());
          RowWriter childRows = new RowWriter(childSchema, returned::append);
          for (List<List<String>> family :
              Results.constructResults(
                  table, units * part / parts + 1, units * (part + 1) / parts, session)) {
            write(family.getFirst(), schema, rows);
            if (family.size() > 1) {
              write(family.get(1), childSchema, childRows);
            }
          }
          rows.flush();
          if (returns != null) {
            childRows.flush();
            returns.add(part, returned.finish());
          }
        });
  }

  /** Appends each part's returns when those of all earlier parts are in. */
  private static final class Returns {
    private final TableBuilder builder;
    private final Map<Integer, Rows> waiting = new HashMap<>();
    private int next;

    Returns(TableBuilder builder) {
      this.builder = builder;
    }

    synchronized void add(int part, Rows rows) {
      waiting.put(part, rows);
      for (Rows due; (due = waiting.remove(next)) != null; next++) {
        builder.append(due);
      }
    }
  }

  private static int parts(Table table, Session session) {
    // A table with history derives each row from the one before.
    if (table.keepsHistory()) {
      return 1;
    }
    int rowsPerUnit = table == Table.CATALOG_SALES ? 9 : table.hasChild() ? 12 : 1;
    return (int) Math.ceilDiv(session.getScaling().getRowCount(table) * rowsPerUnit, ROWS_PER_PART);
  }

  private static void write(List<String> values, TableSchema schema, RowWriter row) {
    for (int i = 0; i < schema.fields().size(); i++) {
      String value = values.get(i);
      SqlType type = schema.fields().get(i).type();
      if (value == null || value.isEmpty()) {
        row.addNull();
        continue;
      }
      switch (type.kind()) {
        case VARCHAR -> row.add(value);
        case DATE -> row.add(LocalDate.parse(value).toEpochDay());
        case DECIMAL ->
            row.add(new BigDecimal(value).movePointRight(type.scale()).longValueExact());
        default -> row.add(Long.parseLong(value));
      }
    }
  }

  private static List<Table> independentTables() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION && !table.isChild())
        .toList();
  }

  private static TableSchema schemaOf(Table table) {
    List<TableSchema.Field> fields = new ArrayList<>();
    for (Column column : table.getColumns()) {
      fields.add(
          new TableSchema.Field(
              RENAMED.getOrDefault(column.getName(), column.getName()),
              typeOf(column.getType()),
              false));
    }
    return new TableSchema(table.getName(), fields, List.of());
  }

  private static SqlType typeOf(ColumnType type) {
    return switch (type.getBase()) {
      case INTEGER, IDENTIFIER -> SqlType.INTEGER;
      case DATE -> SqlType.DATE;
      case DECIMAL ->
          SqlType.decimal(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> SqlType.VARCHAR;
    };
  }
}
