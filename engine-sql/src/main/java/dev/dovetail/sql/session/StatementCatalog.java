package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.ScalarFunction;
import dev.dovetail.core.plan.Query;
import dev.dovetail.exec.function.SequenceFunction;
import dev.dovetail.exec.storage.AddressedRows;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.bind.BindCatalog;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The database as one statement sees it. It keeps the tables that the statement names alive until
 * it is closed, whatever is dropped or replaced meanwhile.
 */
final class StatementCatalog implements BindCatalog, AutoCloseable {
  private final Set<StoredTable> used = Collections.newSetFromMap(new IdentityHashMap<>());
  private final StatementFiles files;
  private final StatementScope scope;
  private final InformationSchema informationSchema;
  private Origin origin;
  private @Nullable Catalog snapshot;

  StatementCatalog(StatementScope scope, StatementFiles files) {
    this.scope = scope;
    this.informationSchema = new InformationSchema(scope);
    this.origin = scope.session().origin();
    this.snapshot = scope.session().snapshot();
    this.files = files;
  }

  Catalog snapshot() {
    return Objects.requireNonNull(snapshot);
  }

  /** Takes over the catalog that the statement sees from now on. */
  void replaceSnapshot(Catalog next) {
    snapshot().close();
    snapshot = next;
  }

  void setOrigin(Origin origin) {
    this.origin = origin;
  }

  @Override
  public void warn(String message) {
    scope.warn(message);
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public boolean isSchema(String name) {
    return origin == Origin.EXPORT || scope.session().isSchema(name);
  }

  @Override
  public @Nullable Table systemTable(String name) {
    StoredTable table = informationSchema.build(name);
    if (table != null) {
      used.add(table);
    }
    return table;
  }

  @Override
  public @Nullable Sequence sequence(String name) {
    return snapshot().sequence(name);
  }

  @Override
  public ScalarFunction sequenceFunction(String name, Sequence sequence) {
    scope.useSequence();
    return new SequenceFunction(name, sequence);
  }

  @Override
  public @Nullable Table table(String name) {
    StoredTable table = snapshot().table(name);
    if (table != null && used.add(table)) {
      table.retain();
      table.checkFile();
    }
    return table;
  }

  @Override
  public Table withRowAddresses(Table table) {
    return new AddressedRows((StoredTable) table);
  }

  @Override
  public @Nullable View view(String name) {
    return snapshot().view(name);
  }

  @Override
  public List<Literal> valuesOf(Query query) {
    return scope.valuesOf(query);
  }

  @Override
  public Collection<String> relationNames() {
    return snapshot().names();
  }

  @Override
  public Table file(String path, Map<String, String> options) {
    scope.engine().tell(listener -> listener.fileRead(path));
    return files.open(path, options);
  }

  /** Fails if one of the statement's tables lies in a cache file that has been changed. */
  void checkCacheFiles() {
    used.forEach(StoredTable::checkFile);
  }

  /** Ends name lookup, so that a result which stays open pins only the tables that it reads. */
  void releaseUnusedTables() {
    if (snapshot != null) {
      snapshot.close();
      snapshot = null;
    }
  }

  @Override
  public void close() {
    releaseUnusedTables();
    used.forEach(StoredTable::close);
    used.clear();
  }

  @Override
  public void requireCertainTypes() {
    files.requireCertainTypes();
  }
}
