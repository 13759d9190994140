package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.exec.storage.AddressedRows;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.bind.BindCatalog;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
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
  private final Engine engine;
  private @Nullable Catalog snapshot;

  StatementCatalog(Engine engine, StatementFiles files) {
    this.engine = engine;
    this.snapshot = engine.snapshot();
    this.files = files;
  }

  Catalog snapshot() {
    return Objects.requireNonNull(snapshot);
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
  public Collection<String> relationNames() {
    return snapshot().names();
  }

  @Override
  public Table file(String path, Map<String, String> options) {
    engine.tell(listener -> listener.fileRead(path));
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
}
