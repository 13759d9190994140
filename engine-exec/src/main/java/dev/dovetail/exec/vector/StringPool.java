package dev.dovetail.exec.vector;

import dev.dovetail.exec.memory.MemoryAccount;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * UTF-8 strings laid end to end in pages. Each has a number, its code: string {@code code} spans
 * {@code bytes(code)[start(code), end(code))}.
 *
 * <p>Most pools have one page, and their codes count from 0. A pool that outgrows its page starts
 * another, so it can hold more than a Java array does, and never moves what it has. A new page
 * skips to the next multiple of 1,024 codes, which lets a short directory find any code's page:
 *
 * <pre>
 *   code      0    1    2 ... 1023    1024  1025
 *   offsets   0    3    8 ...    0       0     4    7
 *   page      "onethree"                "fourten"
 * </pre>
 *
 * <p>A pool is scratch space that its owner clears for each batch, until it is {@link #freeze
 * frozen}. A frozen pool never changes, so its codes may be kept in place of the text. A {@link
 * #isDictionary dictionary} is a frozen pool without repeats, so equal codes mean equal strings.
 */
public final class StringPool {
  /** Bytes kept readable past the last string, so that kernels may load whole words or vectors. */
  public static final int PADDING = 64;

  /** The text of one batch is not counted up to this size. */
  public static final int UNCOUNTED_BYTES = 1 << 20;

  public static final StringPool EMPTY = new StringPool(MemoryAccount.unlimited()).freeze();

  /** One entry of the directory serves 2 to this power of codes. */
  private static final int DIRECTORY_SHIFT = 10;

  private static final int CACHED_STRINGS = 16_384;

  /** Strings up to this length are copied as a fixed number of words. */
  private static final int SHORT_BYTES = 32;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final MemoryAccount memory;
  private final int pageBytes;
  private byte[] lastPage;
  private int firstCodeOfLastPage;

  /** The directory; null while there is one page. */
  private byte @Nullable [][] pages;

  /** Pays for the pages after the first, which {@link #clear} drops. */
  private @Nullable MemoryAccount laterPages;

  private int[] offsets;
  private int size;
  private @Nullable MemoryAccount payerWhenLarge;
  private boolean frozen;
  private boolean dictionary;

  /** A pool that keeps to one page, and so to consecutive codes, for its first gigabyte. */
  public StringPool(MemoryAccount memory) {
    this(1 << 30, memory);
  }

  /** A pool whose first page grows to {@code pageBytes}. A longer string gets a page of its own. */
  public StringPool(int pageBytes, MemoryAccount memory) {
    this.memory = memory;
    this.pageBytes = pageBytes;
    this.lastPage = memory.grow(new byte[0], PADDING);
    this.offsets = memory.newInts(2);
  }

  /** A pool for one batch at a time, which counts against the account only once it is large. */
  static StringPool scratch(MemoryAccount payerWhenLarge) {
    StringPool pool = new StringPool(MemoryAccount.unlimited());
    pool.payerWhenLarge = payerWhenLarge;
    return pool;
  }

  /** Every code is below this. With one page, it is the number of strings. */
  public int size() {
    return size;
  }

  public boolean hasOnePage() {
    return pages == null;
  }

  /** The page that holds a string. Adding a string may replace this array. */
  public byte[] bytes(int code) {
    byte[][] directory = pages;
    return directory == null ? lastPage : directory[code >>> DIRECTORY_SHIFT];
  }

  /** The page that new strings go to. Adding a string may replace this array. */
  public byte[] lastPage() {
    return lastPage;
  }

  /** {@code size() + 1} positions, each within its page. Adding a string may replace this array. */
  public int[] offsets() {
    return offsets;
  }

  public int start(int code) {
    return offsets[code];
  }

  public int end(int code) {
    return offsets[code + 1];
  }

  /** Negative only for the first of the codes that are skipped between two pages. */
  public int length(int code) {
    return offsets[code + 1] - offsets[code];
  }

  /** The bytes of the strings that {@code codes[from, to)} name. */
  public long lengthOf(long[] codes, boolean @Nullable [] nulls, int from, int to) {
    long total = 0;
    for (int row = from; row < to; row++) {
      total += nulls != null && nulls[row] ? 0 : length((int) codes[row]);
    }
    return total;
  }

  /** The bytes in use in the last page. */
  public int byteCount() {
    return offsets[size];
  }

  public String get(int code) {
    return new String(bytes(code), start(code), length(code), StandardCharsets.UTF_8);
  }

  /**
   * Brings the strings of a batch into the processor's cache, if this pool is too large to be there
   * already. A loop that does nothing else waits for many cache misses at once.
   */
  void prefetch(long[] codes, boolean @Nullable [] nulls, int count) {
    if (size <= CACHED_STRINGS) {
      return;
    }
    int sum = 0;
    for (int i = 0; i < count; i++) {
      int code = nulls != null && nulls[i] ? 0 : (int) codes[i];
      byte[] page = bytes(code);
      sum += page[offsets[code]] + page[offsets[code + 1]];
    }
    // The compiler would drop reads whose result is unused. This is as good as never true.
    if (sum == Integer.MIN_VALUE) {
      Thread.onSpinWait();
    }
  }

  /** Orders by unsigned bytes, which for UTF-8 is the order of code points. */
  public int compare(int code, StringPool other, int otherCode) {
    return Arrays.compareUnsigned(
        bytes(code),
        start(code),
        end(code),
        other.bytes(otherCode),
        other.start(otherCode),
        other.end(otherCode));
  }

  public boolean isEqual(int code, StringPool other, int otherCode) {
    return Arrays.equals(
        bytes(code),
        start(code),
        end(code),
        other.bytes(otherCode),
        other.start(otherCode),
        other.end(otherCode));
  }

  /** Appends a string and returns its code. */
  public int add(byte[] source, int from, int length) {
    ensureRoom(1, length);
    System.arraycopy(source, from, lastPage, offsets[size], length);
    return commit(length);
  }

  public int add(StringPool source, int code) {
    return add(source.bytes(code), source.start(code), source.length(code));
  }

  /**
   * Appends {@code count} consecutive strings of another pool, and returns the first one's code.
   */
  public int addAll(StringPool source, int firstCode, int count) {
    ensureRoom(count, source.offsets[firstCode + count] - source.offsets[firstCode]);
    return copyConsecutive(source, firstCode, count);
  }

  /** Copies the strings that {@code codes[from, to)} name, and replaces those codes by its own. */
  public void addAndRecode(
      StringPool source, long[] codes, boolean @Nullable [] nulls, int from, int to) {
    long total = source.lengthOf(codes, nulls, from, to);
    // This saves growing the first page step by step.
    ensureRoom(to - from, Math.min(total, Math.max(0, pageBytes - PADDING - byteCount())));
    boolean consecutive = to > from && codes[to - 1] - codes[from] == to - 1 - from;
    if (!consecutive && byteCount() + total + PADDING <= lastPage.length) {
      copyScattered(source, codes, nulls, from, to);
    } else {
      copyByRuns(source, codes, nulls, from, to);
    }
  }

  private void copyByRuns(
      StringPool source, long[] codes, boolean @Nullable [] nulls, int from, int to) {
    int row = from;
    while (row < to) {
      if (nulls != null && nulls[row]) {
        codes[row++] = 0;
        continue;
      }
      int first = (int) codes[row];
      ensureRoom(to - row, source.length(first));
      // Strings that lie side by side in the source, as a scan's do, are copied in one go.
      int room = lastPage.length - PADDING - byteCount();
      int count = 1;
      while (row + count < to
          && codes[row + count] == first + count
          && (nulls == null || !nulls[row + count])
          && source.end(first + count) - source.start(first) <= room) {
        count++;
      }
      int code = copyConsecutive(source, first, count);
      for (int i = 0; i < count; i++) {
        codes[row++] = code + i;
      }
    }
  }

  /**
   * For strings that all fit the last page. Scattered strings are seldom in the processor's cache,
   * and a loop without calls lets it wait for many at once. The padding makes it safe to copy too
   * much.
   */
  private void copyScattered(
      StringPool source, long[] codes, boolean @Nullable [] nulls, int from, int to) {
    byte[] target = lastPage;
    int added = size;
    int end = offsets[added];
    for (int row = from; row < to; row++) {
      if (nulls != null && nulls[row]) {
        codes[row] = 0;
        continue;
      }
      int code = (int) codes[row];
      int length = source.length(code);
      if (length <= SHORT_BYTES) {
        byte[] page = source.bytes(code);
        int start = source.start(code);
        for (int at = 0; at < SHORT_BYTES; at += Long.BYTES) {
          WORDS.set(target, end + at, (long) WORDS.get(page, start + at));
        }
      } else {
        System.arraycopy(source.bytes(code), source.start(code), target, end, length);
      }
      end += length;
      codes[row] = added++;
      offsets[added] = end;
    }
    size = added;
  }

  private int copyConsecutive(StringPool source, int firstCode, int count) {
    int start = source.offsets[firstCode];
    int length = source.offsets[firstCode + count] - start;
    System.arraycopy(source.bytes(firstCode), start, lastPage, offsets[size], length);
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

  /**
   * Makes room for a caller who writes straight into {@link #lastPage()} at {@link #byteCount()}.
   * What the caller has written there and not yet committed is kept.
   */
  public void ensureRoom(int moreStrings, long moreBytes) {
    assert !frozen;
    if (offsets[size] + moreBytes + PADDING > lastPage.length) {
      makeRoomForBytes(moreBytes);
    }
    if (size + 1L + moreStrings > offsets.length) {
      offsets = memory.grow(offsets, size + 1L + moreStrings);
      listLastPage();
    }
  }

  private void makeRoomForBytes(long moreBytes) {
    int used = offsets[size];
    long needed = used + moreBytes + PADDING;
    if (used == 0 || needed <= pageBytes) {
      lastPage = (laterPages != null ? laterPages : payerFor(needed)).grow(lastPage, needed);
    } else {
      laterPages = laterPages != null ? laterPages : payerFor(needed).temporary();
      byte[] page = laterPages.grow(new byte[0], Math.max(pageBytes, moreBytes + PADDING));
      System.arraycopy(lastPage, used, page, 0, lastPage.length - used);
      pages = pages != null ? pages : new byte[0][];
      offsets = memory.grow(offsets, firstCodeOfPageAfter(size) + 1);
      listLastPage();
      firstCodeOfLastPage = (int) firstCodeOfPageAfter(size);
      Arrays.fill(offsets, size + 1, firstCodeOfLastPage + 1, 0);
      size = firstCodeOfLastPage;
      lastPage = page;
    }
    listLastPage();
  }

  private MemoryAccount payerFor(long bytes) {
    return payerWhenLarge != null && bytes > UNCOUNTED_BYTES ? payerWhenLarge : memory;
  }

  /** At least one code is skipped, since its offset marks the end of the string before it. */
  private static long firstCodeOfPageAfter(long codes) {
    return (codes >>> DIRECTORY_SHIFT) + 1 << DIRECTORY_SHIFT;
  }

  /** Enters the last page in the directory, for its own codes and all that there is room for. */
  private void listLastPage() {
    if (pages != null) {
      int entries = (offsets.length >>> DIRECTORY_SHIFT) + 1;
      pages = pages.length < entries ? Arrays.copyOf(pages, entries) : pages;
      Arrays.fill(pages, firstCodeOfLastPage >>> DIRECTORY_SHIFT, entries, lastPage);
    }
  }

  /**
   * A frozen pool with the strings of several, whose pages it shares: no text is copied.
   *
   * @param firstCodes receives, for each pool, what to add to its codes
   */
  public static StringPool concatenate(
      List<StringPool> pools, int[] firstCodes, MemoryAccount memory) {
    StringPool whole = new StringPool(memory);
    long codes = pools.stream().mapToLong(pool -> firstCodeOfPageAfter(pool.size)).sum();
    whole.offsets = memory.newInts(codes + 1);
    byte[][] directory = new byte[(int) (codes >>> DIRECTORY_SHIFT) + 1][];
    for (int i = 0; i < pools.size(); i++) {
      StringPool pool = pools.get(i);
      assert pool.frozen;
      firstCodes[i] = whole.size;
      System.arraycopy(pool.offsets, 0, whole.offsets, whole.size, pool.size + 1);
      for (int code = 0; code <= pool.size; code += 1 << DIRECTORY_SHIFT) {
        directory[whole.size + code >>> DIRECTORY_SHIFT] = pool.bytes(code);
      }
      whole.size += (int) firstCodeOfPageAfter(pool.size);
    }
    whole.pages = directory;
    directory[directory.length - 1] = whole.lastPage;
    return whole.freeze();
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
    if (laterPages != null) {
      lastPage = bytes(0);
      laterPages.close();
      laterPages = null;
      pages = null;
      firstCodeOfLastPage = 0;
    }
    size = 0;
  }

  /** A dictionary of the distinct strings so far, in this pool's arrays. Needs one page. */
  public StringPool viewAsDictionary() {
    return extension(memory).freezeAsDictionary();
  }

  /**
   * A pool that starts with these strings, in the same arrays, and can take more. It writes past
   * their end, so at most one extension of a pool may be added to. Needs one page.
   */
  public StringPool extension(MemoryAccount payer) {
    assert hasOnePage();
    StringPool longer = new StringPool(payer);
    longer.lastPage = lastPage;
    longer.offsets = offsets;
    longer.size = size;
    return longer;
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
