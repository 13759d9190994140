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
import java.util.List;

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
    for (int row = 0; row < rows.rowCount(); row++) {
      json.writeStartObject();
      for (int i = 0; i < names.size(); i++) {
        json.writeFieldName(names.get(i));
        SqlType type = types.get(i);
        Object value = Boxing.get(rows.column(i), row, type);
        switch (value) {
          case null -> json.writeNull();
          case Boolean truth -> json.writeBoolean(truth);
          case Number number when Double.isFinite(number.doubleValue()) ->
              json.writeNumber(ValueText.format(value, type));
          default -> json.writeString(ValueText.format(value, type));
        }
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
