package dev.dovetail.exec.format.arrow;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.format.NestedText;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.sql.Struct;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Arrow's lists, maps and structs as JSON text. */
final class NestedValues {
  private final DictionaryProvider dictionaries;
  private final Vector scalar = new Vector();

  NestedValues(DictionaryProvider dictionaries) {
    this.dictionaries = dictionaries;
  }

  static boolean isNested(Field field) {
    return switch (field.getType().getTypeID()) {
      case List, LargeList, FixedSizeList, Map, Struct -> true;
      default -> false;
    };
  }

  /** A type within the field that SQL lacks, or null if it can be read. */
  @Nullable ArrowType findUnsupported(Field field) {
    if (isNested(field)) {
      return field.getChildren().stream()
          .map(this::findUnsupported)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    ArrowType type = ArrowConversion.valueType(field, dictionaries);
    return ArrowConversion.findSqlType(type) == null ? type : null;
  }

  void read(FieldVector source, int from, int count, Vector out) throws IOException {
    NestedText.fill(out, count, (row, json) -> write(source, from + row, json));
  }

  private void write(FieldVector source, int at, JsonGenerator json) throws IOException {
    Objects.checkIndex(at, source.getValueCount());
    if (source.isNull(at)) {
      json.writeNull();
      return;
    }
    switch (source) {
      case StructVector struct -> {
        json.writeStartObject();
        for (FieldVector child : struct.getChildrenFromFields()) {
          json.writeFieldName(child.getName());
          write(child, at, json);
        }
        json.writeEndObject();
      }
      case MapVector map when !isNested(keysOf(map).getField()) -> writeMap(map, at, json);
      case BaseListVector list ->
          writeList(source, list.getElementStartIndex(at), list.getElementEndIndex(at), json);
      case LargeListVector list ->
          writeList(source, list.getElementStartIndex(at), list.getElementEndIndex(at), json);
      default -> NestedText.write(json, valueAt(source, at), typeOf(source));
    }
  }

  private void writeList(FieldVector list, long from, long to, JsonGenerator json)
      throws IOException {
    FieldVector elements = list.getChildrenFromFields().getFirst();
    json.writeStartArray();
    for (long at = from; at < to; at++) {
      write(elements, Math.toIntExact(at), json);
    }
    json.writeEndArray();
  }

  private void writeMap(MapVector map, int row, JsonGenerator json) throws IOException {
    FieldVector keys = keysOf(map);
    json.writeStartObject();
    for (int at = map.getElementStartIndex(row); at < map.getElementEndIndex(row); at++) {
      json.writeFieldName(
          ValueText.format(Objects.requireNonNull(valueAt(keys, at)), typeOf(keys)));
      write(map.getDataVector().getChildrenFromFields().getLast(), at, json);
    }
    json.writeEndObject();
  }

  private static FieldVector keysOf(MapVector map) {
    return map.getDataVector().getChildrenFromFields().getFirst();
  }

  private @Nullable Object valueAt(FieldVector source, int at) {
    ArrowConversion.read(source, dictionaries, at, 1, scalar);
    return Boxing.get(scalar, 0, typeOf(source));
  }

  private SqlType typeOf(FieldVector source) {
    return ArrowConversion.toSqlType(source.getField(), dictionaries);
  }
}
