package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.INTEGER;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.eval.RowKernel;
import java.text.Normalizer;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Functions that edit, compare and encode text, a row at a time. */
final class TextEditFunctions {
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

  private TextEditFunctions() {}

  static void define(Library library) {
    library
        .function("overlay")
        .takes(VARCHAR, VARCHAR, BIGINT, BIGINT)
        .optional(1)
        .mayFail()
        .rows(TextEditFunctions::overlay);
    library
        .function("levenshtein")
        .takes(VARCHAR, VARCHAR)
        .returns(BIGINT)
        .cost(500)
        .rows(TextEditFunctions::editDistance);
    library
        .function("strip_accents")
        .takes(VARCHAR)
        .cost(200)
        .rows(row -> withoutAccents(row.text(0)));
    library
        .function("to_hex")
        .takes(INTEGER)
        .when(arguments -> arguments.getFirst().type().precision() <= INTEGER.precision())
        .returns(VARCHAR)
        .rows(row -> Integer.toHexString((int) row.slot(0)));
    library
        .function("to_hex")
        .takes(BIGINT)
        .returns(VARCHAR)
        .rows(row -> Long.toHexString(row.slot(0)));
    library
        .function("gen_random_uuid", "uuid")
        .returns(VARCHAR)
        .isVolatile()
        .rows(_ -> UUID.randomUUID().toString());
    RegexFunctions.defineSearches(library);
  }

  private static String overlay(RowKernel.Row row) {
    String text = row.text(0);
    String placed = row.text(1);
    int length = text.codePointCount(0, text.length());
    if (row.slot(2) < 1) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "overlay counts from 1, not from " + row.slot(2));
    }
    long replaced = row.size() > 3 ? row.slot(3) : placed.codePointCount(0, placed.length());
    String passed =
        TextFunctions.firstCodePoints(
            text, Math.clamp(Math.addExact(row.slot(2) - 1, replaced), 0, length));
    return TextFunctions.firstCodePoints(text, Math.min(length, row.slot(2) - 1))
        + placed
        + text.substring(passed.length());
  }

  /** The fewest insertions, deletions and replacements, from a table of which one row is kept. */
  private static long editDistance(RowKernel.Row row) {
    int[] target = row.text(1).codePoints().toArray();
    int[] distances = IntStream.rangeClosed(0, target.length).toArray();
    for (int letter : row.text(0).codePoints().toArray()) {
      row.cancellation().check();
      int diagonal = distances[0]++;
      for (int i = 1; i <= target.length; i++) {
        int replacing = diagonal + (letter == target[i - 1] ? 0 : 1);
        diagonal = distances[i];
        distances[i] = Math.min(replacing, 1 + Math.min(distances[i], distances[i - 1]));
      }
    }
    return distances[target.length];
  }

  private static String withoutAccents(String text) {
    String bare = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
    return Normalizer.normalize(bare, Normalizer.Form.NFC);
  }
}
