package dev.dovetail.exec.format.arrow;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;

/** An Arrow IPC file or stream in standard types, with a record batch for each batch. */
final class ArrowSink implements RowSink {
  private final VectorSchemaRoot root;
  private final ArrowWriter writer;

  ArrowSink(
      OutputStream out,
      List<String> names,
      List<SqlType> types,
      BufferAllocator allocator,
      boolean asStream) {
    this.root = VectorSchemaRoot.create(ArrowConversion.toSchema(names, types), allocator);
    this.writer =
        asStream
            ? new ArrowStreamWriter(root, null, out)
            : new ArrowFileWriter(root, null, Channels.newChannel(out));
  }

  @Override
  public void write(Batch rows) throws IOException {
    ArrowConversion.write(rows, root);
    writer.writeBatch();
  }

  /** The stream is left to its owner, whose close reports a failure as what it is. */
  @Override
  public void close() throws IOException {
    try (root) {
      writer.end();
    }
  }
}
