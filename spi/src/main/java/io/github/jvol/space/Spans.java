package io.github.jvol.space;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A non-empty set of elements as a tree with one level for each dimension. A level lists patterns
 * of coordinates in ascending order, each with the tree of the dimensions below. A hyperslab is one
 * pattern on each level, however many elements it has.
 */
final class Spans {
  /** The tree of no dimensions, below the last level. */
  static final Spans ELEMENT = new Spans(new Pattern[0]);

  /** {@code count} blocks, which do not touch. A single block has its size as its stride. */
  record Pattern(long start, long stride, long count, long block, Spans below) {
    static Pattern of(long start, long stride, long count, long block, Spans below) {
      return count == 1 || stride == block
          ? new Pattern(start, count * block, 1, count * block, below)
          : new Pattern(start, stride, count, block, below);
    }

    long end() {
      return start + (count - 1) * stride + block;
    }

    /** Returns the number of coordinates. */
    long size() {
      return count * block;
    }

    /** Returns how many of the coordinates are less than the given one. */
    long countBelow(long coordinate) {
      if (coordinate <= start) {
        return 0;
      }
      if (coordinate >= end()) {
        return size();
      }
      long distance = coordinate - start;
      long blocks = count == 1 ? 0 : distance / stride;
      return blocks * block + Math.min(distance - blocks * stride, block);
    }

    /** Returns the coordinate that has so many before it. */
    long coordinate(long position) {
      if (count == 1) {
        return start + position;
      }
      return block == 1
          ? start + position * stride
          : start + position / block * stride + position % block;
    }

    /** Written out, since the generated one is slow to link. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Pattern pattern
          && start == pattern.start
          && stride == pattern.stride
          && count == pattern.count
          && block == pattern.block
          && below.equals(pattern.below);
    }

    @Override
    public int hashCode() {
      return Long.hashCode(31 * (31 * (31 * start + stride) + count) + block) * 31
          + below.hashCode();
    }
  }

  final Pattern[] patterns;

  /** For each pattern, the number of elements in the patterns before it. */
  final long[] before;

  final long total;
  private int hash;

  Spans(Pattern[] patterns) {
    this.patterns = patterns;
    before = new long[patterns.length];
    long sum = 0;
    for (int i = 0; i < patterns.length; i++) {
      before[i] = sum;
      sum += patterns[i].size() * patterns[i].below().total;
    }
    total = patterns.length == 0 ? 1 : sum;
  }

  static Spans of(long start, long stride, long count, long block, Spans below) {
    return new Spans(new Pattern[] {Pattern.of(start, stride, count, block, below)});
  }

  static @Nullable Spans all(Shape shape) {
    if (shape.count() == 0) {
      return null;
    }
    Spans spans = ELEMENT;
    for (int d = shape.rank() - 1; d >= 0; d--) {
      spans = of(0, 1, 1, shape.dim(d), spans);
    }
    return spans;
  }

  boolean isElement() {
    return patterns.length == 0;
  }

  /** Returns the first pattern that ends after the coordinate, or the number of patterns. */
  int patternAfter(long coordinate) {
    int low = 0;
    int high = patterns.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (patterns[middle].end() > coordinate) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Returns the pattern that holds the element with so many before it. */
  int patternOf(long index) {
    int found = Arrays.binarySearch(before, index);
    return found >= 0 ? found : Math.max(0, -found - 2);
  }

  /** Returns the least coordinate not below the given one, or {@code Long.MAX_VALUE}. */
  long next(long coordinate) {
    int i = patternAfter(coordinate);
    return i == patterns.length
        ? Long.MAX_VALUE
        : patterns[i].coordinate(patterns[i].countBelow(coordinate));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Spans spans
            && total == spans.total
            && hashCode() == spans.hashCode()
            && Arrays.equals(patterns, spans.patterns));
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      hash = Arrays.hashCode(patterns);
    }
    return hash;
  }
}
