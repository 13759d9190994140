package dev.dovetail.exec.format.csv.parse;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Whole records of a file. The last ends in a line break, after which {@link #PADDING} more bytes
 * can be read.
 */
public record TextBlock(byte[] bytes, int length, long firstLine) {
  public static final int PADDING = 80;

  long lineAt(int position) {
    return firstLine
        + IntStream.range(0, position).filter(at -> Syntax.endsLine(bytes, at)).count();
  }

  /** Scanning changes the bytes, so a block that is to be scanned again is copied first. */
  public TextBlock copy() {
    return new TextBlock(Arrays.copyOf(bytes, length + PADDING), length, firstLine);
  }
}
