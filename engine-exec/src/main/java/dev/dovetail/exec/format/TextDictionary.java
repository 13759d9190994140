package dev.dovetail.exec.format;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All values of a text column that has few, in one sorted dictionary for all splits of all files.
 * Conditions and grouping then work on codes, as they do in a stored table, and the range of a
 * split's codes lets a scan skip it.
 */
final class TextDictionary {
  static final int MOST_ENTRIES = 1 << 16;

  private final StringPool pool = new StringPool(MemoryAccount.unlimited());
  private final Map<String, Integer> codes = new HashMap<>();
  private final List<IntSummaryStatistics> codesBySplit;

  private TextDictionary(Set<String> distinct, List<List<String>> textsBySplit) {
    distinct.stream().sorted().forEach(text -> codes.put(text, pool.add(text)));
    pool.freezeAsDictionary();
    this.codesBySplit =
        textsBySplit.stream()
            .map(texts -> texts.stream().mapToInt(this::codeOf).summaryStatistics())
            .toList();
  }

  /** Null if there are no texts, or too many. */
  static @Nullable TextDictionary of(List<List<String>> textsBySplit) {
    Set<String> distinct = new HashSet<>();
    textsBySplit.forEach(distinct::addAll);
    return distinct.isEmpty() || distinct.size() > MOST_ENTRIES
        ? null
        : new TextDictionary(distinct, textsBySplit);
  }

  StringPool pool() {
    return pool;
  }

  ZoneMap zoneMap(int split, long nullCount) {
    IntSummaryStatistics own = codesBySplit.get(split);
    return own.getCount() == 0
        ? ZoneMap.allNull(nullCount)
        : new ZoneMap(own.getMin(), own.getMax(), nullCount);
  }

  private int codeOf(String text) {
    Integer code = codes.get(text);
    if (code == null) {
      throw new IllegalStateException("a text is missing from its dictionary");
    }
    return code;
  }

  /** Translates one reader's codes into the dictionary's. */
  final class Recoder {
    private final Vector out = new Vector();
    private @Nullable StringPool source;
    private long[] translation = {};

    /** The result is valid until the next call. */
    Vector apply(Vector values, int count) {
      StringPool own = values.strings();
      if (own != source || !own.isFrozen()) {
        source = own;
        translation = new long[own.size()];
        Arrays.setAll(translation, code -> codeOf(own.get(code)));
      }
      long[] from = values.values();
      long[] to = out.reset(count);
      long[] table = translation;
      boolean[] nulls = values.nulls();
      for (int row = 0; row < count; row++) {
        to[row] = nulls != null && nulls[row] ? 0 : table[(int) from[row]];
      }
      out.addNullsOf(values, count);
      out.useStrings(pool);
      return out;
    }
  }
}
