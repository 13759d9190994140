package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.TableSchema.Field;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.storage.RowProducer;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Collects rows, a value at a time, in vectors of a table's types. A value converts as INSERT would
 * convert it. After an error, the row under way is gone and the earlier ones remain.
 */
public final class RowBuffer implements AutoCloseable {
  private static final int BATCH_ROWS = 4096;

  private final List<Field> fields;
  private final SqlType[] types;
  private final MemoryAccount memory;
  private final List<Rows> batches = new ArrayList<>();

  /** The batch that is being filled; null until it has a value. */
  private Vector @Nullable [] columns;

  private int row;
  private int column;

  public RowBuffer(List<Field> fields, MemoryAccount memory) {
    this.fields = fields;
    this.types = fields.stream().map(Field::type).toArray(SqlType[]::new);
    this.memory = memory;
  }

  public List<Field> fields() {
    return fields;
  }

  public void add(long value) {
    boolean fits =
        switch (nextType().kind()) {
          case BIGINT -> true;
          case INTEGER -> value == (int) value;
          case SMALLINT -> value == (short) value;
          default -> false;
        };
    if (fits) {
      addSlot(value);
    } else {
      addObject(value);
    }
  }

  public void add(double value) {
    if (nextType().kind() == SqlType.Kind.DOUBLE) {
      addSlot(Double.doubleToLongBits(value));
    } else {
      addObject(value);
    }
  }

  /** Takes a {@link Literal}, or whatever can be a parameter. */
  public void addObject(@Nullable Object given) {
    SqlType type = nextType();
    try {
      Object value = given instanceof String && type.isText() ? given : convert(given, type);
      Vector vector = columns()[column];
      if (value == null) {
        addSlot(0);
        vector.writableNulls(BATCH_ROWS)[row] = true;
      } else if (value instanceof String text) {
        addSlot(vector.strings().add(text));
      } else {
        addSlot(Boxing.low(value));
        long[] high = vector.high();
        if (high != null) {
          high[row] = Boxing.high(value);
        }
      }
    } catch (SqlException e) {
      throw dropRow(
          e.code(), "for the column \"" + fields.get(column).name() + "\": " + e.getMessage());
    }
  }

  private static @Nullable Object convert(@Nullable Object given, SqlType type) {
    Literal literal = given instanceof Literal known ? known : JavaValues.toLiteral(given);
    return JavaValues.convert(literal, type);
  }

  private void addSlot(long slot) {
    Vector vector = columns()[column];
    vector.values()[row] = slot;
    // A row that was dropped may have left a NULL here.
    boolean[] nulls = vector.nulls();
    if (nulls != null) {
      nulls[row] = false;
    }
    column++;
  }

  public void endRow() {
    if (column != types.length) {
      throw wrongWidth(String.valueOf(column));
    }
    column = 0;
    if (++row == BATCH_ROWS) {
      endBatch();
    }
  }

  /** Fails if a row has been begun and not ended. */
  public void checkBetweenRows() {
    if (column > 0) {
      throw dropRow(ErrorCode.INVALID_ARGUMENT, "the last row was not ended; call endRow()");
    }
  }

  public boolean isEmpty() {
    return row == 0 && batches.isEmpty();
  }

  /** Encodes the rows on all threads. */
  public void appendTo(TableBuilder builder) {
    endBatch();
    builder.appendAll(
        batches.stream().<RowProducer>map(rows -> into -> into.accept(rows)).iterator());
  }

  private SqlType nextType() {
    if (column == types.length) {
      throw wrongWidth("more");
    }
    return types[column];
  }

  private Vector[] columns() {
    Vector[] current = columns;
    if (current == null) {
      current = new Vector[types.length];
      for (int i = 0; i < types.length; i++) {
        boolean isWide = types[i].isWideDecimal() || types[i].kind() == SqlType.Kind.INTERVAL;
        current[i] =
            new Vector(
                memory.newLongs(BATCH_ROWS),
                null,
                isWide ? memory.newLongs(BATCH_ROWS) : null,
                types[i].isText() ? new StringPool(memory) : null);
      }
      columns = current;
    }
    return current;
  }

  private void endBatch() {
    if (row > 0) {
      batches.add(new Rows(List.of(Objects.requireNonNull(columns)), row));
    }
    columns = null;
    row = 0;
  }

  private SqlException wrongWidth(String given) {
    return dropRow(
        ErrorCode.INVALID_ARGUMENT,
        "a row needs %d values, but this one has %s".formatted(types.length, given));
  }

  private SqlException dropRow(ErrorCode code, String message) {
    column = 0;
    return new SqlException(code, message);
  }

  /** Drops all rows. The buffer can be filled again. */
  @Override
  public void close() {
    batches.clear();
    columns = null;
    row = 0;
    column = 0;
    memory.close();
  }
}
