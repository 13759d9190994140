package dev.dovetail.sql.jdbc;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.JavaValues;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** How JDBC names and sizes our types. */
final class JdbcTypes {
  private JdbcTypes() {}

  static int code(SqlType type) {
    return switch (type.kind()) {
      case NULL -> Types.NULL;
      case BOOLEAN -> Types.BOOLEAN;
      case SMALLINT -> Types.SMALLINT;
      case INTEGER -> Types.INTEGER;
      case BIGINT -> Types.BIGINT;
      case DECIMAL -> Types.DECIMAL;
      case REAL -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case VARCHAR -> Types.VARCHAR;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP -> Types.TIMESTAMP;
      case INTERVAL -> Types.OTHER;
    };
  }

  /** The type for a code of {@link Types}, or null where the value alone must decide. */
  static @Nullable SqlType fromCode(int code) {
    return switch (code) {
      case Types.BIT, Types.BOOLEAN -> SqlType.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT -> SqlType.SMALLINT;
      case Types.INTEGER -> SqlType.INTEGER;
      case Types.BIGINT -> SqlType.BIGINT;
      case Types.REAL -> SqlType.REAL;
      case Types.FLOAT, Types.DOUBLE -> SqlType.DOUBLE;
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR ->
          SqlType.VARCHAR;
      case Types.DATE -> SqlType.DATE;
      case Types.TIME -> SqlType.TIME;
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMP;
      default -> null;
    };
  }

  static Class<?> javaClass(SqlType type) {
    return switch (type.kind()) {
      case DATE -> Date.class;
      case TIME -> Time.class;
      case TIMESTAMP -> Timestamp.class;
      default -> JavaValues.classOf(type);
    };
  }

  /** Digits for numbers, and characters for the rest. */
  static int precision(SqlType type) {
    return switch (type.kind()) {
      case NULL, BOOLEAN -> 1;
      case SMALLINT, INTEGER, BIGINT, DECIMAL -> type.precision();
      case REAL -> 9;
      case DOUBLE -> 17;
      case VARCHAR -> Integer.MAX_VALUE;
      case DATE -> 10;
      case TIME -> 15;
      case TIMESTAMP -> 26;
      case INTERVAL -> 49;
    };
  }

  static int scale(SqlType type) {
    return type.equals(SqlType.TIME) || type.equals(SqlType.TIMESTAMP) ? 6 : type.scale();
  }

  /** Tools pad columns to this, so text gets a usual width and not its limit. */
  static int displaySize(SqlType type) {
    return switch (type.kind()) {
      case NULL, BOOLEAN -> 5;
      case SMALLINT, INTEGER, BIGINT, DECIMAL -> type.precision() + 3;
      case REAL, DOUBLE -> precision(type) + 7;
      case VARCHAR -> 40;
      case DATE, TIME, TIMESTAMP, INTERVAL -> precision(type);
    };
  }
}
