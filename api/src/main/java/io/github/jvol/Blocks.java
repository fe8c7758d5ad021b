package io.github.jvol;

import io.github.jvol.space.Region;
import io.github.jvol.space.RunList;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.MemoryLease;
import io.github.jvol.spi.Resources;
import io.github.jvol.type.Datatype;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts an extent into boxes that suit the memory budget. */
final class Blocks {
  private Blocks() {}

  static long usualBytes() {
    return Math.min(16 << 20, Resources.memory() / 12);
  }

  /** A box may grow to this if that saves decoding chunks twice. */
  private static long maxBytes() {
    return Math.min(1 << 30, Resources.memory() / 9 * 2);
  }

  /** Runs the work on a block once the budget has room for its copies and for coding a chunk. */
  static void leased(Region block, int copies, List<Values> sides, Runnable work) {
    Datatype type = sides.get(0).type();
    long bytes = type.isPlain() ? block.count() * type.size() : usualBytes();
    long coding = 0;
    for (Values side : sides) {
      if (side instanceof Dataset dataset && dataset.chunk().isPresent()) {
        long chunk = Math.min(dataset.chunk().get().count(), Integer.MAX_VALUE) * type.size();
        coding = Math.max(coding, Math.min(chunk, 1L << 40) * (2 + dataset.filters().size()));
      }
    }
    MemoryLease lease = MemoryLease.take(block.count() <= 1 ? 0 : bytes * copies + coding);
    try (lease) {
      work.run();
    }
  }

  /** Returns how many elements make a usual block. What slots hold is unknown, so those get few. */
  static long usualCount(Datatype type) {
    return countIn(usualBytes(), type);
  }

  private static long countIn(long bytes, Datatype type) {
    return Math.max(1, Math.min(type.isPlain() ? Long.MAX_VALUE : 4096, bytes / type.size()));
  }

  /** Returns boxes whose elements follow one another in row-major order. */
  static Stream<Selection> rowMajor(Shape shape, @Nullable Shape chunk, Datatype type) {
    return rowMajor(shape, chunk, type, usualBytes(), maxBytes());
  }

  static Stream<Selection> rowMajor(
      Shape shape, @Nullable Shape chunk, Datatype type, long usualBytes, long maxBytes) {
    long usual = countIn(usualBytes, type);
    long most = type.isPlain() ? Math.max(usual, maxBytes / type.size()) : usual;
    long[] box = shape.dims();
    long inner = shape.count();
    for (int d = 0; d < box.length && inner > 0; d++) {
      inner /= shape.dim(d);
      long grain = chunk == null ? 1 : Math.min(chunk.dim(d), shape.dim(d));
      if (inner > (grain == 1 ? usual : most)) {
        box[d] = 1;
      } else {
        box[d] = grain > most / inner ? most / inner : Math.max(1, usual / inner / grain) * grain;
        break;
      }
    }
    return grid(shape, box);
  }

  /** Returns boxes made of whole chunks, for work that needs no particular order. */
  static Stream<Selection> tiles(Shape shape, @Nullable Shape chunk, Datatype type) {
    if (chunk == null
        || shape.count() == 0
        || chunk.count()
            > Math.max(1, type.isPlain() ? maxBytes() / type.size() : usualCount(type))) {
      return rowMajor(shape, null, type);
    }
    long[] box = chunk.dims();
    long room = Math.max(1, usualCount(type) / chunk.count());
    for (int d = box.length - 1; d >= 0; d--) {
      long chunks = Math.min(room, (shape.dim(d) - 1) / box[d] + 1);
      box[d] *= chunks;
      room /= chunks;
    }
    return grid(shape, box);
  }

  /** Cuts a region into parts that follow one another in its order. */
  static Stream<Region> split(Region region, @Nullable Shape chunk, Datatype type) {
    Shape shape = region.shape();
    long each = Math.min(usualCount(type), 1 << 18);
    if (region.count() <= each) {
      return region.count() == 0 ? Stream.empty() : Stream.of(region);
    }
    if (region.isAll()) {
      return rowMajor(shape, chunk, type).map(box -> box.within(shape));
    }
    return LongStream.range(0, (region.count() - 1) / each + 1)
        .mapToObj(i -> part(region, i * each, Math.min(each, region.count() - i * each)));
  }

  /** Returns so many of a region's elements, from an index on. */
  static Region part(Region region, long first, long length) {
    if (length == region.count()) {
      return region;
    }
    RunList runs = new RunList(region.shape());
    region.forEachRun(
        first,
        length,
        (index, offset, step, count) -> {
          for (long i = 0; i < count; i += step == 1 ? count : 1) {
            runs.add(offset + i * step, step == 1 ? count : 1);
          }
        });
    return runs.toRegion();
  }

  private static Stream<Selection> grid(Shape shape, long[] box) {
    if (shape.count() == 0) {
      return Stream.empty();
    }
    long[] counts = new long[box.length];
    Arrays.setAll(counts, d -> (shape.dim(d) - 1) / box[d] + 1);
    Shape grid = Shape.of(counts);
    return LongStream.range(0, grid.count()).mapToObj(i -> cell(shape, box, grid.coordinatesOf(i)));
  }

  /** Returns the part of the extent that one cell of a grid covers. */
  static Selection cell(Shape shape, long[] box, long[] position) {
    long[] start = new long[box.length];
    long[] count = new long[box.length];
    Arrays.setAll(start, d -> position[d] * box[d]);
    Arrays.setAll(count, d -> Math.min(box[d], shape.dim(d) - start[d]));
    return Selection.box(start, count);
  }
}
