package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.properties.PlanProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The services and the running totals that all parts of one statement share. */
final class BindContext {
  private final BindCatalog catalog;
  private final IdAllocator ids;
  private final Typing typing;
  private final List<Literal> parameters;
  private final Cancellation cancellation;
  private final Budget budget;
  private final SharedPlans sharedPlans;
  private final PlanProperties properties = new PlanProperties();
  private final Views views = new Views();
  private final List<Sequence> newSequences = new ArrayList<>();
  private final Map<Column, List<Column>> primaryKeys = new HashMap<>();

  BindContext(
      BindCatalog catalog,
      IdAllocator ids,
      Typing typing,
      List<Literal> parameters,
      Cancellation cancellation) {
    this.catalog = catalog;
    this.ids = ids;
    this.typing = typing;
    this.parameters = parameters;
    this.cancellation = cancellation;
    budget = new Budget(cancellation);
    sharedPlans = new SharedPlans(ids, budget, properties);
  }

  BindCatalog catalog() {
    return catalog;
  }

  IdAllocator ids() {
    return ids;
  }

  Typing typing() {
    return typing;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  Budget budget() {
    return budget;
  }

  SharedPlans sharedPlans() {
    return sharedPlans;
  }

  PlanProperties properties() {
    return properties;
  }

  Views views() {
    return views;
  }

  /** The sequences that the statement is about to create, which its own defaults already use. */
  List<Sequence> newSequences() {
    return newSequences;
  }

  Literal parameter(int index) {
    if (index >= parameters.size()) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "parameter " + (index + 1) + " has no value");
    }
    return parameters.get(index);
  }

  /** All columns of a table, under new ids. */
  Query scan(Table table, String alias) {
    List<Column> columns = new ArrayList<>();
    List<String> names = new ArrayList<>();
    List<Integer> ordinals = new ArrayList<>();
    for (TableSchema.Field field : table.schema().fields()) {
      ordinals.add(columns.size());
      names.add(field.name());
      columns.add(ids.newColumn(alias, field.name(), field.type()));
    }
    List<Column> key = table.schema().primaryKey().stream().map(columns::get).toList();
    if (!key.isEmpty()) {
      columns.forEach(column -> primaryKeys.put(column, key));
    }
    Scan scan = new Scan(table, alias, columns, ordinals);
    properties.index(scan);
    return new Query(scan, columns, names);
  }

  /** The primary key of the table that a column was scanned from, if there is one. */
  @Nullable List<Column> primaryKeyOf(Column column) {
    return primaryKeys.get(column);
  }
}
