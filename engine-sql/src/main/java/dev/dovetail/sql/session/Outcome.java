package dev.dovetail.sql.session;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.Guess;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave: rows, or a count of changed rows. Rows stream, and the statement's memory
 * is freed at their end, on a failure, or on closing, whichever comes first.
 */
public final class Outcome implements AutoCloseable {
  /** The tag of a plan, whose rows are lines of text. */
  public static final String EXPLAIN = "EXPLAIN";

  private static final long MOST_WAITING_BYTES = 16 << 20;

  private final String tag;
  private final List<String> names;
  private final List<SqlType> types;
  private final long updateCount;
  private final @Nullable RunningQuery query;
  private final Queue<Rows> atHand = new ConcurrentLinkedQueue<>();
  private final List<String> warnings = new ArrayList<>();
  private volatile boolean ended;
  private @Nullable StatementScope holder;

  private Outcome(
      String tag,
      List<String> names,
      List<SqlType> types,
      long updateCount,
      @Nullable RunningQuery query) {
    this.tag = tag;
    this.names = names;
    this.types = types;
    this.updateCount = updateCount;
    this.query = query;
  }

  public static Outcome changed(String tag, long rows) {
    return new Outcome(tag, List.of(), List.of(), rows, null);
  }

  /**
   * Runs the query as far as its first rows, so that most errors come from executing it. If the
   * types of its files are guessed, it runs until they are confirmed or too many rows are waiting.
   */
  static Outcome streaming(RunningQuery query, StatementFiles files) {
    Outcome outcome = new Outcome("SELECT", query.names(), query.types(), -1, query);
    List<Rows> waiting = new ArrayList<>();
    long bytes = 0;
    for (Rows rows; bytes < MOST_WAITING_BYTES && (rows = outcome.next()) != null; ) {
      waiting.add(rows);
      if (files.allowsShowingRows()) {
        break;
      }
      bytes += sizeOf(rows);
    }
    if (!files.allowsShowingRows()) {
      throw Guess.failed();
    }
    outcome.atHand.addAll(waiting);
    return outcome;
  }

  private static long sizeOf(Rows rows) {
    return rows.slotBytes()
        + rows.columns().stream()
            .filter(column -> column.hasStrings() && !column.strings().isDictionary())
            .mapToLong(column -> column.strings().byteCount())
            .sum();
  }

  /** Rows made by hand, whose values are as in a {@link Literal}. */
  public static Outcome of(
      String tag,
      List<String> names,
      List<SqlType> types,
      List<? extends List<? extends @Nullable Object>> rows) {
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (List<? extends @Nullable Object> row : rows) {
        values.add(row.get(column));
      }
      columns.add(new Vector());
      Boxing.fill(columns.getLast(), values, types.get(column));
    }
    return ofBatches(
        tag, names, types, rows.isEmpty() ? List.of() : List.of(new Rows(columns, rows.size())));
  }

  /** Rows that were fetched earlier. */
  public static Outcome ofBatches(
      String tag, List<String> names, List<SqlType> types, List<Rows> batches) {
    Outcome outcome = new Outcome(tag, names, types, -1, null);
    outcome.atHand.addAll(batches);
    return outcome;
  }

  /** As {@link #of}, where every column is text. */
  public static Outcome ofText(
      String tag, List<String> names, List<? extends List<? extends @Nullable Object>> rows) {
    return of(tag, names, Collections.nCopies(names.size(), SqlType.VARCHAR), rows);
  }

  /** The kind of statement, such as {@code CREATE TABLE}. */
  public String tag() {
    return tag;
  }

  public boolean hasRows() {
    return updateCount < 0;
  }

  /** The rows added, changed or removed; -1 for a statement that returns rows. */
  public long updateCount() {
    return updateCount;
  }

  /** What the user should know although the statement succeeded, such as that rows were dropped. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public Outcome afterWarnings(List<String> earlier) {
    warnings.addAll(0, earlier);
    return this;
  }

  /** Names the scope that counts these rows against the memory limit, and is closed with them. */
  void closeWith(StatementScope scope) {
    holder = scope;
  }

  public List<String> names() {
    return names;
  }

  public List<SqlType> types() {
    return types;
  }

  /** Whether the first rows exist and have not been taken yet. */
  public boolean hasRowsAtHand() {
    return !atHand.isEmpty();
  }

  /** The next rows, never empty and safe to keep, or null at the end. */
  public @Nullable Rows next() {
    Rows rows = atHand.poll();
    while (query != null && !ended && (rows == null || rows.rowCount() == 0)) {
      rows = query.next();
      if (rows == null) {
        break;
      }
    }
    if (rows == null) {
      close();
    }
    return rows;
  }

  @Override
  public void close() {
    atHand.clear();
    ended = true;
    if (query != null) {
      query.close();
    }
    if (holder != null) {
      holder.close();
    }
  }
}
