package dev.dovetail.exec.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.TestTables;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ArrowConversionTest {
  @AutoClose private final RootAllocator allocator = new RootAllocator();
  private final Vector out = new Vector();

  @Test
  void everyTypeSurvivesARoundTrip() {
    TableSchema schema = TestTables.everyType();
    List<SqlType> types = schema.fields().stream().map(TableSchema.Field::type).toList();
    List<String> names = schema.fields().stream().map(TableSchema.Field::name).toList();
    try (VectorSchemaRoot root =
        VectorSchemaRoot.create(ArrowConversion.toSchema(names, types), allocator)) {
      for (int count : new int[] {0, 500, 0, 3}) {
        List<List<Object>> rows = TestTables.randomRows(count, count);
        ArrowConversion.write(TestTables.batch(schema, rows), root);
        List<Vector> back = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
          assertThat(ArrowConversion.toSqlType(root.getVector(i).getField()))
              .isEqualTo(types.get(i));
          back.add(new Vector());
          ArrowConversion.read(root.getVector(i), 0, count, back.get(i));
        }
        assertThat(TestTables.rowsOf(new Rows(back, count), schema)).isEqualTo(rows);
      }
    }
  }

  @Test
  void readsUnsignedLongsAndStringViews() {
    try (UInt8Vector numbers = new UInt8Vector("n", allocator);
        ViewVarCharVector views = new ViewVarCharVector("v", allocator)) {
      numbers.setSafe(0, -1);
      numbers.setValueCount(1);
      ArrowConversion.read(numbers, 0, 1, out);
      assertThat(Boxing.get(out, 0, ArrowConversion.toSqlType(numbers.getField())))
          .isEqualTo(new BigDecimal("18446744073709551615"));
      views.setSafe(0, "short".getBytes(StandardCharsets.UTF_8));
      views.setSafe(1, "too long to be inline".getBytes(StandardCharsets.UTF_8));
      views.setValueCount(2);
      ArrowConversion.read(views, 0, 2, out);
      assertThat(List.of(out.strings().get(0), out.strings().get(1)))
          .containsExactly("short", "too long to be inline");
    }
  }

  @Test
  void refusesValuesThatBreakTheirType() {
    try (VarCharVector text = new VarCharVector("t", allocator);
        DecimalVector decimals = new DecimalVector("d", allocator, 3, 1)) {
      text.setSafe(0, new byte[] {(byte) 0xC0, (byte) 0x80});
      text.setValueCount(1);
      decimals.setSafe(0, 1000L);
      decimals.setValueCount(1);
      assertThatThrownBy(() -> ArrowConversion.read(text, 0, 1, out))
          .hasMessageContaining("not UTF-8");
      assertThatThrownBy(() -> ArrowConversion.read(decimals, 0, 1, out))
          .hasMessageContaining("range of DECIMAL(3,1)");
    }
  }
}
