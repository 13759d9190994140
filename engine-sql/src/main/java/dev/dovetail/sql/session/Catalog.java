package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.bind.BindCatalog.View;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One immutable state of a database's tables, views and sequences. A change makes a new catalog, so
 * a reader never waits for a writer. It is reference-counted, and holds a reference to each of its
 * tables.
 */
public final class Catalog implements AutoCloseable {
  private final Map<String, StoredTable> tables;
  private final Map<String, View> views;
  private final Map<String, Sequence> sequences;
  private final AtomicInteger references = new AtomicInteger(1);

  private Catalog(
      Map<String, StoredTable> tables, Map<String, View> views, Map<String, Sequence> sequences) {
    this.sequences = sequences;
    this.tables = tables;
    this.views = views;
    tables.values().forEach(StoredTable::retain);
  }

  static Catalog empty() {
    return new Catalog(Map.of(), Map.of(), Map.of());
  }

  public @Nullable StoredTable table(String name) {
    return tables.get(key(name));
  }

  public @Nullable View view(String name) {
    return views.get(key(name));
  }

  /** In order of name. */
  public List<StoredTable> tables() {
    return List.copyOf(tables.values());
  }

  /** In order of name. */
  public List<View> views() {
    return List.copyOf(views.values());
  }

  public @Nullable Sequence sequence(String name) {
    return sequences.get(key(name));
  }

  /** In order of name. */
  public List<Sequence> sequences() {
    return List.copyOf(sequences.values());
  }

  /** The names of all tables and views, in order. */
  public List<String> names() {
    return Stream.concat(
            tables.values().stream().map(table -> table.schema().name()),
            views.values().stream().map(View::name))
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .toList();
  }

  /** This catalog with the given tables and views, which replace any of their names. */
  Catalog with(List<StoredTable> addedTables, List<View> addedViews) {
    Map<String, StoredTable> allTables = new TreeMap<>(tables);
    Map<String, View> allViews = new TreeMap<>(views);
    addedTables.forEach(table -> allTables.put(key(table.schema().name()), table));
    addedViews.forEach(view -> allViews.put(key(view.name()), view));
    return new Catalog(allTables, allViews, sequences);
  }

  Catalog without(List<String> names) {
    Map<String, StoredTable> keptTables = new TreeMap<>(tables);
    Map<String, View> keptViews = new TreeMap<>(views);
    for (String name : names) {
      keptTables.remove(key(name));
      keptViews.remove(key(name));
    }
    return new Catalog(keptTables, keptViews, sequences);
  }

  Catalog withSequences(List<Sequence> added, List<String> dropped) {
    Map<String, Sequence> all = new TreeMap<>(sequences);
    dropped.forEach(name -> all.remove(key(name)));
    added.forEach(sequence -> all.put(key(sequence.name()), sequence));
    return new Catalog(tables, views, all);
  }

  Catalog retain() {
    references.incrementAndGet();
    return this;
  }

  @Override
  public void close() {
    if (references.decrementAndGet() == 0) {
      tables.values().forEach(StoredTable::close);
    }
  }

  static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
