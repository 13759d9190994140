package dev.dovetail.exec.storage;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;

/**
 * Lays vectors over a mapped {@link TableFile}. It reads the file's flatbuffers itself, because
 * Arrow's reader copies every buffer, and its schema class takes long to load.
 */
final class MappedTableReader implements AutoCloseable {
  /** The file ends with the footer's length and "ARROW1". */
  private static final int TRAILER_BYTES = 10;

  /** A message starts with a marker and its length. */
  private static final int PREFIX_BYTES = 8;

  private final MappedFile mapped;
  private final MemorySegment file;
  private final ArrowBuf whole;
  private final Storage storage;
  private final ArrowEncoder encoder;

  /** Takes over the file, and closes it when no vector refers to it. */
  MappedTableReader(MappedFile mapped, Storage storage) {
    this.mapped = mapped;
    this.file = mapped.contents();
    this.storage = storage;
    this.encoder = new ArrowEncoder(storage.allocator());
    this.whole =
        storage
            .allocator()
            .wrapForeignAllocation(
                new ForeignAllocation(file.byteSize(), file.address()) {
                  @Override
                  protected void release0() {
                    mapped.close();
                  }
                });
  }

  StoredTable read(TableSchema schema, TableManifest manifest) {
    long footerEnd = file.byteSize() - TRAILER_BYTES;
    int footerLength = file.get(JAVA_INT_UNALIGNED, footerEnd);
    Footer footer = Footer.getRootAsFooter(bytes(footerEnd - footerLength, footerLength));
    Map<Integer, Dictionary> dictionaries = new HashMap<>();
    for (int i = 0; i < footer.dictionariesLength(); i++) {
      Block block = footer.dictionaries(i);
      DictionaryBatch batch = (DictionaryBatch) messageAt(block).header(new DictionaryBatch());
      dictionaries.put((int) batch.id(), readDictionary(new BatchCursor(batch.data(), block)));
    }
    List<Chunk> chunks = new ArrayList<>();
    try {
      for (int i = 0; i < footer.recordBatchesLength(); i++) {
        Block block = footer.recordBatches(i);
        BatchCursor batch =
            new BatchCursor((RecordBatch) messageAt(block).header(new RecordBatch()), block);
        int index = i;
        chunks.add(
            Chunk.of(
                schema.fields().size(),
                batch.rowCount(),
                ordinal -> {
                  TableManifest.Entry entry = manifest.columns().get(ordinal);
                  FieldVector vector =
                      encoder.newVector(
                          schema.fields().get(ordinal).type(), entry.coded(), entry.width());
                  int nullCount = batch.loadNext(vector);
                  ColumnStatistics.Range zone = entry.zones().get(index);
                  return switch (vector) {
                    case VarCharVector _ -> new TextChunk(vector, nullCount);
                    case Float8Vector _ -> new DoubleChunk(vector, nullCount);
                    case FixedSizeBinaryVector _ -> new WideChunk(vector, nullCount);
                    default ->
                        new IntegerChunk(
                            vector, nullCount, zone.min(), zone.max(), dictionaries.get(ordinal));
                  };
                }));
      }
      StoredTable table = new StoredTable(schema, chunks, dictionaries, mapped, storage.pool());
      for (int i = 0; i < schema.fields().size(); i++) {
        table.setStatistics(i, manifest.columns().get(i).statistics());
      }
      return table;
    } catch (RuntimeException | Error e) {
      chunks.forEach(Chunk::release);
      throw e;
    }
  }

  private Dictionary readDictionary(BatchCursor batch) {
    try (FieldVector vector = encoder.newVector(SqlType.VARCHAR, false, 0)) {
      Vector entries = new Vector();
      new TextChunk(vector, batch.loadNext(vector)).read(0, batch.rowCount(), entries);
      return new Dictionary().setStrings(entries.strings().freezeAsDictionary());
    }
  }

  private Message messageAt(Block block) {
    return Message.getRootAsMessage(
        bytes(block.offset() + PREFIX_BYTES, block.metaDataLength() - PREFIX_BYTES));
  }

  private ByteBuffer bytes(long offset, int length) {
    return file.asSlice(offset, length).asByteBuffer();
  }

  @Override
  public void close() {
    whole.close();
  }

  /** Walks the columns of one record batch in order. */
  private final class BatchCursor {
    private final RecordBatch batch;
    private final long body;
    private int nextColumn;
    private int nextBuffer;

    BatchCursor(RecordBatch batch, Block block) {
      this.batch = batch;
      this.body = block.offset() + block.metaDataLength();
    }

    int rowCount() {
      return (int) batch.length();
    }

    /** Points the vector at the next column's buffers, and returns its number of NULLs. */
    int loadNext(FieldVector vector) {
      List<ArrowBuf> buffers = new ArrayList<>();
      for (int left = vector instanceof VarCharVector ? 3 : 2; left > 0; left--) {
        Buffer buffer = batch.buffers(nextBuffer++);
        // The format pads buffers to whole words, which is how validity bits are read.
        buffers.add(whole.slice(body + buffer.offset(), (buffer.length() + 7) & -8));
      }
      int nullCount = (int) batch.nodes(nextColumn++).nullCount();
      ArrowEncoder.load(vector, rowCount(), nullCount, buffers);
      return nullCount;
    }
  }
}
