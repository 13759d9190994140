package dev.dovetail.exec.format.arrow;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.arrow.ArrowConversion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Converts the schema that a file stores. The library's own conversion refuses decimals of 32 and
 * 64 bits, which are read here as integers, and ignores the byte order.
 */
final class StoredSchema {
  private StoredSchema() {}

  static Schema convert(Path path, org.apache.arrow.flatbuf.Schema stored) {
    if (stored.endianness() != Endianness.Little) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "file '"
              + path
              + "' is big-endian Arrow, which is not supported; write it again as little-endian Arrow, or as Parquet");
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < stored.fieldsLength(); i++) {
      fields.add(convert(stored.fields(i)));
    }
    return new Schema(fields);
  }

  private static Field convert(org.apache.arrow.flatbuf.Field stored) {
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < stored.childrenLength(); i++) {
      children.add(convert(stored.children(i)));
    }
    Decimal decimal =
        stored.typeType() == Type.Decimal ? (Decimal) stored.type(new Decimal()) : null;
    FieldType type =
        decimal != null && decimal.bitWidth() <= Long.SIZE
            ? new FieldType(
                stored.nullable(),
                new ArrowType.Int(decimal.bitWidth(), true),
                dictionaryOf(stored),
                Map.of(ArrowConversion.DECIMAL_DIGITS, decimal.precision() + "," + decimal.scale()))
            : new FieldType(
                stored.nullable(), ArrowType.getTypeForField(stored), dictionaryOf(stored));
    return new Field(Objects.requireNonNullElse(stored.name(), ""), type, children);
  }

  private static @Nullable DictionaryEncoding dictionaryOf(org.apache.arrow.flatbuf.Field stored) {
    if (stored.dictionary() == null) {
      return null;
    }
    Int index = stored.dictionary().indexType();
    return new DictionaryEncoding(
        stored.dictionary().id(),
        stored.dictionary().isOrdered(),
        index == null ? null : new ArrowType.Int(index.bitWidth(), index.isSigned()));
  }
}
