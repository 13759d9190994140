package dev.dovetail.exec.format.parquet;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.SchemaElement;
import dev.hardwood.schema.ColumnSchema;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What Parquet's types and statistics mean in SQL's terms. */
final class ParquetTypes {
  /**
   * Parquet's own intervals have neither a sign nor microseconds, so ours are written as text. The
   * footer then gives the SQL type under this key, followed by the column's name.
   */
  static final String TYPE_NOTE = "dovetail.type.";

  private ParquetTypes() {}

  static PhysicalType physicalTypeOf(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> PhysicalType.BOOLEAN;
      case NULL, SMALLINT, INTEGER, DATE -> PhysicalType.INT32;
      case BIGINT, TIME, TIMESTAMP -> PhysicalType.INT64;
      case DECIMAL ->
          type.isWideDecimal()
              ? PhysicalType.FIXED_LEN_BYTE_ARRAY
              : type.precision() <= 9 ? PhysicalType.INT32 : PhysicalType.INT64;
      case REAL -> PhysicalType.FLOAT;
      case DOUBLE -> PhysicalType.DOUBLE;
      case VARCHAR, INTERVAL -> PhysicalType.BYTE_ARRAY;
    };
  }

  /** How a column of this type is written. */
  static SchemaElement elementOf(String name, SqlType type) {
    LogicalType meaning =
        switch (type.kind()) {
          case BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE -> null;
          case NULL -> LogicalType.nullType();
          case SMALLINT -> LogicalType.intType(Short.SIZE, true);
          case DECIMAL -> LogicalType.decimal(type.precision(), type.scale());
          case VARCHAR, INTERVAL -> LogicalType.string();
          case DATE -> LogicalType.date();
          case TIME -> LogicalType.time(false, LogicalType.TimeUnit.MICROS);
          case TIMESTAMP -> LogicalType.timestamp(false, LogicalType.TimeUnit.MICROS);
        };
    return type.isWideDecimal()
        ? SchemaElement.fixedLengthPrimitive(name, 2 * Long.BYTES, RepetitionType.OPTIONAL, meaning)
        : SchemaElement.primitive(name, physicalTypeOf(type), RepetitionType.OPTIONAL, meaning);
  }

  /** Null if SQL has no type for it. */
  static @Nullable SqlType typeOf(ColumnSchema leaf) {
    return switch (leaf.logicalType()) {
      case null ->
          switch (leaf.type()) {
            case BOOLEAN -> SqlType.BOOLEAN;
            case INT32 -> SqlType.INTEGER;
            case INT64 -> SqlType.BIGINT;
            case INT96 -> SqlType.TIMESTAMP;
            case FLOAT -> SqlType.REAL;
            case DOUBLE -> SqlType.DOUBLE;
            // Older writers leave text unmarked. Bytes that are not text are refused when met.
            case BYTE_ARRAY -> SqlType.VARCHAR;
            case FIXED_LEN_BYTE_ARRAY -> null;
          };
      case LogicalType.IntType integer ->
          ArrowConversion.integerType(integer.bitWidth(), integer.isSigned());
      case LogicalType.DecimalType decimal ->
          ArrowConversion.decimalType(decimal.precision(), decimal.scale());
      case LogicalType.StringType _,
          LogicalType.EnumType _,
          LogicalType.JsonType _,
          LogicalType.UuidType _ ->
          SqlType.VARCHAR;
      case LogicalType.DateType _ -> SqlType.DATE;
      case LogicalType.TimeType _ -> isInteger(leaf) ? SqlType.TIME : null;
      case LogicalType.TimestampType _ -> SqlType.TIMESTAMP;
      case LogicalType.IntervalType _ -> SqlType.INTERVAL;
      case LogicalType.Float16Type _ -> SqlType.REAL;
      case LogicalType.NullType _ -> SqlType.NULL;
      default -> null;
    };
  }

  /** The type as Parquet calls it, for a message. */
  static String nameOf(ColumnSchema leaf) {
    return leaf.logicalType() == null
        ? leaf.type().toString()
        : leaf.logicalType()
            .getClass()
            .getSimpleName()
            .replace("Type", "")
            .toUpperCase(Locale.ROOT);
  }

  static boolean isUnsigned(ColumnSchema leaf) {
    return leaf.logicalType() instanceof LogicalType.IntType integer && !integer.isSigned();
  }

  /** What the integers of a time or a timestamp count; null for any other column. */
  static LogicalType.@Nullable TimeUnit timeUnitOf(ColumnSchema leaf) {
    return switch (leaf.logicalType()) {
      case LogicalType.TimestampType timestamp when isInteger(leaf) -> timestamp.unit();
      case LogicalType.TimeType time -> time.unit();
      case null, default -> null;
    };
  }

  static long micros(long time, LogicalType.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> Math.multiplyExact(time, 1000);
      case MICROS -> time;
      case NANOS -> Math.floorDiv(time, 1000);
    };
  }

  static boolean isInteger(ColumnSchema leaf) {
    return leaf.type() == PhysicalType.INT32 || leaf.type() == PhysicalType.INT64;
  }
}
