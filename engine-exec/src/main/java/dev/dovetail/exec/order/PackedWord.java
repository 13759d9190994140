package dev.dovetail.exec.order;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A word of {@link Field}s laid end to end. A field that does not fit goes on in the next word. */
final class PackedWord implements KeyWord {
  private record Piece(Field field, int lowBit, int width, int shift) {}

  private final List<Piece> pieces = new ArrayList<>();
  private final byte[] changeOfBit = new byte[Long.SIZE];
  private final int rowBits;
  private int freeBits;

  PackedWord(int rowBits) {
    this.rowBits = rowBits;
    this.freeBits = Long.SIZE - rowBits;
  }

  boolean isFull() {
    return freeBits == 0;
  }

  /** Takes the upper end of a field's lowest {@code bits} bits, and returns how many are left. */
  int take(Field field, int bits) {
    int width = Math.min(bits, freeBits);
    freeBits -= width;
    int shift = rowBits + freeBits;
    pieces.add(new Piece(field, bits - width, width, shift));
    Arrays.fill(changeOfBit, shift, shift + width, field.change());
    return bits - width;
  }

  @Override
  public void encode(long[] entries, int from, int to, int depth) {
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      piece
          .field()
          .encode(
              entries, from, to, (1L << rowBits) - 1, piece.lowBit(), piece.width(), piece.shift());
    }
  }

  @Override
  public void prefetch(long[] entries, int count) {
    encode(entries, 0, count, 0);
  }

  @Override
  public byte changeAt(int bit) {
    return changeOfBit[bit];
  }
}
