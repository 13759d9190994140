package dev.dovetail.sql.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Translates the spellings that pg_dump puts in place of what a schema's author wrote.
 *
 * <pre>
 *   x = ANY ((ARRAY['a', 'b'])::text[])     x IN ('a', 'b')
 *   x &lt;&gt; ALL (ARRAY[1, 2])                  x NOT IN (1, 2)
 *   pg_catalog.setval('s'::regclass, 3)     setval('s', 3)
 *   (day)::timestamp with time zone         (day)::timestamp
 * </pre>
 */
final class DumpSpellings {
  private DumpSpellings() {}

  /** The last of the tokens is of kind END. */
  static List<Lexeme> translate(List<Lexeme> in) {
    List<Lexeme> out = new ArrayList<>(in.size());
    for (int i = 0; i < in.size(); ) {
      Lexeme token = in.get(i);
      boolean callsBuiltIn =
          token.text().equalsIgnoreCase("pg_catalog") && is(in, i + 1, ".") && is(in, i + 3, "(");
      if (callsBuiltIn || (token.is("::") && in.get(i + 1).text().equalsIgnoreCase("regclass"))) {
        i += 2;
      } else if (castsDateToZonedTime(in, i)) {
        out.addAll(in.subList(i, i + 3));
        i += 6;
      } else if ((token.is("=") && is(in, i + 1, "ANY"))
          || (token.is("<>") && is(in, i + 1, "ALL"))) {
        i = membership(in, i, out);
      } else {
        out.add(in.get(i++));
      }
    }
    return out;
  }

  /**
   * PostgreSQL adds this cast to a date in {@code date_trunc} or {@code to_char}. It moves no
   * clock.
   */
  private static boolean castsDateToZonedTime(List<Lexeme> in, int first) {
    return is(in, first, ")")
        && is(in, first + 1, "::")
        && is(in, first + 2, "TIMESTAMP")
        && is(in, first + 3, "WITH")
        && is(in, first + 4, "TIME")
        && is(in, first + 5, "ZONE");
  }

  /** Translates the comparison at {@code first} if it has an array. Returns where to go on. */
  private static int membership(List<Lexeme> in, int first, List<Lexeme> out) {
    int array = first + 2;
    while (is(in, array, "(")) {
      array++;
    }
    int depth = array - first - 2;
    int closer = array;
    if (depth > 0 && is(in, array, "ARRAY") && is(in, array + 1, "[")) {
      while (closer < in.size() && !in.get(closer).is("]")) {
        closer++;
      }
    }
    // Only parentheses and casts of the whole array may follow.
    int end = closer + 1;
    for (;
        is(in, closer, "]") && depth > 0 && end < in.size() && mayFollowArray(in.get(end));
        end++) {
      depth -= in.get(end).is(")") ? 1 : 0;
    }
    if (depth > 0 || !is(in, closer, "]")) {
      out.add(in.get(first));
      return first + 1;
    }
    int at = in.get(first).start();
    if (in.get(first).is("<>")) {
      out.add(Lexeme.implied("NOT", at));
    }
    out.add(Lexeme.implied("IN", at));
    out.add(in.get(first + 2));
    out.addAll(in.subList(array + 2, closer));
    out.add(in.get(end - 1));
    return end;
  }

  private static boolean mayFollowArray(Lexeme token) {
    return List.of(")", "::", "[", "]", "TEXT", "VARCHAR", "BPCHAR", "CHARACTER", "VARYING")
        .contains(token.text().toUpperCase(Locale.ROOT));
  }

  private static boolean is(List<Lexeme> tokens, int index, String key) {
    return index < tokens.size() && tokens.get(index).is(key);
  }
}
