package dev.dovetail.exec.format.parquet;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.format.NestedText;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A list, map or struct as JSON text. Parquet stores each leaf as a column of its own, and their
 * levels (see {@link Page}) tell how to put the rows together again. Something that is NULL or
 * empty still has one entry in every leaf below it.
 */
final class NestedColumn {
  private static final int STEP_ENTRIES = 1024;

  private final SchemaNode root;
  private final Map<SchemaNode, List<Leaf>> leavesBelow = new IdentityHashMap<>();
  private final Vector out = new Vector();
  private long nextRow;

  private interface Element {
    void write() throws IOException;
  }

  NestedColumn(SchemaNode root, FileSchema schema, ParquetInput input, MemoryAccount memory) {
    this.root = root;
    out.countTextAgainst(memory);
    addLeaves(root, index -> new Leaf(schema.getColumn(index), input, memory));
  }

  /** The name of a type within the node that SQL lacks, or null if it can be read. */
  static @Nullable String findUnsupported(SchemaNode node, FileSchema schema) {
    return switch (node) {
      case SchemaNode.PrimitiveNode primitive -> {
        ColumnSchema leaf = schema.getColumn(primitive.columnIndex());
        yield ParquetTypes.typeOf(leaf) == null ? ParquetTypes.nameOf(leaf) : null;
      }
      case SchemaNode.GroupNode group when group.isVariant() -> "VARIANT";
      case SchemaNode.GroupNode group when group.children().isEmpty() -> "of an empty struct";
      case SchemaNode.GroupNode group ->
          group.children().stream()
              .map(child -> findUnsupported(child, schema))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
    };
  }

  private List<Leaf> addLeaves(SchemaNode node, IntFunction<Leaf> newLeaf) {
    List<Leaf> leaves =
        switch (node) {
          case SchemaNode.PrimitiveNode primitive ->
              List.of(newLeaf.apply(primitive.columnIndex()));
          case SchemaNode.GroupNode group ->
              group.children().stream()
                  .flatMap(child -> addLeaves(child, newLeaf).stream())
                  .toList();
        };
    leavesBelow.put(node, leaves);
    return leaves;
  }

  private List<Leaf> leavesOf(SchemaNode node) {
    return Objects.requireNonNull(leavesBelow.get(node));
  }

  void start(RowGroup group) throws IOException {
    nextRow = 0;
    for (Leaf leaf : leavesOf(root)) {
      leaf.start(group);
    }
  }

  /** Rows that lie after all read before, valid until the next call. */
  Vector read(long firstRow, int count) throws IOException {
    for (; nextRow < firstRow; nextRow++) {
      for (Leaf leaf : leavesOf(root)) {
        do {
          leaf.advance();
        } while (leaf.repetition() > 0);
      }
    }
    nextRow += count;
    NestedText.fill(out, count, (_, json) -> writeField(root, json));
    return out;
  }

  private void writeField(SchemaNode node, JsonGenerator json) throws IOException {
    if (node.repetitionType() == RepetitionType.REPEATED) {
      writeArray(node, json, () -> writeValue(node, json));
    } else if (skipIfAbsent(node)) {
      json.writeNull();
    } else {
      writeValue(node, json);
    }
  }

  private void writeValue(SchemaNode node, JsonGenerator json) throws IOException {
    if (!(node instanceof SchemaNode.GroupNode group)) {
      Leaf leaf = leavesOf(node).getFirst();
      NestedText.write(json, leaf.take(), leaf.type);
      return;
    }
    SchemaNode first = group.children().getFirst();
    if (group.isList()) {
      // Older writers repeat the element itself, and newer ones a group around it.
      SchemaNode element = group.getListElement();
      writeArray(
          first,
          json,
          element == first ? () -> writeValue(first, json) : () -> writeField(element, json));
      return;
    }
    json.writeStartObject();
    if (group.isMap()
        && group.getMapKey() instanceof SchemaNode.PrimitiveNode key
        && group.getMapValue() != null) {
      Leaf keys = leavesOf(key).getFirst();
      repeat(
          first,
          () -> {
            json.writeFieldName(ValueText.format(Objects.requireNonNull(keys.take()), keys.type));
            writeField(group.getMapValue(), json);
          });
    } else {
      for (SchemaNode child : group.children()) {
        json.writeFieldName(child.name());
        writeField(child, json);
      }
    }
    json.writeEndObject();
  }

  private void writeArray(SchemaNode repeated, JsonGenerator json, Element element)
      throws IOException {
    json.writeStartArray();
    repeat(repeated, element);
    json.writeEndArray();
  }

  private void repeat(SchemaNode repeated, Element element) throws IOException {
    if (!skipIfAbsent(repeated)) {
      do {
        element.write();
      } while (leavesOf(repeated).getFirst().repetition() == repeated.maxRepetitionLevel());
    }
  }

  private boolean skipIfAbsent(SchemaNode node) throws IOException {
    if (leavesOf(node).getFirst().definition() >= node.maxDefinitionLevel()) {
      return false;
    }
    for (Leaf leaf : leavesOf(node)) {
      leaf.advance();
    }
    return true;
  }

  /** Steps through the entries of one leaf. */
  private static final class Leaf {
    private final int index;
    private final SqlType type;
    private final ParquetColumn column;
    private Vector values = new Vector();
    private long entryCount;

    /**
     * The current entry is at {@code first + at}, among {@code count} decoded from {@code first}.
     */
    private long first;

    private int count;
    private int at;

    Leaf(ColumnSchema leaf, ParquetInput input, MemoryAccount memory) {
      this.index = leaf.columnIndex();
      this.type = Objects.requireNonNull(ParquetTypes.typeOf(leaf));
      this.column = new ParquetColumn(leaf, type, input, memory);
    }

    void start(RowGroup group) throws IOException {
      ColumnChunk chunk = group.columns().get(index);
      column.start(chunk, ZoneMap.UNKNOWN);
      entryCount = chunk.metaData().numValues();
      first = 0;
      count = 0;
      at = -1;
      advance();
    }

    void advance() throws IOException {
      if (at == count) {
        throw new IOException("a nested column has too few values");
      }
      if (++at == count && first + count < entryCount) {
        first += count;
        count = (int) Math.min(STEP_ENTRIES, entryCount - first);
        at = 0;
        values = column.read(first, count);
      }
    }

    long definition() {
      return column.definitions()[at];
    }

    /** The end of the chunk counts as the start of a row. */
    long repetition() {
      return at == count ? 0 : column.repetitions()[at];
    }

    @Nullable Object take() throws IOException {
      Object value = Boxing.get(values, at, type);
      advance();
      return value;
    }
  }
}
