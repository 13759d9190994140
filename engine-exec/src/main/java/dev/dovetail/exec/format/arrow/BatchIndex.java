package dev.dovetail.exec.format.arrow;

import dev.dovetail.core.error.Cancellation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Where the record batches of an Arrow file or stream lie, found without reading their values.
 *
 * @param dictionaries in a file, the offsets of its dictionaries and of the deltas that extend them
 */
record BatchIndex(Schema schema, List<Long> dictionaries, List<BatchIndex.Entry> batches) {
  /** A file ends in the length of its footer, and then {@code ARROW1}. */
  private static final int TRAILER_BYTES = Integer.BYTES + 6;

  /**
   * One record batch.
   *
   * @param offset in a stream, where the dictionaries before it start, if it {@code
   *     hasDictionaries}
   */
  record Entry(long offset, int rows, boolean hasDictionaries) {}

  static BatchIndex of(Path path, Cancellation cancellation) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      boolean isStream = read(channel, 0, 1).get() != 'A';
      return isStream ? ofStream(path, channel, cancellation) : ofFile(path, channel, cancellation);
    }
  }

  private static BatchIndex ofFile(Path path, FileChannel channel, Cancellation cancellation)
      throws IOException {
    long end = channel.size() - TRAILER_BYTES;
    int length = read(channel, end, Integer.BYTES).getInt();
    Footer footer = Footer.getRootAsFooter(read(channel, end - length, length));
    Schema schema = StoredSchema.convert(path, footer.schema());
    List<Long> dictionaries = new ArrayList<>();
    for (int i = 0; i < footer.dictionariesLength(); i++) {
      dictionaries.add(footer.dictionaries(i).offset());
    }
    List<Entry> batches = new ArrayList<>();
    for (int i = 0; i < footer.recordBatchesLength(); i++) {
      cancellation.check();
      Block block = footer.recordBatches(i);
      MessageMetadataResult message =
          MessageSerializer.readMessage(new ReadChannel(channel.position(block.offset())));
      batches.add(new Entry(block.offset(), rowsOf(message), false));
    }
    return new BatchIndex(schema, dictionaries, batches);
  }

  private static BatchIndex ofStream(Path path, FileChannel channel, Cancellation cancellation)
      throws IOException {
    List<Entry> batches = new ArrayList<>();
    ReadChannel in = new ReadChannel(channel);
    Schema schema = null;
    long start = 0;
    boolean hasDictionaries = false;
    for (MessageMetadataResult message; (message = MessageSerializer.readMessage(in)) != null; ) {
      cancellation.check();
      long body = message.getMessageBodyLength();
      if (body < 0 || body > channel.size() - channel.position()) {
        throw new IOException("a batch runs past the end of the file");
      }
      channel.position(channel.position() + body);
      if (message.headerType() == MessageHeader.DictionaryBatch) {
        hasDictionaries = true;
        continue;
      }
      if (start == 0 && message.headerType() == MessageHeader.Schema) {
        org.apache.arrow.flatbuf.Schema stored = new org.apache.arrow.flatbuf.Schema();
        message.getMessage().header(stored);
        schema = StoredSchema.convert(path, stored);
      } else {
        batches.add(new Entry(start, rowsOf(message), hasDictionaries));
      }
      start = channel.position();
      hasDictionaries = false;
    }
    if (schema == null) {
      throw new IOException("its schema is missing");
    }
    return new BatchIndex(schema, List.of(), batches);
  }

  private static int rowsOf(MessageMetadataResult message) throws IOException {
    if (message.headerType() != MessageHeader.RecordBatch) {
      throw new IOException("a record batch is missing");
    }
    long rows = ((RecordBatch) message.getMessage().header(new RecordBatch())).length();
    if (rows < 0 || rows > Integer.MAX_VALUE) {
      throw new IOException("a batch claims " + rows + " rows");
    }
    return (int) rows;
  }

  private static ByteBuffer read(FileChannel channel, long offset, int length) throws IOException {
    if (offset < 0 || length < 0 || offset + length > channel.size()) {
      throw new IOException("its footer is missing");
    }
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    new ReadChannel(channel.position(offset)).readFully(bytes);
    channel.position(0);
    return bytes.flip();
  }
}
