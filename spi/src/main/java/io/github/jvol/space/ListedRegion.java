package io.github.jvol.space;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A region in an order of its own: points, or runs of consecutive elements. */
final class ListedRegion extends Region {
  private final long[] offsets;

  /** The index of each run's first element, and then the count. */
  private final long[] indexes;

  private final boolean ascending;

  ListedRegion(Shape shape, long[] offsets, long[] indexes, boolean ascending) {
    super(shape);
    this.offsets = offsets;
    this.indexes = indexes;
    this.ascending = ascending;
  }

  @Override
  public long count() {
    return indexes[offsets.length];
  }

  @Override
  public boolean isAscending() {
    return ascending;
  }

  @Override
  public long[] dims() {
    return new long[] {count()};
  }

  @Override
  public void forEachRun(long first, long count, RunVisitor visitor) {
    Objects.checkFromIndexSize(first, count, count());
    int found = Arrays.binarySearch(indexes, first);
    long at = first;
    for (int i = found >= 0 ? found : -found - 2; at < first + count; i++) {
      long end = Math.min(indexes[i + 1], first + count);
      visitor.run(at, offsets[i] + at - indexes[i], 1, end - at);
      at = end;
    }
  }

  @Override
  public void forEachPiece(long[] chunkDims, Consumer<Piece> visitor) {
    int last = chunkDims.length - 1;
    Map<long[], ListedPiece> pieces = new TreeMap<>(Arrays::compare);
    for (int i = 0; i < offsets.length; i++) {
      for (long index = indexes[i]; index < indexes[i + 1]; ) {
        long[] position = shape().coordinatesOf(offsets[i] + index - indexes[i]);
        long length = indexes[i + 1] - index;
        if (last >= 0) {
          length = Math.min(length, shape().dim(last) - position[last]);
          length = Math.min(length, chunkDims[last] - position[last] % chunkDims[last]);
        }
        long offset = 0;
        long inside = 1;
        for (int d = 0; d <= last; d++) {
          offset = offset * chunkDims[d] + position[d] % chunkDims[d];
          position[d] /= chunkDims[d];
          inside *= Math.min(chunkDims[d], shape().dim(d) - position[d] * chunkDims[d]);
        }
        long elements = inside;
        pieces
            .computeIfAbsent(position, chunk -> new ListedPiece(chunk, elements))
            .add(index, offset, length);
        index += length;
      }
    }
    pieces.values().forEach(visitor);
  }

  @Override
  public long indexOf(long offset) {
    for (int i = 0; i < offsets.length; i++) {
      if (offset >= offsets[i] && offset - offsets[i] < indexes[i + 1] - indexes[i]) {
        return indexes[i] + offset - offsets[i];
      }
    }
    return -1;
  }

  @Override
  public Selection toSelection() {
    long[][] points = new long[Math.toIntExact(count())][];
    forEachRun(
        (index, offset, step, count) -> {
          for (int i = 0; i < count; i++) {
            points[(int) index + i] = shape().coordinatesOf(offset + i * step);
          }
        });
    return Selection.points(points);
  }

  private final class ListedPiece implements Piece {
    private final long[] chunk;
    private final long inside;

    /** Index, offset and length of each run. */
    private long[] runs = new long[3];

    private int used;
    private long count;

    ListedPiece(long[] chunk, long inside) {
      this.chunk = chunk;
      this.inside = inside;
    }

    void add(long index, long offset, long length) {
      if (used == runs.length) {
        runs = Arrays.copyOf(runs, 2 * used);
      }
      runs[used++] = index;
      runs[used++] = offset;
      runs[used++] = length;
      count += length;
    }

    @Override
    public long[] chunk() {
      return chunk.clone();
    }

    @Override
    public long count() {
      return count;
    }

    @Override
    public boolean isWhole() {
      if (ascending || count < inside) {
        return count == inside;
      }
      BitSet seen = new BitSet();
      for (int i = 0; i < used; i += 3) {
        seen.set(Math.toIntExact(runs[i + 1]), Math.toIntExact(runs[i + 1] + runs[i + 2]));
      }
      return seen.cardinality() == inside;
    }

    @Override
    public boolean fills(long chunkElements) {
      return inside >= chunkElements && isWhole();
    }

    @Override
    public void forEachRun(RunVisitor visitor) {
      RunJoiner joiner = new RunJoiner(visitor);
      for (int i = 0; i < used; i += 3) {
        joiner.add(runs[i], runs[i + 1], 1, runs[i + 2]);
      }
      joiner.flush();
    }
  }
}
