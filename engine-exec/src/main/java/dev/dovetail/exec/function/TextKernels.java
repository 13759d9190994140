package dev.dovetail.exec.function;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.Kernel;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.kernel.ByteSearch;
import dev.dovetail.exec.kernel.Utf8;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The text functions that are common enough to work on UTF-8 bytes, with no String per row. */
final class TextKernels {
  private static final int ASCII_CASE_BIT = 0x20;
  private static final int LETTERS = 26;

  /** Longer than any text, and small enough that sums of positions cannot overflow. */
  private static final long FAR = Integer.MAX_VALUE;

  private TextKernels() {}

  /** A start before 1 uses up part of the length, as in the standard. */
  static void substring(Vector[] arguments, int count, Vector out) {
    StringPool source = arguments[0].strings();
    StringPool target = out.resetStrings();
    target.ensureRoom(count, (long) Long.BYTES * count);
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      int code = (int) arguments[0].values()[i];
      long start = arguments[1].values()[i];
      int to = source.end(code);
      int from = Utf8.forward(source.bytes(code), source.start(code), to, Math.max(start, 1) - 1);
      if (arguments.length > 2) {
        long length = arguments[2].values()[i];
        if (length < 0) {
          throw new SqlException(
              ErrorCode.INVALID_ARGUMENT, "a substring's length must not be negative");
        }
        to =
            Utf8.forward(
                source.bytes(code),
                from,
                to,
                Math.max(0, length + Math.min(start, 0)) - (start < 1 ? 1 : 0));
      }
      out.values()[i] = append(source.bytes(code), from, to - from, target, count - i);
    }
  }

  /** Copies short text as one word. The target has, and keeps, a word of room for each row left. */
  private static int append(byte[] source, int from, int length, StringPool target, int rowsLeft) {
    if (length <= Long.BYTES) {
      Utf8.putWord(target.lastPage(), target.byteCount(), Utf8.word(source, from));
      return target.commit(length);
    }
    target.ensureRoom(rowsLeft, length + (long) Long.BYTES * rowsLeft);
    return target.add(source, from, length);
  }

  /** The left or right end. A negative length is the number to leave off the other end. */
  static void end(Vector[] arguments, boolean left, int count, Vector out) {
    StringPool source = arguments[0].strings();
    StringPool target = out.resetStrings();
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      int code = (int) arguments[0].values()[i];
      int from = source.start(code);
      int to = source.end(code);
      long length = Math.clamp(arguments[1].values()[i], -FAR, FAR);
      int cut =
          left == (length >= 0)
              ? Utf8.forward(source.bytes(code), from, to, Math.abs(length))
              : Utf8.backward(source.bytes(code), from, to, Math.abs(length));
      out.values()[i] =
          left
              ? target.add(source.bytes(code), from, cut - from)
              : target.add(source.bytes(code), cut, to - cut);
    }
  }

  static void length(Vector[] arguments, int count, Vector out) {
    StringPool pool = arguments[0].strings();
    for (int i = 0; i < count; i++) {
      int code = (int) arguments[0].values()[i];
      out.values()[i] =
          out.isNull(i) ? 0 : Utf8.length(pool.bytes(code), pool.start(code), pool.end(code));
    }
  }

  static void byteLength(Vector[] arguments, int count, Vector out) {
    StringPool pool = arguments[0].strings();
    for (int i = 0; i < count; i++) {
      out.values()[i] = out.isNull(i) ? 0 : pool.length((int) arguments[0].values()[i]);
    }
  }

  static void upper(Vector[] arguments, int count, Vector out) {
    changeCase(arguments[0], 'a', Character::toUpperCase, count, out);
  }

  static void lower(Vector[] arguments, int count, Vector out) {
    changeCase(arguments[0], 'A', Character::toLowerCase, count, out);
  }

  static String mapCodePoints(String text, IntUnaryOperator change) {
    int[] changed = text.codePoints().map(change).toArray();
    return new String(changed, 0, changed.length);
  }

  private static void changeCase(
      Vector text, char firstChanged, IntUnaryOperator change, int count, Vector out) {
    StringPool source = text.strings();
    StringPool target = out.resetStrings();
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      int code = (int) text.values()[i];
      if (Utf8.isAscii(source.bytes(code), source.start(code), source.end(code))) {
        int added = target.add(source, code);
        flipAsciiCase(target.lastPage(), target.start(added), target.end(added), firstChanged);
        out.values()[i] = added;
      } else {
        out.values()[i] = target.add(mapCodePoints(source.get(code), change));
      }
    }
  }

  private static void flipAsciiCase(byte[] bytes, int from, int to, char first) {
    for (int i = from; i < to; i++) {
      int letter = bytes[i] - first;
      bytes[i] ^= (byte) (((~letter & (letter - LETTERS)) >> 31) & ASCII_CASE_BIT);
    }
  }

  /** Strips any of the second argument's characters, or else spaces. */
  static Kernel trim(boolean leading, boolean trailing, EvalContext context) {
    return (arguments, count, out) ->
        trim(arguments, leading, trailing, count, out, context.cancellation());
  }

  private static void trim(
      Vector[] arguments,
      boolean leading,
      boolean trailing,
      int count,
      Vector out,
      Cancellation cancellation) {
    StringPool source = arguments[0].strings();
    StringPool target = out.resetStrings();
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      int code = (int) arguments[0].values()[i];
      int from = source.start(code);
      int to = source.end(code);
      byte[] bytes = source.bytes(code);
      while (leading
          && from < to
          && isStripped(
              bytes, from, Utf8.forward(bytes, from, to, 1), arguments, i, cancellation)) {
        from = Utf8.forward(bytes, from, to, 1);
      }
      while (trailing
          && from < to
          && isStripped(bytes, Utf8.backward(bytes, from, to, 1), to, arguments, i, cancellation)) {
        to = Utf8.backward(bytes, from, to, 1);
      }
      out.values()[i] = target.add(bytes, from, to - from);
    }
  }

  private static boolean isStripped(
      byte[] bytes, int from, int to, Vector[] arguments, int row, Cancellation cancellation) {
    if (arguments.length == 1) {
      return bytes[from] == ' ';
    }
    StringPool set = arguments[1].strings();
    int code = (int) arguments[1].values()[row];
    cancellation.check();
    for (int at = set.start(code); at + to - from <= set.end(code); at++) {
      if (Arrays.equals(bytes, from, to, set.bytes(code), at, at + to - from)) {
        return true;
      }
    }
    return false;
  }

  /** Where the second argument first lies in the first, or just whether it does; else 0. */
  static Kernel search(boolean position, EvalContext context) {
    return (arguments, count, out) ->
        search(arguments, position, count, out, context.cancellation());
  }

  private static void search(
      Vector[] arguments, boolean position, int count, Vector out, Cancellation cancellation) {
    StringPool pool = arguments[0].strings();
    StringPool needles = arguments[1].strings();
    byte[] needle = {};
    int needleCode = -1;
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      if (arguments[1].values()[i] != needleCode) {
        needleCode = (int) arguments[1].values()[i];
        needle = copyOf(needles, needleCode);
      }
      int code = (int) arguments[0].values()[i];
      int found =
          ByteSearch.indexOf(
              pool.bytes(code), pool.start(code), pool.end(code), needle, cancellation);
      out.values()[i] =
          found < 0 ? 0 : position ? Utf8.length(pool.bytes(code), pool.start(code), found) + 1 : 1;
    }
  }

  private static byte[] copyOf(StringPool pool, int code) {
    return Arrays.copyOfRange(pool.bytes(code), pool.start(code), pool.end(code));
  }

  /** The first argument, with the third wherever it has the second. */
  static Kernel replace(EvalContext context) {
    return (arguments, count, out) -> replace(arguments, count, out, context.cancellation());
  }

  private static void replace(
      Vector[] arguments, int count, Vector out, Cancellation cancellation) {
    StringPool source = arguments[0].strings();
    StringPool replacements = arguments[2].strings();
    StringPool target = out.resetStrings();
    byte[] needle = {};
    int needleCode = -1;
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      if (arguments[1].values()[i] != needleCode) {
        needleCode = (int) arguments[1].values()[i];
        needle = copyOf(arguments[1].strings(), needleCode);
      }
      int code = (int) arguments[0].values()[i];
      int replacement = (int) arguments[2].values()[i];
      int added = replacements.length(replacement);
      byte[] bytes = source.bytes(code);
      int from = source.start(code);
      int to = source.end(code);
      // The hits are counted first, so that a result too large is refused before it is built.
      int first =
          needle.length == 0 ? -1 : ByteSearch.indexOf(bytes, from, to, needle, cancellation);
      int hits = 0;
      for (int at = first; at >= 0; hits++) {
        at = ByteSearch.indexOf(bytes, at + needle.length, to, needle, cancellation);
      }
      long length = to - from + (long) hits * (added - needle.length);
      RowKernel.checkTextSize((double) (target.byteCount() + length));
      target.ensureRoom(1, length);
      byte[] page = target.lastPage();
      int end = target.byteCount();
      for (int hit = 0; hit < hits; hit++) {
        int at = hit == 0 ? first : ByteSearch.indexOf(bytes, from, to, needle, cancellation);
        System.arraycopy(bytes, from, page, end, at - from);
        end += at - from;
        System.arraycopy(
            replacements.bytes(replacement), replacements.start(replacement), page, end, added);
        end += added;
        from = at + needle.length;
      }
      System.arraycopy(bytes, from, page, end, to - from);
      out.values()[i] = target.commit((int) length);
    }
  }

  /** Whether the first argument starts, or else ends, with the second. */
  static void hasEnd(Vector[] arguments, boolean atStart, int count, Vector out) {
    StringPool pool = arguments[0].strings();
    StringPool ends = arguments[1].strings();
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      int code = (int) arguments[0].values()[i];
      int endCode = (int) arguments[1].values()[i];
      int length = ends.length(endCode);
      int from = atStart ? pool.start(code) : pool.end(code) - length;
      boolean has =
          length <= pool.length(code)
              && Arrays.equals(
                  pool.bytes(code),
                  from,
                  from + length,
                  ends.bytes(endCode),
                  ends.start(endCode),
                  ends.end(endCode));
      out.values()[i] = has ? 1 : 0;
    }
  }

  /** Joins the arguments that are not NULL, in the rows that are not NULL already. */
  static void concatenate(Vector[] arguments, int count, Vector out) {
    StringPool target = out.resetStrings();
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      long length = 0;
      for (Vector part : arguments) {
        length += part.isNull(i) ? 0 : part.strings().length((int) part.values()[i]);
      }
      RowKernel.checkTextSize((double) (target.byteCount() + length));
      target.ensureRoom(1, length);
      int position = target.byteCount();
      for (Vector part : arguments) {
        if (!part.isNull(i)) {
          StringPool pool = part.strings();
          int code = (int) part.values()[i];
          System.arraycopy(
              pool.bytes(code), pool.start(code), target.lastPage(), position, pool.length(code));
          position += pool.length(code);
        }
      }
      out.values()[i] = target.commit((int) length);
    }
  }
}
