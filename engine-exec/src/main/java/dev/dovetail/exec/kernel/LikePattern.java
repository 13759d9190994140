package dev.dovetail.exec.kernel;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A LIKE pattern, matched on UTF-8 bytes. The {@code %} signs cut it into segments. The first is
 * pinned to the start of the text and the last to its end; each one between takes the earliest
 * place it fits, since that leaves the most room for the rest. So nothing is ever retried, and the
 * cost is at worst the text's length times the pattern's.
 */
public final class LikePattern {
  /** No escape character. */
  public static final int NO_ESCAPE = -1;

  /** Stands for {@code _} in a segment. UTF-8 never uses this byte. */
  private static final byte ANY = (byte) 0xFF;

  private record Segment(byte[] bytes, boolean literal, int codePoints) {
    static Segment of(byte[] bytes) {
      boolean literal = true;
      for (byte value : bytes) {
        literal &= value != ANY;
      }
      byte[] padded = Arrays.copyOf(bytes, bytes.length + Long.BYTES);
      return new Segment(bytes, literal, Utf8.length(padded, 0, bytes.length));
    }
  }

  private final Segment[] segments;
  private final byte[] needle;
  private final Cancellation cancellation;

  public LikePattern(String pattern, int escape, Cancellation cancellation) {
    this.cancellation = cancellation;
    List<Segment> found = new ArrayList<>();
    ByteArrayOutputStream segment = new ByteArrayOutputStream();
    boolean escaped = false;
    for (int symbol : pattern.codePoints().toArray()) {
      if (escaped || (symbol != escape && symbol != '%' && symbol != '_')) {
        segment.writeBytes(Character.toString(symbol).getBytes(StandardCharsets.UTF_8));
      } else if (symbol != escape && symbol == '_') {
        segment.write(ANY);
      } else if (symbol != escape) {
        found.add(Segment.of(segment.toByteArray()));
        segment.reset();
      }
      escaped = !escaped && symbol == escape;
    }
    if (escaped) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "a LIKE pattern must not end with its escape character");
    }
    found.add(Segment.of(segment.toByteArray()));
    segments = found.toArray(Segment[]::new);
    needle = longestInnerLiteral(segments);
  }

  /** Whether {@link #matchConsecutive} applies: a literal floats between two {@code %} signs. */
  public boolean searches() {
    return needle.length > 0 && segments[0].bytes.length == 0;
  }

  /** The array must be padded as {@link ByteSearch} asks. */
  public boolean matches(byte[] text, int from, int to) {
    int position = matchAt(segments[0], text, from, to);
    if (position < 0 || segments.length == 1) {
      return position == to;
    }
    Segment last = segments[segments.length - 1];
    int end =
        last.literal ? to - last.bytes.length : Utf8.backward(text, position, to, last.codePoints);
    if (end < position || matchAt(last, text, end, to) != to) {
      return false;
    }
    for (int i = 1; i < segments.length - 1 && position >= 0; i++) {
      position = find(segments[i], text, position, end);
    }
    return position >= 0;
  }

  /**
   * Flags {@code count} strings that lie end to end, from {@code offsets[first]} on. One search
   * runs across all their bytes, and only the strings in which it stops are looked at.
   */
  public void matchConsecutive(byte[] text, int[] offsets, int first, int count, long[] flags) {
    Arrays.fill(flags, 0, count, 0);
    flagStringsWithNeedle(text, offsets, first, count, flags);
    for (int i = 0; i < count; i++) {
      if (flags[i] != 0 && !matches(text, offsets[first + i], offsets[first + i + 1])) {
        flags[i] = 0;
      }
    }
  }

  private void flagStringsWithNeedle(
      byte[] text, int[] offsets, int first, int count, long[] flags) {
    int end = offsets[first + count];
    for (int code = first, hit;
        (hit = ByteSearch.indexOf(text, offsets[code], end, needle, cancellation)) >= 0;
        code++) {
      while (offsets[code + 1] <= hit) {
        code++;
      }
      flags[code - first] = 1;
    }
  }

  /** Where the segment's earliest match ends, or -1. */
  private int find(Segment segment, byte[] text, int from, int to) {
    if (segment.literal) {
      int start = ByteSearch.indexOf(text, from, to, segment.bytes, cancellation);
      return start < 0 ? -1 : start + segment.bytes.length;
    }
    for (int start = from; start < to; start = Utf8.forward(text, start, to, 1)) {
      cancellation.check();
      int end = matchAt(segment, text, start, to);
      if (end >= 0) {
        return end;
      }
    }
    return -1;
  }

  /** Where the segment ends if it matches at {@code from}, or -1. */
  private static int matchAt(Segment segment, byte[] text, int from, int to) {
    int position = from;
    for (byte wanted : segment.bytes) {
      if (position >= to || (wanted != text[position] && wanted != ANY)) {
        return -1;
      }
      position = wanted == ANY ? Utf8.forward(text, position, to, 1) : position + 1;
    }
    return position;
  }

  private static byte[] longestInnerLiteral(Segment[] segments) {
    byte[] longest = {};
    for (int i = 1; i < segments.length - 1; i++) {
      if (segments[i].literal && segments[i].bytes.length > longest.length) {
        longest = segments[i].bytes;
      }
    }
    return longest;
  }
}
