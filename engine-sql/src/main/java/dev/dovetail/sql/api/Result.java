package dev.dovetail.sql.api;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * What a statement returned, for one thread to read: by rows with {@link #next}, or by batches with
 * {@link #toArrow}. Rows stream, so reading may raise the query's error. A result holds memory
 * until it is closed or read to its end.
 *
 * <p>Columns count from 0. Getters convert where they can, and those that return a primitive give 0
 * or false for NULL.
 */
public final class Result implements AutoCloseable {
  private final Outcome outcome;
  private final RowCursor cursor;
  private boolean started;
  private boolean usable = true;

  Result(Outcome outcome) {
    this.outcome = outcome;
    this.cursor = new RowCursor(outcome);
  }

  /** Empty unless the statement returns rows. */
  public List<String> columnNames() {
    return outcome.names();
  }

  public List<SqlType> columnTypes() {
    return outcome.types();
  }

  /** The index of the first column with that name, ignoring case. */
  public int indexOf(String columnName) {
    return cursor.indexOf(columnName);
  }

  /** The rows that the statement added, changed or removed; -1 if it returns rows. */
  public long updateCount() {
    return outcome.updateCount();
  }

  /** What the statements let pass, such as the rows that {@code IGNORE_ERRORS} dropped. */
  public List<String> warnings() {
    return outcome.warnings();
  }

  /** Moves to the next row, at first the first; false if there is none. */
  public boolean next() {
    checkUsable();
    started = true;
    return cursor.next();
  }

  public boolean isNull(int column) {
    return cursor.isNull(column);
  }

  /**
   * Null, or a Boolean, Integer (also for SMALLINT), Long, BigDecimal, Float, Double, String,
   * LocalDate, LocalTime, LocalDateTime or {@link Interval}.
   */
  public @Nullable Object getObject(int column) {
    return cursor.getObject(column);
  }

  /** Any value, as a cast to VARCHAR spells it. */
  public @Nullable String getString(int column) {
    return cursor.getString(column);
  }

  public boolean getBoolean(int column) {
    return cursor.getBoolean(column);
  }

  public int getInt(int column) {
    return cursor.getInt(column);
  }

  public long getLong(int column) {
    return cursor.getLong(column);
  }

  public double getDouble(int column) {
    return cursor.getDouble(column);
  }

  public @Nullable BigDecimal getDecimal(int column) {
    return cursor.getDecimal(column);
  }

  public @Nullable LocalDate getDate(int column) {
    return cursor.getDate(column);
  }

  public @Nullable LocalTime getTime(int column) {
    return cursor.getTime(column);
  }

  public @Nullable LocalDateTime getTimestamp(int column) {
    return cursor.getTimestamp(column);
  }

  /** Reads all remaining rows, with values as {@link #getObject} gives them. */
  public List<List<@Nullable Object>> toList() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (next()) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int column = 0; column < outcome.types().size(); column++) {
        row.add(getObject(column));
      }
      rows.add(row);
    }
    return rows;
  }

  /**
   * Hands all the rows to a reader of standard Arrow batches, in place of {@link #next}. Closing
   * the reader frees its vectors and closes this result.
   */
  public ArrowReader toArrow(BufferAllocator allocator) {
    checkUsable();
    if (started) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "this result is already being read by rows");
    }
    usable = false;
    return new ResultReader(outcome, allocator);
  }

  @Override
  public void close() {
    usable = false;
    outcome.close();
  }

  private void checkUsable() {
    if (!usable) {
      throw new SqlException(
          ErrorCode.CLOSED, "the result is closed, or was handed to an ArrowReader");
    }
  }
}
