package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;

/** Builds one result of STRING_AGG in place, at the end of a pool. */
public final class TextJoiner {
  private final StringPool target;
  private boolean started;
  private int length;

  public TextJoiner(StringPool target) {
    this.target = target;
  }

  /** Appends a row's text, which is not NULL. A NULL separator counts as an empty one. */
  public void add(Vector text, Vector separator, int row) {
    if (started && !separator.isNull(row)) {
      append(separator.strings(), (int) separator.values()[row]);
    }
    append(text.strings(), (int) text.values()[row]);
    started = true;
  }

  /** The code of the joined text. */
  public int finish() {
    return target.commit(length);
  }

  private void append(StringPool source, int code) {
    int added = source.length(code);
    target.ensureRoom(1, (long) length + added);
    System.arraycopy(
        source.bytes(code),
        source.start(code),
        target.lastPage(),
        target.byteCount() + length,
        added);
    length += added;
  }
}
