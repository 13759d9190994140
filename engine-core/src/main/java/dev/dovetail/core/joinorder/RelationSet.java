package dev.dovetail.core.joinorder;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of the relations of one join graph, which are numbered from 0 as they were written. */
public final class RelationSet {
  static final RelationSet EMPTY = new RelationSet(new long[1]);

  private final long[] words;

  private RelationSet(long[] words) {
    this.words = words;
  }

  static RelationSet of(int relation) {
    long[] words = new long[relation / Long.SIZE + 1];
    words[relation / Long.SIZE] = 1L << relation;
    return new RelationSet(words);
  }

  static RelationSet ofMask(long mask) {
    return new RelationSet(new long[] {mask});
  }

  /**
   * Overwrites a set made by {@link #ofMask}. Dynamic programming keeps private sets for this, to
   * ask about a split without allocating; every other set is immutable.
   */
  RelationSet reuseFor(long mask) {
    words[0] = mask;
    return this;
  }

  /** The members below 64. */
  long mask() {
    return words[0];
  }

  /** The relations' numbers, ascending. */
  public List<Integer> members() {
    return BitSet.valueOf(words).stream().boxed().toList();
  }

  public int size() {
    int size = 0;
    for (long word : words) {
      size += Long.bitCount(word);
    }
    return size;
  }

  boolean isEmpty() {
    return first() < 0;
  }

  int first() {
    return next(0);
  }

  /** The least member at or after {@code from}, or -1. */
  int next(int from) {
    long wanted = -1L << from;
    for (int i = from / Long.SIZE; i < words.length; i++) {
      if ((words[i] & wanted) != 0) {
        return i * Long.SIZE + Long.numberOfTrailingZeros(words[i] & wanted);
      }
      wanted = -1L;
    }
    return -1;
  }

  boolean contains(int relation) {
    return (word(relation / Long.SIZE) & (1L << relation)) != 0;
  }

  boolean isWithin(RelationSet other) {
    return isWithin(other, EMPTY);
  }

  /** Whether this is a subset of the union of two sets. */
  boolean isWithin(RelationSet a, RelationSet b) {
    for (int i = words.length - 1; i >= 0; i--) {
      if ((words[i] & ~(a.word(i) | b.word(i))) != 0) {
        return false;
      }
    }
    return true;
  }

  boolean overlaps(RelationSet other) {
    for (int i = 0; i < words.length; i++) {
      if ((words[i] & other.word(i)) != 0) {
        return true;
      }
    }
    return false;
  }

  RelationSet union(RelationSet other) {
    long[] union = new long[Math.max(words.length, other.words.length)];
    for (int i = 0; i < union.length; i++) {
      union[i] = word(i) | other.word(i);
    }
    return new RelationSet(union);
  }

  RelationSet intersection(RelationSet other) {
    long[] common = new long[words.length];
    for (int i = 0; i < common.length; i++) {
      common[i] = words[i] & other.word(i);
    }
    return new RelationSet(common);
  }

  private long word(int index) {
    return index < words.length ? words[index] : 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RelationSet set && isWithin(set) && set.isWithin(this);
  }

  @Override
  public int hashCode() {
    return BitSet.valueOf(words).hashCode();
  }

  @Override
  public String toString() {
    return BitSet.valueOf(words).toString();
  }
}
