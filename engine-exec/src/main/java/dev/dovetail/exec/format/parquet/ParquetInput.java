package dev.dovetail.exec.format.parquet;

import dev.hardwood.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A file as Hardwood reads it, but for empty reads. When a corrupt page claims to run past its
 * column, Hardwood asks for the remaining zero bytes for ever; failing the read ends that.
 */
record ParquetInput(InputFile file) implements InputFile {
  @Override
  public ByteBuffer readRange(long offset, int length) throws IOException {
    if (length <= 0) {
      throw new IOException("a page runs past the end of its column");
    }
    return file.readRange(offset, length);
  }

  @Override
  public void open() throws IOException {
    file.open();
  }

  @Override
  public long length() throws IOException {
    return file.length();
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
