package dev.dovetail.exec.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Makes a text column of nested values, such as a file's lists and structs, spelled as JSON. */
public final class NestedText {
  private static final JsonFactory FACTORY = new JsonFactory();

  /** Writes one row's value. */
  public interface RowWriter {
    void write(int row, JsonGenerator json) throws IOException;
  }

  private NestedText() {}

  /** A row that is JSON's null as a whole becomes NULL. */
  public static void fill(Vector out, int count, RowWriter rows) throws IOException {
    long[] codes = out.reset(count);
    StringPool pool = out.resetStrings();
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text).setRootValueSeparator(null)) {
      for (int row = 0; row < count; row++) {
        text.getBuffer().setLength(0);
        rows.write(row, json);
        json.flush();
        codes[row] = pool.add(text.toString());
        if ("null".contentEquals(text.getBuffer())) {
          out.writableNulls(count)[row] = true;
        }
      }
    }
  }

  /** Numbers keep all their digits. What JSON lacks, such as NaN or a date, becomes a string. */
  public static void write(JsonGenerator json, @Nullable Object value, SqlType type)
      throws IOException {
    switch (value) {
      case null -> json.writeNull();
      case Boolean truth -> json.writeBoolean(truth);
      case Number number when Double.isFinite(number.doubleValue()) ->
          json.writeNumber(ValueText.format(value, type));
      default -> json.writeString(ValueText.format(value, type));
    }
  }
}
