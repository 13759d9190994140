package dev.dovetail.exec.joinfilter;

import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.vector.Batch;

/** An exact filter on one integer key. A decimal past 64 bits may pass on its lower half. */
public record BitmapFilter(KeyBitmap bitmap) implements KeyFilter {
  @Override
  public long keyCount() {
    return bitmap.cardinality();
  }

  @Override
  public String kind() {
    return "bitmap";
  }

  @Override
  public long byteSize() {
    return bitmap.byteSize();
  }

  @Override
  public boolean mayOverlap(long min, long max) {
    return bitmap.mayOverlap(min, max);
  }

  @Override
  public int select(Batch keys, long[] scratch, int[] positions) {
    return bitmap.select(keys.column(0).values(), keys.rowCount(), positions);
  }
}
