package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the name of a type. */
final class TypeNames {
  private static final Map<String, SqlType> TYPES = new TreeMap<>();
  private static final Set<String> UNSUPPORTED =
      Keywords.words(
          "TIMETZ TIMESTAMPTZ BLOB BYTEA BINARY VARBINARY BIT UUID JSON JSONB ARRAY STRUCT MAP ENUM SERIAL BIGSERIAL");

  static {
    name(SqlType.BOOLEAN, "BOOLEAN BOOL");
    name(SqlType.SMALLINT, "SMALLINT INT2 TINYINT");
    name(SqlType.INTEGER, "INTEGER INT INT4 MEDIUMINT");
    name(SqlType.BIGINT, "BIGINT INT8");
    name(SqlType.decimal(18, 3), "DECIMAL NUMERIC DEC NUM");
    name(SqlType.decimal(SqlType.MAX_PRECISION, 0), "HUGEINT");
    name(SqlType.decimal(19, 4), "MONEY SMALLMONEY");
    name(SqlType.REAL, "REAL FLOAT4");
    name(SqlType.DOUBLE, "DOUBLE FLOAT FLOAT8");
    name(SqlType.VARCHAR, "VARCHAR CHAR CHARACTER TEXT STRING BPCHAR NVARCHAR NCHAR NTEXT CLOB");
    name(SqlType.DATE, "DATE");
    name(SqlType.TIMESTAMP, "TIMESTAMP DATETIME DATETIME2 SMALLDATETIME");
    name(SqlType.TIME, "TIME");
    name(SqlType.INTERVAL, "INTERVAL");
  }

  private TypeNames() {}

  /** Whether a type and a string come next, as in {@code DATE '...'} or {@code TIME(0) '...'}. */
  static boolean startsLiteral(Cursor in) {
    if (!TYPES.containsKey(in.peek().key()) && !UNSUPPORTED.contains(in.peek().key())) {
      return false;
    }
    Cursor ahead = in.copy();
    if (hasClock(TYPES.get(ahead.take().key()))) {
      if (ahead.sees("(")) {
        ahead.group();
      }
      if (!ahead.accept("WITHOUT", "TIME", "ZONE")) {
        ahead.accept("WITH", "TIME", "ZONE");
      }
    }
    return ahead.peek().kind() == Lexeme.Kind.STRING;
  }

  /** The type that a cast names, and for a time or a timestamp the digits of its seconds. */
  record Target(SqlType type, boolean isBareNumeric, int secondDigits) {
    ExprNode cast(ExprNode operand, boolean lenient, int at) {
      if (isBareNumeric) {
        return new ExprNode.NumericCast(operand, lenient, at);
      }
      ExprNode converted = new ExprNode.Conversion(operand, type, lenient, at);
      ExprNode digits = new ExprNode.Constant(Literal.integer(secondDigits), at);
      return secondDigits >= TimeOfDay.SECOND_DIGITS
          ? converted
          : new ExprNode.FunctionCall("round_seconds", List.of(converted, digits), at);
    }
  }

  static Target readTarget(Cursor in) {
    boolean bare =
        !in.peek(1).is("(") && !in.sees("HUGEINT") && !in.sees("MONEY") && !in.sees("SMALLMONEY");
    Lexeme size = in.peek(2);
    SqlType type = read(in);
    return new Target(
        type,
        bare && type.kind() == SqlType.Kind.DECIMAL,
        hasClock(type) && !bare ? Integer.parseInt(size.text()) : TimeOfDay.SECOND_DIGITS);
  }

  private static boolean hasClock(@Nullable SqlType type) {
    return SqlType.TIMESTAMP.equals(type) || SqlType.TIME.equals(type);
  }

  static SqlType read(Cursor in) {
    Lexeme word = in.peek();
    // SQL Server's scripts put the names of types in brackets too.
    SqlType type = TYPES.get(word.isWordOrName() ? word.text().toUpperCase(Locale.ROOT) : "");
    if (type == null) {
      if (!word.isWordOrName()) {
        throw in.expected("a type");
      }
      throw UNSUPPORTED.contains(word.key())
          ? in.unsupported("the type " + word.key())
          : in.error(
              ErrorCode.UNSUPPORTED,
              "there is no type \""
                  + word.text()
                  + "\""
                  + Suggestions.ifMistyped(word.text(), TYPES.keySet()));
    }
    in.take();
    if (word.is("DOUBLE")) {
      in.accept("PRECISION");
    } else if (type.isText()) {
      in.accept("VARYING");
    }
    if (!(type.isText() && in.accept("(", "MAX", ")"))
        && in.sees("(")
        && (type.isText() || type.kind() == SqlType.Kind.DECIMAL || word.is("FLOAT"))) {
      type = sized(type, in.group());
    }
    if (hasClock(type)) {
      if (in.sees("(")) {
        Cursor digits = in.group();
        size(digits, 0, 9);
        digits.expectEnd();
      }
      in.refuse("WITH", "TIME", "ZONE");
      in.accept("WITHOUT", "TIME", "ZONE");
    }
    if (in.sees("[")) {
      throw in.unsupported("an array type");
    }
    return type;
  }

  /** A text's length is read and not enforced. */
  private static SqlType sized(SqlType type, Cursor in) {
    boolean decimal = type.kind() == SqlType.Kind.DECIMAL;
    int precision =
        size(in, 1, decimal ? SqlType.MAX_PRECISION : type.isText() ? Integer.MAX_VALUE : 53);
    int scale = decimal && in.accept(",") ? size(in, 0, precision) : 0;
    in.expectEnd();
    if (decimal) {
      return SqlType.decimal(precision, scale);
    }
    return type.isFloating() && precision <= 24 ? SqlType.REAL : type;
  }

  private static int size(Cursor in, int least, int most) {
    Lexeme number = in.peek();
    long size =
        number.kind() == Lexeme.Kind.NUMBER && number.text().matches("\\d{1,10}")
            ? Long.parseLong(number.text())
            : -1;
    if (size < least || size > most) {
      throw in.error(
          ErrorCode.OUT_OF_RANGE, "expected a whole number from " + least + " to " + most);
    }
    in.take();
    return (int) size;
  }

  private static void name(SqlType type, String names) {
    Keywords.words(names).forEach(name -> TYPES.put(name, type));
  }
}
