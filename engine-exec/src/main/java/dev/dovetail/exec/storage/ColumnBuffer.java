package dev.dovetail.exec.storage;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects one column of the chunk that one thread is filling, and is reused for its next. */
final class ColumnBuffer {
  private final SqlType type;
  private final MemoryAccount memory;
  private final @Nullable TextBuffer text;
  private long[] values = {};
  private boolean[] nulls = {};
  private long[] high = {};
  private boolean hasNulls;
  private int size;

  ColumnBuffer(SqlType type, @Nullable DictionaryBuilder dictionary, MemoryAccount memory) {
    this.type = type;
    this.memory = memory;
    this.text = type.isText() ? new TextBuffer(dictionary, memory) : null;
  }

  boolean isText() {
    return text != null;
  }

  /** The bytes that the text would take without a dictionary. */
  long textBytes() {
    return text == null ? 0 : text.byteCount();
  }

  void append(Vector source, int from, int count) {
    values = memory.grow(values, size + count);
    nulls = memory.grow(nulls, values.length);
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null) {
      System.arraycopy(sourceNulls, from, nulls, size, count);
      hasNulls = true;
    }
    System.arraycopy(source.values(), from, values, size, count);
    if (text != null) {
      text.add(source.strings(), values, nulls, size, size + count);
    }
    if (hasUpperHalves()) {
      high = memory.grow(high, values.length);
      for (int i = 0; i < count; i++) {
        high[size + i] = source.highAt(from + i);
      }
    }
    size += count;
  }

  /** Overwrites the given rows, among those collected, with the first rows of {@code source}. */
  void overwrite(int[] rows, int count, Vector source) {
    int end = size;
    append(source, 0, count);
    for (int i = 0; i < count; i++) {
      values[rows[i]] = values[end + i];
      nulls[rows[i]] = nulls[end + i];
      if (hasUpperHalves()) {
        high[rows[i]] = high[end + i];
      }
    }
    Arrays.fill(nulls, end, size, false);
    size = end;
  }

  /** Encodes the rows collected, and starts again. */
  ColumnChunk seal(ArrowEncoder encoder) {
    StringPool pool = text == null ? null : text.pool();
    Vector rows = new Vector(values, hasNulls ? nulls : null, hasUpperHalves() ? high : null, pool);
    Dictionary dictionary = text == null ? null : text.finishAsCodes(values, nulls, size);
    ColumnChunk sealed;
    if (dictionary != null) {
      sealed = encoder.integers(rows, size, 1, dictionary);
    } else {
      sealed = encoder.encode(rows, size, type, 1);
      if (text != null) {
        text.clear();
      }
    }
    Arrays.fill(nulls, 0, hasNulls ? size : 0, false);
    hasNulls = false;
    size = 0;
    return sealed;
  }

  private boolean hasUpperHalves() {
    return type.isWideDecimal() || type.kind() == SqlType.Kind.INTERVAL;
  }
}
