package dev.dovetail.exec.arrow;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** SQL types and vectors, to and from the Arrow types that other programs expect. */
public final class ArrowConversion {
  /** A key in the metadata of an integer field that holds decimals, for a value such as "12,2". */
  public static final String DECIMAL_DIGITS = "dovetail.decimal";

  private ArrowConversion() {}

  public static ArrowType toArrowType(SqlType type) {
    return switch (type.kind()) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case SMALLINT -> new ArrowType.Int(16, true);
      case INTEGER -> new ArrowType.Int(32, true);
      case BIGINT -> new ArrowType.Int(64, true);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
      case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case VARCHAR -> ArrowType.Utf8.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
    };
  }

  /** A nullable field. */
  public static Field toField(String name, SqlType type) {
    return new Field(name, FieldType.nullable(toArrowType(type)), null);
  }

  public static Schema toSchema(List<String> names, List<SqlType> types) {
    return new Schema(
        IntStream.range(0, names.size())
            .mapToObj(i -> toField(names.get(i), types.get(i)))
            .toList());
  }

  /** The SQL type that holds every value of an Arrow type, or null if there is none. */
  public static @Nullable SqlType findSqlType(ArrowType type) {
    return switch (type) {
      case ArrowType.Null _ -> SqlType.NULL;
      case ArrowType.Bool _ -> SqlType.BOOLEAN;
      case ArrowType.Int integer -> integerType(integer.getBitWidth(), integer.getIsSigned());
      case ArrowType.Decimal decimal ->
          decimal.getBitWidth() == 128
              ? decimalType(decimal.getPrecision(), decimal.getScale())
              : null;
      case ArrowType.FloatingPoint number ->
          number.getPrecision() == FloatingPointPrecision.DOUBLE ? SqlType.DOUBLE : SqlType.REAL;
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> SqlType.VARCHAR;
      case ArrowType.Date _ -> SqlType.DATE;
      case ArrowType.Time _ -> SqlType.TIME;
      case ArrowType.Timestamp _ -> SqlType.TIMESTAMP;
      case ArrowType.Interval _, ArrowType.Duration _ -> SqlType.INTERVAL;
      default -> null;
    };
  }

  /** The narrowest SQL type for integers of so many bits. */
  public static SqlType integerType(int bits, boolean signed) {
    int needed = signed ? bits : bits + 1;
    return needed <= 16
        ? SqlType.SMALLINT
        : needed <= 32 ? SqlType.INTEGER : needed <= 64 ? SqlType.BIGINT : SqlType.decimal(20, 0);
  }

  /** The decimal type with these digits, or null if SQL has none. */
  public static @Nullable SqlType decimalType(int precision, int scale) {
    return precision >= 1 && precision <= SqlType.MAX_PRECISION && scale >= 0 && scale <= precision
        ? SqlType.decimal(precision, scale)
        : null;
  }

  /** The type of a field's values, which for a dictionary-encoded field are its dictionary's. */
  public static ArrowType valueType(Field field, @Nullable DictionaryProvider dictionaries) {
    ArrowType stored =
        field.getDictionary() == null
            ? field.getType()
            : ArrowValueReader.dictionaryOf(field, dictionaries).getField().getType();
    String digits = field.getMetadata().get(DECIMAL_DIGITS);
    if (digits == null || !(stored instanceof ArrowType.Int integer && integer.getIsSigned())) {
      return stored;
    }
    String[] parts = digits.split(",", 2);
    return new ArrowType.Decimal(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), 128);
  }

  /** The SQL type of a field, which is refused by name if it has none. */
  public static SqlType toSqlType(Field field, @Nullable DictionaryProvider dictionaries) {
    ArrowType arrowType = valueType(field, dictionaries);
    SqlType type = findSqlType(arrowType);
    if (type == null) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "column \"%s\" has the Arrow type %s, which is not supported"
              .formatted(field.getName(), arrowType));
    }
    return type;
  }

  public static SqlType toSqlType(Field field) {
    return toSqlType(field, null);
  }

  /** Replaces the contents of {@code target}, whose type came from {@link #toArrowType}. */
  public static void write(Vector source, int count, FieldVector target) {
    ArrowValueWriter.write(source, count, target);
  }

  /** Replaces the contents of {@code target}, whose schema came from {@link #toSchema}. */
  public static void write(Batch source, VectorSchemaRoot target) {
    for (int i = 0; i < target.getFieldVectors().size(); i++) {
      write(source.column(i), source.rowCount(), target.getVector(i));
    }
    target.setRowCount(source.rowCount());
  }

  /** Copies rows to {@code out} as values of {@link #toSqlType}, and checks that they are such. */
  public static void read(FieldVector source, int from, int count, Vector out) {
    read(source, null, from, count, out);
  }

  /** Like {@link #read(FieldVector, int, int, Vector)}, also for dictionary-encoded vectors. */
  public static void read(
      FieldVector source,
      @Nullable DictionaryProvider dictionaries,
      int from,
      int count,
      Vector out) {
    ArrowValueReader.read(source, dictionaries, from, count, out);
  }
}
