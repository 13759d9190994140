package dev.dovetail.sql.jdbc;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.Syntax;
import java.sql.JDBCType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Rewrites JDBC's escapes, such as <code>{d '2024-02-29'}</code>, as plain SQL. */
final class EscapeSyntax {
  static final String NUMERIC_FUNCTIONS =
      "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,"
          + "RAND,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
  static final String STRING_FUNCTIONS =
      "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,OCTET_LENGTH,"
          + "POSITION,REPEAT,REPLACE,RIGHT,RTRIM,SPACE,SUBSTRING,UCASE";
  static final String TIME_FUNCTIONS =
      "CURDATE,CURRENT_DATE,CURRENT_TIME,CURRENT_TIMESTAMP,CURTIME,DAYNAME,DAYOFMONTH,DAYOFWEEK,"
          + "DAYOFYEAR,EXTRACT,HOUR,MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,TIMESTAMPADD,"
          + "TIMESTAMPDIFF,WEEK,YEAR";
  static final String SYSTEM_FUNCTIONS = "CONVERT,IFNULL";

  /**
   * The functions that SQL spells or defines otherwise, by name and number of arguments. Each uses
   * its arguments once and in order, so that parameters keep their numbers.
   */
  private static final Map<String, String> FUNCTIONS =
      Map.ofEntries(
          Map.entry("LOG/1", "ln(%s)"),
          Map.entry("RAND/0", "random()"),
          Map.entry("TRUNCATE/2", "trunc(%s, %s)"),
          Map.entry("CHAR/1", "chr(%s)"),
          Map.entry("CONCAT/2", "((%s) || (%s))"),
          Map.entry("LCASE/1", "lower(%s)"),
          Map.entry("UCASE/1", "upper(%s)"),
          Map.entry("LENGTH/1", "length(rtrim(%s))"),
          Map.entry("LOCATE/2", "position((%s) IN (%s))"),
          Map.entry("SPACE/1", "repeat(' ', %s)"),
          Map.entry("CURDATE/0", "current_date"),
          Map.entry("CURRENT_DATE/0", "current_date"),
          Map.entry("CURTIME/0", "current_time"),
          Map.entry("CURRENT_TIME/0", "current_time"),
          Map.entry("CURRENT_TIMESTAMP/0", "now()"),
          Map.entry("DAYOFWEEK/1", "(dayofweek(%s) + 1)"),
          Map.entry("TIMESTAMPADD/3", "(INTERVAL '1 %s' * (%s) + CAST(%s AS TIMESTAMP))"),
          Map.entry("TIMESTAMPDIFF/3", "date_diff('%s', %s, %s)"),
          Map.entry("CONVERT/2", "CAST(%s AS %s)"));

  private EscapeSyntax() {}

  /** What is no known escape stays as it is, and the parser then points at it. */
  static String translate(String sql) {
    if (sql.indexOf('{') < 0) {
      return sql;
    }
    StringBuilder out = new StringBuilder();
    Deque<Integer> openBraces = new ArrayDeque<>();
    int copied = 0;
    for (Syntax.Span token : Syntax.spans(sql)) {
      out.append(sql, copied, token.end());
      copied = token.end();
      if (isSymbol(token, "{")) {
        openBraces.push(out.length() - 1);
      } else if (isSymbol(token, "}") && !openBraces.isEmpty()) {
        int start = openBraces.pop();
        out.replace(start, out.length(), escape(out.substring(start + 1, out.length() - 1)));
      }
    }
    return out.append(sql, copied, sql.length()).toString();
  }

  private static String escape(String inside) {
    List<Syntax.Span> tokens = tokens(inside);
    // In the option types = {ts: 'TIMESTAMP'}, the first word is a column's name.
    boolean hasKeyword = tokens.size() > 1 && !isSymbol(tokens.get(1), ":");
    String keyword = hasKeyword ? tokens.getFirst().text().toUpperCase(Locale.ROOT) : "";
    String rest = keyword.isEmpty() ? "" : inside.substring(tokens.getFirst().end());
    // The spaces keep the result apart from words that touch the braces.
    return switch (keyword) {
      case "D" -> " DATE" + rest + " ";
      case "T" -> " TIME" + rest + " ";
      case "TS" -> " TIMESTAMP" + rest + " ";
      case "ESCAPE", "LIMIT", "CALL" -> " " + inside + " ";
      case "OJ" -> " " + rest + " ";
      case "FN" -> " " + function(rest) + " ";
      default -> "{" + inside + "}";
    };
  }

  private static String function(String call) {
    List<Syntax.Span> tokens = tokens(call);
    String name = tokens.getFirst().text().toUpperCase(Locale.ROOT);
    List<String> arguments = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (Syntax.Span token : tokens) {
      if (isSymbol(token, "(") && ++depth == 1) {
        from = token.end();
      } else if (isSymbol(token, ")") ? --depth == 0 : isSymbol(token, ",") && depth == 1) {
        arguments.add(call.substring(from, token.start()));
        from = token.end();
      }
    }
    if (arguments.size() == 1 && arguments.getFirst().isBlank()) {
      arguments.clear();
    }
    String template = FUNCTIONS.get(name + "/" + arguments.size());
    if (template == null || !(tokens.size() == 1 || isSymbol(tokens.getLast(), ")"))) {
      return call;
    }
    if (name.startsWith("TIMESTAMP")) {
      arguments.set(0, unit(arguments.getFirst()));
    } else if (name.equals("CONVERT")) {
      arguments.set(1, type(arguments.get(1)));
    }
    return template.formatted(arguments.toArray());
  }

  private static String unit(String written) {
    String unit = written.strip().toUpperCase(Locale.ROOT).replaceFirst("^SQL_TSI_", "");
    if (!unit.matches("SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR")) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "expected a unit from SQL_TSI_SECOND to SQL_TSI_YEAR, not " + written.strip());
    }
    return unit;
  }

  private static String type(String written) {
    String name = written.strip().toUpperCase(Locale.ROOT).replaceFirst("^SQL_", "");
    return Stream.of(JDBCType.values())
        .filter(type -> type.name().equals(name))
        .flatMap(type -> Stream.ofNullable(JdbcTypes.fromCode(type.getVendorTypeNumber())))
        .map(SqlType::toString)
        .findFirst()
        .orElse(name);
  }

  private static List<Syntax.Span> tokens(String sql) {
    return Syntax.spans(sql).stream().filter(span -> span.kind() != Syntax.Kind.COMMENT).toList();
  }

  private static boolean isSymbol(Syntax.Span token, String symbol) {
    return token.kind() == Syntax.Kind.SYMBOL && token.text().equals(symbol);
  }
}
