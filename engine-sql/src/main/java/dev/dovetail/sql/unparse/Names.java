package dev.dovetail.sql.unparse;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Hands out names that differ from each other, whatever their case. */
final class Names {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final int LONGEST_MADE_UP = 32;

  /** The words that Dovetail, DuckDB or Spark does not take as a name in every place. */
  private static final Set<String> KEYWORDS =
      Set.of(
          """
          all analyse analyze and anti any apply array as asc asof asymmetric at authorization between
          binary both by case cast check cluster collate collation column columns concurrently connect
          constraint create cross cube current_catalog current_date current_role current_schema
          current_time current_timestamp current_user default deferrable desc describe distinct
          distribute div do else end escape except exclude exists extract false fetch filter for
          foreign freeze from full generated glob group grouping having if ignore ilike in initially
          inner intersect interval into is isnull join lambda lateral leading left like limit localtime
          localtimestamp map minus natural not notnull null offset on only or order outer over overlaps
          partition pivot pivot_longer pivot_wider placing position positional primary qualify range
          recursive references regexp replace respect returning right rlike rollup row rows sample
          select semi session_user show similar some sort straight_join struct summarize symmetric
          table tablesample then time timestamp to top trailing true try_cast union unique unknown
          unpack unpivot user using values variadic verbose when where window with within xor
          """
              .strip()
              .split("\\s+"));

  private final Set<String> taken = new HashSet<>();

  /** The name itself if it is free, or else the name with a number. */
  String unique(String name) {
    String candidate = name;
    for (int number = 2; !taken.add(key(candidate)); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }

  static String key(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  static boolean needsQuotes(String name) {
    return !PLAIN.matcher(name).matches() || KEYWORDS.contains(key(name));
  }

  /** A name for the table in a file: its own, or that of its folder if it is a pattern. */
  static String ofFile(String path) {
    return madeUpFrom(
        Arrays.stream(path.split("[/\\\\]"))
            .takeWhile(part -> !part.contains("*"))
            .reduce("file", (_, last) -> last)
            .replaceFirst("\\..*", ""));
  }

  /** A name for what has only a description: {@code sum(l_tax)} becomes {@code sum_l_tax}. */
  static String madeUpFrom(String description) {
    if (description.equals("count(*)")) {
      return "row_count";
    }
    if (!needsQuotes(description)) {
      return description;
    }
    StringBuilder name = new StringBuilder();
    for (String word : key(description).split("[^a-z0-9_]+")) {
      if (PLAIN.matcher(word).matches() && name.length() + word.length() < LONGEST_MADE_UP) {
        name.append(name.isEmpty() ? "" : "_").append(word);
      }
    }
    return name.isEmpty() ? "value" : name + (needsQuotes(name.toString()) ? "_value" : "");
  }
}
