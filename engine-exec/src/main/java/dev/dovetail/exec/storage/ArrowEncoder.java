package dev.dovetail.exec.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;

/** Turns a chunk's worth of one column into an Arrow vector of the narrowest type that holds it. */
final class ArrowEncoder {
  private final BufferAllocator allocator;

  ArrowEncoder(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /**
   * Encodes anything but codes, in at least {@code minWidth} bytes. It may overwrite NULL slots.
   */
  ColumnChunk encode(Vector source, int count, SqlType type, int minWidth) {
    if (type.isText()) {
      return text(source, count);
    }
    if (type.isFloating()) {
      return doubles(source, count);
    }
    boolean wide =
        type.kind() == SqlType.Kind.INTERVAL
            || minWidth == WideChunk.WIDTH
            || needsUpperHalves(source, count);
    return wide ? wide(source, count) : integers(source, count, minWidth, null);
  }

  ColumnChunk integers(Vector source, int count, int minWidth, @Nullable Dictionary dictionary) {
    long[] values = source.values();
    int nullCount = fillNullSlots(source, count);
    long min = values[0];
    long max = values[0];
    for (int i = 0; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    int width = Math.max(minWidth, NarrowIntegers.widthOf(min, max));
    try (ArrowBuf validity = validity(source, count);
        ArrowBuf data = allocator.buffer((long) count * width)) {
      NarrowIntegers.write(values, count, width, ColumnChunk.segmentOf(data));
      FieldVector vector = load(integerVector(width), count, nullCount, List.of(validity, data));
      return new IntegerChunk(vector, nullCount, min, max, dictionary);
    }
  }

  /** Integers, codes or doubles without NULLs, in the encoding of {@code model}. */
  ColumnChunk likeColumn(
      ColumnChunk model, int count, long min, long max, Consumer<MemorySegment> fill) {
    int width = model instanceof IntegerChunk ? model.width() : Double.BYTES;
    try (ArrowBuf validity = validity(new Vector(), count);
        ArrowBuf data = allocator.buffer((long) count * width)) {
      fill.accept(ColumnChunk.segmentOf(data));
      List<ArrowBuf> buffers = List.of(validity, data);
      return model instanceof IntegerChunk integers
          ? new IntegerChunk(
              load(integerVector(width), count, 0, buffers), 0, min, max, integers.dictionary())
          : new DoubleChunk(load(doubleVector(), count, 0, buffers), 0);
    }
  }

  /** The same codes, sharing their memory, as codes into a later version of their dictionary. */
  ColumnChunk withDictionary(ColumnChunk codes, Dictionary dictionary) {
    List<ArrowBuf> buffers =
        List.of(codes.vector().getValidityBuffer(), codes.vector().getDataBuffer());
    FieldVector vector =
        load(integerVector(codes.width()), codes.rowCount(), codes.nullCount(), buffers);
    return new IntegerChunk(vector, codes.nullCount(), codes.min(), codes.max(), dictionary);
  }

  ColumnChunk text(Vector source, int count) {
    StringPool pool = source.strings();
    long[] codes = source.values();
    int[] ends = new int[count + 1];
    int nullCount = 0;
    boolean consecutive = true;
    for (int i = 0; i < count; i++) {
      boolean isNull = source.isNull(i);
      consecutive &= isNull || codes[i] == i - nullCount;
      nullCount += isNull ? 1 : 0;
      ends[i + 1] = Math.addExact(ends[i], isNull ? 0 : pool.length((int) codes[i]));
    }
    try (ArrowBuf validity = validity(source, count);
        ArrowBuf offsets = allocator.buffer((count + 1L) * Integer.BYTES);
        ArrowBuf data = allocator.buffer(Math.max(1, ends[count]))) {
      MemorySegment.copy(ends, 0, ColumnChunk.segmentOf(offsets), JAVA_INT_UNALIGNED, 0, count + 1);
      MemorySegment bytes = ColumnChunk.segmentOf(data);
      if (consecutive) {
        MemorySegment.copy(pool.bytes(0), 0, bytes, JAVA_BYTE, 0, ends[count]);
      }
      for (int i = 0; !consecutive && i < count; i++) {
        if (ends[i + 1] > ends[i]) {
          MemorySegment.copy(
              pool.bytes((int) codes[i]),
              pool.start((int) codes[i]),
              bytes,
              JAVA_BYTE,
              ends[i],
              ends[i + 1] - ends[i]);
        }
      }
      return new TextChunk(
          load(textVector(), count, nullCount, List.of(validity, offsets, data)), nullCount);
    }
  }

  private ColumnChunk doubles(Vector source, int count) {
    int nullCount = fillNullSlots(source, count);
    try (ArrowBuf validity = validity(source, count);
        ArrowBuf data = allocator.buffer((long) count * Double.BYTES)) {
      NarrowIntegers.write(source.values(), count, Double.BYTES, ColumnChunk.segmentOf(data));
      return new DoubleChunk(
          load(doubleVector(), count, nullCount, List.of(validity, data)), nullCount);
    }
  }

  private ColumnChunk wide(Vector source, int count) {
    try (ArrowBuf validity = validity(source, count);
        ArrowBuf data = allocator.buffer((long) count * WideChunk.WIDTH)) {
      MemorySegment halves = ColumnChunk.segmentOf(data);
      int nullCount = 0;
      for (int i = 0; i < count; i++) {
        boolean isNull = source.isNull(i);
        nullCount += isNull ? 1 : 0;
        halves.setAtIndex(JAVA_LONG_UNALIGNED, 2L * i, isNull ? 0 : source.values()[i]);
        halves.setAtIndex(JAVA_LONG_UNALIGNED, 2L * i + 1, isNull ? 0 : source.highAt(i));
      }
      return new WideChunk(
          load(wideVector(), count, nullCount, List.of(validity, data)), nullCount);
    }
  }

  /** An empty vector of the Arrow type that such a column is stored in. */
  FieldVector newVector(SqlType type, boolean coded, int width) {
    if (type.isText() && !coded) {
      return textVector();
    }
    if (type.isFloating()) {
      return doubleVector();
    }
    return width == WideChunk.WIDTH ? wideVector() : integerVector(width);
  }

  private FieldVector integerVector(int width) {
    return switch (width) {
      case 1 -> new TinyIntVector("", allocator);
      case 2 -> new SmallIntVector("", allocator);
      case 4 -> new IntVector("", allocator);
      default -> new BigIntVector("", allocator);
    };
  }

  private FieldVector doubleVector() {
    return new Float8Vector("", allocator);
  }

  private FieldVector wideVector() {
    return new FixedSizeBinaryVector("", allocator, WideChunk.WIDTH);
  }

  private FieldVector textVector() {
    return new VarCharVector("", allocator);
  }

  /** Gives the vector references of its own to the buffers. */
  static FieldVector load(FieldVector vector, int count, int nullCount, List<ArrowBuf> buffers) {
    vector.loadFieldBuffers(new ArrowFieldNode(count, nullCount), buffers);
    return vector;
  }

  private ArrowBuf validity(Vector source, int count) {
    ArrowBuf buffer = allocator.buffer((long) Math.ceilDiv(count, Long.SIZE) * Long.BYTES);
    MemorySegment bits = ColumnChunk.segmentOf(buffer).fill((byte) -1);
    boolean[] nulls = source.nulls();
    for (int i = 0; nulls != null && i < count; i++) {
      if (nulls[i]) {
        bits.set(JAVA_BYTE, i >>> 3, (byte) (bits.get(JAVA_BYTE, i >>> 3) & ~(1 << (i & 7))));
      }
    }
    return buffer;
  }

  /** Copies a real value to the slots of NULLs, so that they widen no range, and counts them. */
  private static int fillNullSlots(Vector source, int count) {
    boolean[] nulls = source.nulls();
    if (nulls == null) {
      return 0;
    }
    long[] values = source.values();
    int first = 0;
    while (first < count && nulls[first]) {
      first++;
    }
    long filler = first < count ? values[first] : 0;
    int nullCount = 0;
    for (int i = 0; i < count; i++) {
      values[i] = nulls[i] ? filler : values[i];
      nullCount += nulls[i] ? 1 : 0;
    }
    return nullCount;
  }

  private static boolean needsUpperHalves(Vector source, int count) {
    for (int i = 0; source.high() != null && i < count; i++) {
      if (source.highAt(i) != source.values()[i] >> 63 && !source.isNull(i)) {
        return true;
      }
    }
    return false;
  }
}
