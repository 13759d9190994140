package dev.dovetail.exec.file;

import dev.dovetail.core.error.Cancellation;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Lets a statement be cancelled while it writes, even in the middle of one long value. */
final class CancellableOutput extends FilterOutputStream {
  private static final int BYTES_PER_CHECK = 1 << 20;

  private final Cancellation cancellation;

  CancellableOutput(OutputStream out, Cancellation cancellation) {
    super(out);
    this.cancellation = cancellation;
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    for (int done = 0; done < length; done += BYTES_PER_CHECK) {
      cancellation.check();
      out.write(bytes, from + done, Math.min(BYTES_PER_CHECK, length - done));
    }
  }
}
