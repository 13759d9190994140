package dev.dovetail.exec.format.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.ColumnarFile;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import dev.hardwood.InputFile;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.SchemaNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A Parquet file, of which Hardwood decodes only the columns asked for. */
public final class ParquetFile implements ColumnarFile {
  /** Hardwood would log to standard error. Held here because loggers are otherwise collected. */
  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.hardwood");

  static {
    LIBRARY_LOG.setLevel(Level.OFF);
  }

  private final Path path;
  private final ParquetFileReader reader;
  private final List<ParquetColumn> open = new ArrayList<>();
  private long taken;

  public ParquetFile(Path path) throws IOException {
    this.path = path;
    this.reader = ParquetFileReader.open(new ParquetInput(InputFile.of(path)));
  }

  @Override
  public List<FileColumn> columns() throws IOException {
    if (reader.getFileMetaData().rowGroups().stream().mapToLong(RowGroup::numRows).sum()
            != reader.getFileMetaData().numRows()
        || reader.getFileMetaData().numRows() < 0) {
      throw new IOException("its row counts disagree");
    }
    List<SchemaNode> nodes = reader.getFileSchema().getRootNode().children();
    List<String> names = FileColumn.usableNames(nodes.stream().map(SchemaNode::name).toList());
    List<FileColumn> columns = new ArrayList<>();
    for (SchemaNode node : nodes) {
      String name = names.get(columns.size());
      if (node instanceof SchemaNode.PrimitiveNode leaf
          && leaf.repetitionType() != RepetitionType.REPEATED) {
        SqlType type = ParquetColumn.typeOf(leaf);
        String written =
            leaf.logicalType() == null
                ? leaf.type().toString()
                : leaf.logicalType()
                    .getClass()
                    .getSimpleName()
                    .replace("Type", "")
                    .toUpperCase(Locale.ROOT);
        columns.add(
            type == null
                ? FileColumn.unsupported(path, name, written)
                : new FileColumn(name, type, null));
      } else {
        columns.add(FileColumn.unsupported(path, name, "of a nested list, map or struct"));
      }
    }
    return columns;
  }

  @Override
  public @Nullable Batch next(int[] columns, int maxRows) throws IOException {
    int count = (int) Math.min(maxRows, reader.getFileMetaData().numRows() - taken);
    if (count == 0) {
      return null;
    }
    List<Vector> vectors = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      if (open.size() == i) {
        SchemaNode.PrimitiveNode leaf =
            (SchemaNode.PrimitiveNode)
                reader.getFileSchema().getRootNode().children().get(columns[i]);
        checkCompression(leaf);
        open.add(
            new ParquetColumn(
                leaf,
                reader
                    .buildColumnReader(leaf.columnIndex())
                    .batchSize(ParquetColumn.BATCH_ROWS)
                    .build()));
      }
      vectors.add(open.get(i).next(count));
    }
    taken += count;
    return new Rows(vectors, count);
  }

  private void checkCompression(SchemaNode.PrimitiveNode leaf) {
    for (RowGroup group : reader.getFileMetaData().rowGroups()) {
      CompressionCodec codec = group.columns().get(leaf.columnIndex()).metaData().codec();
      // Brotli is native code, which the jar has for the usual platforms only.
      if (codec == CompressionCodec.LZO
          || (codec == CompressionCodec.BROTLI && !Brotli4jLoader.isAvailable())) {
        throw new SqlException(
            ErrorCode.UNSUPPORTED,
            "file '%s' is compressed with %s, which is not supported here; use Snappy, Zstandard, LZ4 or gzip"
                .formatted(path, codec));
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (reader) {
      open.forEach(ParquetColumn::close);
    }
  }
}
