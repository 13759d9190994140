package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.file.FileFormats;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.sql.parse.Lexeme.Kind;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.FromNode;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the operands that JSqlParser sees as one placeholder: names, literals and set phrases. */
final class Operands {
  private static final Set<String> INTERVAL_UNITS =
      Keywords.words(
          "MILLENNIUM CENTURY DECADE YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND");
  private static final Set<String> CLOCKS =
      Keywords.words("CURRENT_DATE CURRENT_TIMESTAMP LOCALTIMESTAMP");

  /** The table functions that read files, each with its format. */
  static final Map<String, String> FILE_READERS = fileReaders();

  private final QueryParser parser;
  private final Tokens tokens;

  Operands(QueryParser parser, Tokens tokens) {
    this.parser = parser;
    this.tokens = tokens;
  }

  private static Map<String, String> fileReaders() {
    Map<String, String> readers = new LinkedHashMap<>();
    for (FileFormat format : FileFormats.ALL) {
      readers.put("READ_" + format.name(), format.extensions().getFirst());
    }
    readers.put("READ_CSV_AUTO", "csv");
    readers.put("READ_JSON_AUTO", "json");
    readers.put("READ_NDJSON", "json");
    return Collections.unmodifiableMap(readers);
  }

  /** What the next operand means; null, with nothing read, if it is an ordinary call. */
  @Nullable Object read(Cursor in) {
    Lexeme token = in.peek();
    int at = token.start();
    return switch (token.kind()) {
      case NUMBER -> number(in, false);
      case STRING -> text(in.take().text(), at);
      case PARAMETER -> new ExprNode.Parameter(tokens.parameterIndex(in.take()), at);
      case WORD, QUOTED_NAME ->
          (in.peek(1).is("(") && !TypeNames.startsLiteral(in)) || in.sees("GROUPING", "SETS", "(")
              ? phrase(in)
              : word(in);
      case SYMBOL, UNTERMINATED, MALFORMED, END -> {
        if (!in.accept("*")) {
          throw in.unexpected();
        }
        yield new ExprNode.Star("", at);
      }
    };
  }

  /** The number that comes next, in the narrowest of INTEGER, BIGINT, DECIMAL and DOUBLE. */
  static ExprNode number(Cursor in, boolean negative) {
    String text = (negative ? "-" : "") + in.peek().text();
    Literal value = Numbers.parse(text);
    if (value == null) {
      throw in.error(ErrorCode.OUT_OF_RANGE, "this number is out of range");
    }
    return new ExprNode.Constant(value, in.take().start());
  }

  private ExprNode word(Cursor in) {
    Lexeme word = in.peek();
    int at = word.start();
    if (in.accept("NULL")) {
      return new ExprNode.Constant(Literal.nullOf(SqlType.NULL), at);
    }
    if (in.accept("TRUE") || in.accept("FALSE")) {
      return new ExprNode.Constant(Literal.of(word.is("TRUE")), at);
    }
    if (CLOCKS.contains(word.key())) {
      in.take();
      return new ExprNode.FunctionCall(
          word.is("CURRENT_DATE") ? "current_date" : "now", List.of(), at);
    }
    if (word.is("INTERVAL") && startsInterval(in)) {
      return interval(in);
    }
    if (TypeNames.startsLiteral(in)) {
      return TypeNames.readTarget(in).cast(text(in.take().text(), at), false, at);
    }
    if (!in.seesName()) {
      throw in.unexpected();
    }
    return dottedName(in);
  }

  private static ExprNode dottedName(Cursor in) {
    int at = in.offset();
    Identifier qualifier = null;
    Identifier name = in.name();
    while (in.accept(".")) {
      if (qualifier != null) {
        in.checkSchema(qualifier);
      }
      qualifier = name;
      if (in.accept("*")) {
        return new ExprNode.Star(qualifier.text(), at);
      }
      name = in.name();
    }
    return new ExprNode.Name(qualifier == null ? "" : qualifier.text(), name.text(), at);
  }

  /** A word with parentheses after it. */
  private @Nullable Object phrase(Cursor in) {
    Lexeme word = in.peek();
    int at = word.start();
    String format = FILE_READERS.get(word.key());
    if (format != null) {
      return file(arguments(in), format, at);
    }
    return switch (word.key()) {
      case "CAST", "TRY_CAST" -> cast(arguments(in), word.is("TRY_CAST"), at);
      case "EXISTS" -> new ExprNode.Exists(parser.query(arguments(in)), at);
      case "ANY", "SOME", "ALL" ->
          new Respeller.Quantifier(parser.query(arguments(in)), word.is("ALL"));
      case "EXTRACT" -> extract(arguments(in), at);
      case "SUBSTRING" -> substring(arguments(in), at);
      case "TRIM" -> trim(arguments(in), at);
      case "OVERLAY" -> isOverlayPhrase(in) ? overlay(arguments(in), at) : null;
      case "POSITION" -> position(arguments(in), at);
      case "ROW" -> new ExprNode.Row(parser.expressions(arguments(in)), at);
      case "INTERVAL" -> interval(in);
      case "LEFT", "RIGHT", "LIKE", "ILIKE" -> null;
      default -> in.seesName() ? null : word(in);
    };
  }

  private static Cursor arguments(Cursor in) {
    in.take();
    return in.group();
  }

  private ExprNode cast(Cursor in, boolean lenient, int at) {
    ExprNode operand = parser.expression(in.until("AS"));
    in.expect("AS");
    TypeNames.Target target = TypeNames.readTarget(in);
    in.expectEnd();
    return target.cast(operand, lenient, at);
  }

  private ExprNode extract(Cursor in, int at) {
    String unit = in.peek().kind() == Kind.STRING ? in.take().text() : in.name().lowerCase();
    in.expect("FROM");
    return new ExprNode.FunctionCall(
        "date_part", List.of(text(unit, at), parser.expression(in)), at);
  }

  private ExprNode substring(Cursor in, int at) {
    List<ExprNode> arguments = parser.expressions(in.until("FROM", "FOR", "SIMILAR"));
    boolean quotedPattern =
        in.sees("FROM")
            && in.peek(1).kind() == Kind.STRING
            && Numbers.parse(in.peek(1).text().strip()) == null;
    if (in.sees("SIMILAR") || (quotedPattern && in.peek(2).is("FOR"))) {
      throw in.unsupported("SUBSTRING with a SIMILAR pattern");
    }
    if (arguments.size() == 1 && !in.atEnd()) {
      arguments.add(
          in.accept("FROM")
              ? parser.expression(in.until("FOR"))
              : new ExprNode.Constant(Literal.integer(1), at));
      if (in.accept("FOR")) {
        arguments.add(parser.expression(in));
      }
    }
    in.expectEnd();
    return new ExprNode.FunctionCall("substring", arguments, at);
  }

  private ExprNode trim(Cursor in, int at) {
    String name = in.accept("LEADING") ? "ltrim" : in.accept("TRAILING") ? "rtrim" : "trim";
    if (name.equals("trim")) {
      in.accept("BOTH");
    }
    Cursor head = in.until("FROM");
    List<ExprNode> arguments = in.accept("FROM") ? parser.expressions(in) : new ArrayList<>();
    if (arguments.isEmpty() || !head.atEnd()) {
      arguments.addAll(parser.expressions(head));
    }
    return new ExprNode.FunctionCall(name, arguments, at);
  }

  private static boolean isOverlayPhrase(Cursor in) {
    Cursor inside = arguments(in.copy());
    inside.until("PLACING");
    inside.until("FROM");
    return !inside.atEnd();
  }

  private ExprNode overlay(Cursor in, int at) {
    List<ExprNode> arguments = new ArrayList<>();
    arguments.add(parser.expression(in.until("PLACING")));
    in.expect("PLACING");
    arguments.add(parser.expression(in.until("FROM")));
    in.expect("FROM");
    arguments.add(parser.expression(in.until("FOR")));
    if (in.accept("FOR")) {
      arguments.add(parser.expression(in));
    }
    return new ExprNode.FunctionCall("overlay", arguments, at);
  }

  private ExprNode position(Cursor in, int at) {
    ExprNode sought = parser.expression(in.until("IN", ","));
    in.expect("IN");
    return new ExprNode.FunctionCall("strpos", List.of(parser.expression(in), sought), at);
  }

  private FromNode file(Cursor in, String format, int at) {
    ExprNode path = parser.expression(in.until(","));
    Map<String, String> options = new LinkedHashMap<>();
    options.put("format", format);
    if (in.accept(",")) {
      Options.readInto(options, in);
    }
    return new FromNode.File(path, options, at);
  }

  /** INTERVAL is also a fair name for a column. */
  private static boolean startsInterval(Cursor in) {
    Lexeme amount = in.peek(1);
    return switch (amount.kind()) {
      case STRING, NUMBER, PARAMETER -> true;
      case WORD, QUOTED_NAME ->
          !Keywords.RESERVED.contains(amount.key()) && unit(in.peek(2)) != null;
      case SYMBOL -> amount.is("-") && in.peek(2).kind() == Kind.NUMBER && unit(in.peek(3)) != null;
      case UNTERMINATED, MALFORMED, END -> false;
    };
  }

  /** {@code INTERVAL '1 day'}, {@code INTERVAL '3' MONTH} or {@code INTERVAL (n + 1) DAYS}. */
  private ExprNode interval(Cursor in) {
    int at = in.take().start();
    String written = in.peek().kind() == Kind.STRING ? in.peek().text() : null;
    ExprNode amount =
        in.sees("(")
            ? parser.expression(in.group())
            : in.accept("-") ? number(in, true) : (ExprNode) Objects.requireNonNull(read(in));
    String unit = unit(in.peek());
    if (unit == null) {
      if (written == null && !(amount instanceof ExprNode.Parameter)) {
        throw in.expected("a unit, such as DAY");
      }
      return new ExprNode.Conversion(amount, SqlType.INTERVAL, false, at);
    }
    in.take();
    // The leading precision, as in DAY (3), limits nothing.
    if (in.sees("(") && in.peek(1).kind() == Kind.NUMBER && in.peek(2).is(")")) {
      in.group();
    }
    if (in.sees("TO") && unit(in.peek(1)) != null) {
      throw in.unsupported("an INTERVAL from one unit TO another");
    }
    ExprNode interval =
        new ExprNode.Conversion(
            text((written == null ? "1" : written) + " " + unit, at), SqlType.INTERVAL, false, at);
    return written != null
        ? interval
        : new ExprNode.Calculation(Arithmetic.Operator.MULTIPLY, interval, amount, at);
  }

  private static @Nullable String unit(Lexeme word) {
    String singular =
        word.key().endsWith("S") ? word.key().substring(0, word.key().length() - 1) : word.key();
    return INTERVAL_UNITS.contains(singular) ? singular.toLowerCase(Locale.ROOT) : null;
  }

  private static ExprNode text(String value, int at) {
    return new ExprNode.Constant(Literal.text(value), at);
  }
}
