package dev.dovetail.exec.eval;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Utf8;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.StringPool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs text of up to seven bytes into a long, with its length in the top byte, so that testing it
 * for equality is a test on longs. Longer text gets a length that no short text has.
 */
final class ShortTexts {
  private static final int LONGEST = Long.BYTES - 1;

  private ShortTexts() {}

  /** The words for these strings, or null unless all are short. */
  static long @Nullable [] wordsOf(List<Object> texts) {
    StringPool pool = new StringPool(MemoryAccount.unlimited());
    long[] words = new long[texts.size()];
    for (int i = 0; i < words.length; i++) {
      int code = pool.add((String) texts.get(i));
      if (pool.length(code) > LONGEST) {
        return null;
      }
      words[i] = word(pool, code);
    }
    return words;
  }

  static CompiledExpr asWords(CompiledExpr text) {
    return CompiledExpr.strict(
        SqlType.BIGINT,
        null,
        true,
        List.of(text),
        _ ->
            (arguments, count, out) -> {
              StringPool pool = arguments[0].strings();
              long[] codes = arguments[0].values();
              long[] words = out.values();
              for (int i = 0; i < count; i++) {
                words[i] = out.isNull(i) ? 0 : word(pool, (int) codes[i]);
              }
            });
  }

  private static long word(StringPool pool, int code) {
    long length = Math.min(pool.length(code), LONGEST + 1);
    long bytes = Utf8.word(pool.bytes(code), pool.start(code)) & ((1L << (Byte.SIZE * length)) - 1);
    return (length << (Byte.SIZE * LONGEST)) | bytes;
  }
}
