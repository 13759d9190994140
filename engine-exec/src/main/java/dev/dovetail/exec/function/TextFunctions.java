package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.BOOLEAN;
import static dev.dovetail.core.type.SqlType.INTEGER;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.Casts;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.vector.ColumnShape;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of text. Positions and lengths count code points, from 1. */
final class TextFunctions {
  private static final double BYTE_LOOP = 10;

  private TextFunctions() {}

  static void define(Library library) {
    defineOnBytes(library);
    defineConcatenation(library);
    defineOnStrings(library);
  }

  private static void defineOnBytes(Library library) {
    library
        .function("substring", "substr")
        .takes(VARCHAR, BIGINT, BIGINT)
        .optional(1)
        .when(arguments ->
            arguments.size() == 2
                || (arguments.get(2) instanceof Literal(_, Long length) && length >= 0))
        .cost(BYTE_LOOP)
        .kernel(TextKernels::substring);
    library
        .function("substring", "substr")
        .takes(VARCHAR, BIGINT, BIGINT)
        .optional(1)
        .mayFail()
        .cost(BYTE_LOOP)
        .kernel(TextKernels::substring);
    RegexFunctions.defineSubstring(library);
    library
        .function("left")
        .takes(VARCHAR, BIGINT)
        .cost(BYTE_LOOP)
        .kernel((arguments, count, out) -> TextKernels.end(arguments, true, count, out));
    library
        .function("right")
        .takes(VARCHAR, BIGINT)
        .cost(BYTE_LOOP)
        .kernel((arguments, count, out) -> TextKernels.end(arguments, false, count, out));
    library
        .function("length", "char_length", "character_length", "len")
        .takes(VARCHAR)
        .returns(INTEGER)
        .cost(BYTE_LOOP)
        .kernel(TextKernels::length);
    library
        .function("octet_length")
        .takes(VARCHAR)
        .returns(INTEGER)
        .kernel(TextKernels::byteLength);
    library.function("upper").takes(VARCHAR).cost(BYTE_LOOP).kernel(TextKernels::upper);
    library.function("lower").takes(VARCHAR).cost(BYTE_LOOP).kernel(TextKernels::lower);
    library
        .function("trim", "btrim")
        .takes(VARCHAR, VARCHAR)
        .optional(1)
        .cost(BYTE_LOOP)
        .kernels(context -> TextKernels.trim(true, true, context));
    library
        .function("ltrim")
        .takes(VARCHAR, VARCHAR)
        .optional(1)
        .cost(BYTE_LOOP)
        .kernels(context -> TextKernels.trim(true, false, context));
    library
        .function("rtrim")
        .takes(VARCHAR, VARCHAR)
        .optional(1)
        .cost(BYTE_LOOP)
        .kernels(context -> TextKernels.trim(false, true, context));
    library
        .function("strpos", "instr")
        .takes(VARCHAR, VARCHAR)
        .returns(INTEGER)
        .cost(BYTE_LOOP)
        .kernels(context -> TextKernels.search(true, context));
    library
        .function("contains")
        .takes(VARCHAR, VARCHAR)
        .returns(BOOLEAN)
        .cost(BYTE_LOOP)
        .kernels(context -> TextKernels.search(false, context));
    library
        .function("replace")
        .takes(VARCHAR, VARCHAR, VARCHAR)
        .cost(2 * BYTE_LOOP)
        .kernels(TextKernels::replace);
    library
        .function("starts_with")
        .takes(VARCHAR, VARCHAR)
        .returns(BOOLEAN)
        .cost(BYTE_LOOP)
        .kernel((arguments, count, out) -> TextKernels.hasEnd(arguments, true, count, out));
    library
        .function("ends_with")
        .takes(VARCHAR, VARCHAR)
        .returns(BOOLEAN)
        .cost(BYTE_LOOP)
        .kernel((arguments, count, out) -> TextKernels.hasEnd(arguments, false, count, out));
  }

  private static void defineConcatenation(Library library) {
    library
        .function("||")
        .takes("VARCHAR, any", TextFunctions::asTheyAre)
        .when(arguments ->
            arguments.size() == 2
                && arguments.stream()
                    .anyMatch(argument ->
                        argument.type().isText() || argument.type().kind() == SqlType.Kind.NULL))
        .returns(VARCHAR)
        .cost(BYTE_LOOP)
        .compiled(site ->
            CompiledExpr.strict(VARCHAR, null, false, asText(site), _ -> TextKernels::concatenate));
    ColumnShape neverNull = ColumnShape.of(VARCHAR).withNullable(false);
    library
        .function("concat")
        .takes("any, ...", TextFunctions::asTheyAre)
        .when(arguments -> !arguments.isEmpty())
        .returns(VARCHAR)
        .seesNulls()
        .cost(BYTE_LOOP)
        .compiled(site ->
            CompiledExpr.nullAware(neverNull, false, asText(site), _ -> TextKernels::concatenate));
    library
        .function("concat_ws")
        .takes("VARCHAR, any, ...", TextFunctions::asTheyAre)
        .when(arguments -> arguments.size() >= 2)
        .returns(VARCHAR)
        .seesNulls()
        .cost(4 * BYTE_LOOP)
        .compiled(site -> {
          List<CompiledExpr> texts = asText(site);
          return CompiledExpr.nullAware(
              ColumnShape.of(VARCHAR),
              false,
              texts,
              context -> new RowKernel(context, texts, VARCHAR, TextFunctions::join));
        });
  }

  private static void defineOnStrings(Library library) {

    library.function("translate").takes(VARCHAR, VARCHAR, VARCHAR).rows(TextFunctions::translate);
    library
        .function("reverse")
        .takes(VARCHAR)
        .rows(row -> new StringBuilder(row.text(0)).reverse().toString());
    library.function("initcap").takes(VARCHAR).rows(row -> capitalizeWords(row.text(0)));
    library
        .function("repeat")
        .takes(VARCHAR, BIGINT)
        .mayFail()
        .rows(row -> repeat(row.text(0), row.slot(1), row));
    library
        .function("lpad")
        .takes(VARCHAR, BIGINT, VARCHAR)
        .optional(1)
        .mayFail()
        .rows(row -> pad(row, true));
    library
        .function("rpad")
        .takes(VARCHAR, BIGINT, VARCHAR)
        .optional(1)
        .mayFail()
        .rows(row -> pad(row, false));
    library
        .function("split_part")
        .takes(VARCHAR, VARCHAR, BIGINT)
        .mayFail()
        .rows(row -> splitPart(row.text(0), row.text(1), row.slot(2)));
    library
        .function("ascii")
        .takes(VARCHAR)
        .returns(INTEGER)
        .rows(row -> (long) row.text(0).codePoints().findFirst().orElse(0));
    library
        .function("chr")
        .takes(BIGINT)
        .returns(VARCHAR)
        .mayFail()
        .rows(row -> character(row.slot(0)));
    library.function("md5").takes(VARCHAR).cost(200).rows(row -> md5(row.text(0)));
  }

  private static List<SqlType> asTheyAre(List<Expr> arguments) {
    return arguments.stream().map(Expr::type).toList();
  }

  private static List<CompiledExpr> asText(VectorFunction.Site site) {
    return site.arguments().stream()
        .map(argument -> Casts.compile(argument, VARCHAR, false, site.fastPaths()))
        .toList();
  }

  private static @Nullable String join(RowKernel.Row row) {
    if (row.isNull(0)) {
      return null;
    }
    String separator = row.text(0);
    row.checkValueSize((double) separator.length() * (row.size() - 2));
    return IntStream.range(1, row.size())
        .filter(i -> !row.isNull(i))
        .mapToObj(row::text)
        .collect(Collectors.joining(separator));
  }

  private static String translate(RowKernel.Row row) {
    String text = row.text(0);
    String from = row.text(1);
    int[] replacements = row.text(2).codePoints().toArray();
    StringBuilder result = new StringBuilder();
    for (int symbol : text.codePoints().toArray()) {
      row.cancellation().check();
      int at = from.indexOf(symbol);
      int index = at < 0 ? -1 : from.codePointCount(0, at);
      if (index < replacements.length) {
        result.appendCodePoint(index < 0 ? symbol : replacements[index]);
      }
    }
    return result.toString();
  }

  private static String capitalizeWords(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int symbol : text.codePoints().toArray()) {
      result.appendCodePoint(
          inWord ? Character.toLowerCase(symbol) : Character.toUpperCase(symbol));
      inWord = Character.isLetterOrDigit(symbol);
    }
    return result.toString();
  }

  private static String repeat(String text, long times, RowKernel.Row row) {
    if (text.isEmpty() || times <= 0) {
      return "";
    }
    row.checkValueSize((double) text.length() * times);
    return text.repeat((int) times);
  }

  private static String pad(RowKernel.Row row, boolean onLeft) {
    String text = row.text(0);
    long length = Math.max(0, row.slot(1));
    String fill = row.size() > 2 ? row.text(2) : " ";
    long missing = length - text.codePointCount(0, text.length());
    if (missing <= 0) {
      return firstCodePoints(text, length);
    }
    if (fill.isEmpty()) {
      return text;
    }
    int fillLength = fill.codePointCount(0, fill.length());
    String padding =
        repeat(fill, missing / fillLength, row) + firstCodePoints(fill, missing % fillLength);
    return onLeft ? padding + text : text + padding;
  }

  static String firstCodePoints(String text, long count) {
    return text.substring(0, text.offsetByCodePoints(0, (int) count));
  }

  private static String splitPart(String text, String separator, long field) {
    if (field == 0) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "split_part counts fields from 1, or from -1 at the end");
    }
    List<String> fields = new ArrayList<>();
    int from = 0;
    for (int at = separator.isEmpty() ? -1 : text.indexOf(separator);
        at >= 0;
        at = text.indexOf(separator, from)) {
      fields.add(text.substring(from, at));
      from = at + separator.length();
    }
    fields.add(text.substring(from));
    long index = field > 0 ? field - 1 : fields.size() + field;
    return index >= 0 && index < fields.size() ? fields.get((int) index) : "";
  }

  static String character(long codePoint) {
    if (codePoint < 1
        || codePoint > Character.MAX_CODE_POINT
        || Character.getType((int) codePoint) == Character.SURROGATE) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "chr: " + codePoint + " is not a character's code point");
    }
    return Character.toString((int) codePoint);
  }

  private static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new SqlException(ErrorCode.UNSUPPORTED, "this JVM does not provide MD5", e);
    }
  }
}
