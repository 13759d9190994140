package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.function.FunctionRegistry;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Storage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** One database: the catalog, memory and functions that all its sessions share. Thread-safe. */
public final class Engine implements AutoCloseable {
  /** The open databases that have a name. Its lock also guards each one's {@code users}. */
  private static final Map<String, Engine> NAMED = new HashMap<>();

  private final MemoryBudget budget = new MemoryBudget();
  private final Safeguards safeguards = new Safeguards(budget);
  private final Storage storage = new Storage(budget.pool());
  private final FunctionRegistry functions = new FunctionRegistry();
  private final WriteLock writeLock = new WriteLock();

  /** The transactions that hold a catalog, and so keep tables alive. */
  private final Set<Transaction> transactions = ConcurrentHashMap.newKeySet();

  private final Set<StatementScope> statements = new HashSet<>();
  private Catalog catalog = Catalog.empty();
  private int users = 1;
  private boolean closed;
  private final List<EngineListener> listeners = new CopyOnWriteArrayList<>();

  private Engine() {}

  /** A new, empty database. */
  public static Engine open() {
    JvmFlags.check();
    return new Engine();
  }

  /** This process's database of that name, which lives until each opener has closed it once. */
  public static Engine open(String name) {
    synchronized (NAMED) {
      Engine engine = NAMED.get(name);
      if (engine == null) {
        engine = open();
        NAMED.put(name, engine);
      } else {
        engine.users++;
      }
      return engine;
    }
  }

  public synchronized SqlSession connect() {
    checkOpen();
    return new SqlSession(this);
  }

  public MemoryPool memory() {
    return budget.pool();
  }

  public Storage storage() {
    return storage;
  }

  public FunctionRegistry functions() {
    return functions;
  }

  /** The tables and views as they were last committed. The caller closes it. */
  public synchronized Catalog snapshot() {
    checkOpen();
    return catalog.retain();
  }

  /** Adds a listener. Call it while no statement runs. */
  public void listen(EngineListener listener) {
    listeners.add(listener);
  }

  void tell(Consumer<EngineListener> event) {
    listeners.forEach(event);
  }

  Safeguards safeguards() {
    return safeguards;
  }

  MemoryBudget budget() {
    return budget;
  }

  synchronized boolean isCurrent(Catalog snapshot) {
    return catalog == snapshot;
  }

  /** Makes a change visible, all at once. Only the session that holds the write lock may. */
  void publish(Catalog changed) {
    Catalog previous;
    synchronized (this) {
      previous = catalog;
      catalog = changed;
    }
    previous.close();
  }

  WriteLock writeLock() {
    return writeLock;
  }

  void track(Transaction transaction, boolean holdsCatalog) {
    if (holdsCatalog) {
      transactions.add(transaction);
    } else {
      transactions.remove(transaction);
    }
  }

  synchronized void register(StatementScope statement) {
    checkOpen();
    statements.add(statement);
  }

  synchronized void unregister(StatementScope statement) {
    statements.remove(statement);
  }

  synchronized List<StatementScope> openStatements() {
    return List.copyOf(statements);
  }

  private void checkOpen() {
    if (closed) {
      throw new SqlException(ErrorCode.CLOSED, "the database is closed");
    }
  }

  /** Ends the statements that still run, waits for them, and frees the tables. */
  @Override
  public void close() {
    synchronized (NAMED) {
      if (--users != 0) {
        return;
      }
      NAMED.values().remove(this);
    }
    synchronized (this) {
      closed = true;
    }
    StatementScope.abortAll(openStatements(), "the database was closed");
    transactions.forEach(Transaction::close);
    publish(Catalog.empty());
    storage.close();
  }
}
