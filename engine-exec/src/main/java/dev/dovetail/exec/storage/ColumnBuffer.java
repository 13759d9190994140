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
  private final @Nullable DictionaryBuilder dictionary;
  private final MemoryAccount memory;
  private long[] values = {};
  private boolean[] nulls = {};
  private long[] high = {};
  private final @Nullable StringInterner text;
  private boolean hasNulls;
  private int size;

  /** The bytes that the text would take without a dictionary. */
  private long textBytes;

  ColumnBuffer(SqlType type, @Nullable DictionaryBuilder dictionary, MemoryAccount memory) {
    this.type = type;
    this.dictionary = dictionary;
    this.memory = memory;
    this.text = type.isText() ? new StringInterner(memory) : null;
  }

  long textBytes() {
    return textBytes;
  }

  void append(Vector source, int from, int count) {
    values = memory.grow(values, size + count);
    nulls = memory.grow(nulls, values.length);
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null) {
      System.arraycopy(sourceNulls, from, nulls, size, count);
      hasNulls = true;
    }
    if (text != null) {
      appendText(source, from, count, text);
    } else {
      System.arraycopy(source.values(), from, values, size, count);
    }
    if (hasUpperHalves()) {
      high = memory.grow(high, values.length);
      for (int i = 0; i < count; i++) {
        high[size + i] = source.highAt(from + i);
      }
    }
    size += count;
  }

  private void appendText(Vector source, int from, int count, StringInterner interner) {
    boolean removeRepeats = dictionary != null && !dictionary.isAbandoned();
    long[] codes = source.values();
    for (int i = 0; i < count; i++) {
      if (nulls[size + i]) {
        values[size + i] = 0;
        continue;
      }
      StringPool pool = source.strings();
      int code = (int) codes[from + i];
      values[size + i] =
          removeRepeats ? interner.intern(pool, code) : interner.pool().add(pool, code);
      textBytes += pool.length(code);
    }
  }

  /** Encodes the rows collected, and starts again. */
  ColumnChunk seal(ArrowEncoder encoder) {
    StringPool pool = text == null ? null : text.pool();
    Vector rows = new Vector(values, hasNulls ? nulls : null, hasUpperHalves() ? high : null, pool);
    int[] codes = dictionary == null || pool == null ? null : dictionary.codesOf(pool);
    ColumnChunk sealed;
    if (dictionary != null && codes != null) {
      for (int i = 0; i < size; i++) {
        values[i] = codes[(int) values[i]];
      }
      sealed = encoder.integers(rows, size, 1, dictionary.dictionary());
    } else {
      sealed = encoder.encode(rows, size, type, 1);
    }
    if (text != null) {
      text.clear();
    }
    Arrays.fill(nulls, 0, hasNulls ? size : 0, false);
    hasNulls = false;
    textBytes = 0;
    size = 0;
    return sealed;
  }

  private boolean hasUpperHalves() {
    return type.isWideDecimal() || type.kind() == SqlType.Kind.INTERVAL;
  }
}
