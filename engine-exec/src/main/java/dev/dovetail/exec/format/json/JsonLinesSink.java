package dev.dovetail.exec.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object for each row, one to a line. Numbers keep all their digits; NaN and the infinities are
 * text.
 */
final class JsonLinesSink implements RowSink {
  private final List<String> names;
  private final List<SqlType> types;
  private final JsonGenerator json;

  JsonLinesSink(OutputStream out, List<String> names, List<SqlType> types) throws IOException {
    // A repeated key would hide a column from most readers.
    this.names = FileColumn.usableNames(names);
    this.types = types;
    this.json = new JsonFactory().createGenerator(out).setRootValueSeparator(null);
  }

  @Override
  public void write(Batch rows) throws IOException {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int row = 0; row < rows.rowCount(); row++) {
      for (int i = 0; i < names.size(); i++) {
        object.put(
            names.get(i), spelled(Boxing.get(rows.column(i), row, types.get(i)), types.get(i)));
      }
      Json.write(json, object);
      json.writeRaw('\n');
    }
  }

  /** A value with the characters that a cast to text gives it. */
  private static @Nullable Object spelled(@Nullable Object value, SqlType type) {
    if (value == null || value instanceof Boolean) {
      return value;
    }
    String text = ValueText.format(value, type);
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? new Json.Digits(text)
        : text;
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
