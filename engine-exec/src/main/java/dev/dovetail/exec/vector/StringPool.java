package dev.dovetail.exec.vector;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.WorkScope;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * UTF-8 strings laid end to end and numbered from 0: string {@code code} spans {@code
 * bytes()[start(code), end(code))}.
 *
 * <p>A pool is scratch space that its owner clears for each batch, until it is {@link #freeze
 * frozen}. A frozen pool never changes, so its codes may be kept in place of the text. A {@link
 * #isDictionary dictionary} is a frozen pool without repeats, so equal codes mean equal strings.
 */
public final class StringPool {
  /** Bytes kept readable past the last string, so that kernels may load whole words or vectors. */
  public static final int PADDING = 64;

  public static final StringPool EMPTY = new StringPool(MemoryAccount.unlimited()).freeze();

  private final MemoryAccount memory;
  private byte[] bytes;
  private int[] offsets;
  private int size;
  private boolean scratch;
  private boolean frozen;
  private boolean dictionary;

  public StringPool(MemoryAccount memory) {
    this.memory = memory;
    this.bytes = memory.grow(new byte[0], PADDING);
    this.offsets = memory.newInts(2);
  }

  /**
   * A pool for one batch at a time, which counts against the {@link WorkScope} once it is large.
   */
  static StringPool scratch() {
    StringPool pool = new StringPool(MemoryAccount.unlimited());
    pool.scratch = true;
    return pool;
  }

  public int size() {
    return size;
  }

  /** Adding a string may replace this array. */
  public byte[] bytes() {
    return bytes;
  }

  /** {@code size() + 1} positions in {@link #bytes()}. Adding a string may replace this array. */
  public int[] offsets() {
    return offsets;
  }

  public int start(int code) {
    return offsets[code];
  }

  public int end(int code) {
    return offsets[code + 1];
  }

  public int length(int code) {
    return offsets[code + 1] - offsets[code];
  }

  public int byteCount() {
    return offsets[size];
  }

  public String get(int code) {
    return new String(bytes, start(code), length(code), StandardCharsets.UTF_8);
  }

  /** Orders by unsigned bytes, which for UTF-8 is the order of code points. */
  public int compare(int code, StringPool other, int otherCode) {
    return Arrays.compareUnsigned(
        bytes, start(code), end(code), other.bytes, other.start(otherCode), other.end(otherCode));
  }

  public boolean isEqual(int code, StringPool other, int otherCode) {
    return Arrays.equals(
        bytes, start(code), end(code), other.bytes, other.start(otherCode), other.end(otherCode));
  }

  /** Appends a string and returns its code. */
  public int add(byte[] source, int from, int length) {
    ensureRoom(1, length);
    System.arraycopy(source, from, bytes, offsets[size], length);
    return commit(length);
  }

  public int add(StringPool source, int code) {
    return add(source.bytes, source.start(code), source.length(code));
  }

  /**
   * Appends {@code count} consecutive strings of another pool, and returns the first one's code.
   */
  public int addAll(StringPool source, int firstCode, int count) {
    int start = source.offsets[firstCode];
    int length = source.offsets[firstCode + count] - start;
    ensureRoom(count, length);
    System.arraycopy(source.bytes, start, bytes, offsets[size], length);
    int shift = offsets[size] - start;
    for (int i = 1; i <= count; i++) {
      offsets[size + i] = source.offsets[firstCode + i] + shift;
    }
    size += count;
    return size - count;
  }

  public int add(String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    return add(utf8, 0, utf8.length);
  }

  /** Makes room for a caller who writes straight into {@link #bytes()} at {@link #byteCount()}. */
  public void ensureRoom(int moreStrings, long moreBytes) {
    assert !frozen;
    long needed = offsets[size] + moreBytes + PADDING;
    if (needed > bytes.length) {
      boolean large = scratch && needed > WorkScope.UNCOUNTED_BYTES;
      bytes = (large ? WorkScope.current().scratch() : memory).grow(bytes, needed);
    }
    offsets = memory.grow(offsets, size + 1L + moreStrings);
  }

  /** Takes the next {@code length} bytes, written after {@link #ensureRoom}, as a new string. */
  public int commit(int length) {
    offsets[size + 1] = offsets[size] + length;
    return size++;
  }

  /** Takes strings whose bytes and offsets were both written after {@link #ensureRoom}. */
  public void commitAll(int strings) {
    size += strings;
  }

  public void clear() {
    assert !frozen;
    size = 0;
  }

  public StringPool freeze() {
    frozen = true;
    return this;
  }

  /** Freezes a pool whose strings the caller knows to be distinct. They need not be in order. */
  public StringPool freezeAsDictionary() {
    dictionary = true;
    return freeze();
  }

  public boolean isFrozen() {
    return frozen;
  }

  public boolean isDictionary() {
    return dictionary;
  }
}
