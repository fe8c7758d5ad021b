package io.github.jvol.tck.series;

import com.google.common.primitives.Longs;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.tck.harness.RuleChecks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A dataset of a {@link Mirror}. It is never changed.
 *
 * @param values all its elements
 * @param written the chunks that were written to
 * @param encoded the chunks that must still have the bytes that they were given
 * @param cut whether it has shrunk, which may have left nothing of a written chunk
 */
record MirroredData(
    DatasetInfo info,
    Elements values,
    Set<List<Long>> written,
    Map<List<Long>, EncodedChunk> encoded,
    boolean cut) {

  static MirroredData of(DatasetInfo info) {
    return new MirroredData(info, filled(info, info.shape().count()), Set.of(), Map.of(), false);
  }

  static Elements filled(DatasetInfo info, long count) {
    return RuleChecks.pick(info.fillOrZero(), new int[(int) count]);
  }

  static int[] offsets(Region region) {
    int[] offsets = new int[(int) region.count()];
    region.forEachRun(
        (index, offset, step, count) -> {
          for (int i = 0; i < count; i++) {
            offsets[(int) index + i] = (int) (offset + i * step);
          }
        });
    return offsets;
  }

  /** Returns the row-major place of coordinates, or -1 if they are outside. */
  private static int offsetIn(Shape shape, long[] at) {
    long offset = 0;
    for (int d = 0; d < at.length; d++) {
      if (at[d] >= shape.dim(d)) {
        return -1;
      }
      offset = offset * shape.dim(d) + at[d];
    }
    return (int) offset;
  }

  Elements read(Region region) {
    return RuleChecks.pick(values, offsets(region));
  }

  /** Returns the position of the chunk that an element lies in. */
  List<Long> chunkAt(long offset) {
    long[] at = info.shape().coordinatesOf(offset);
    Arrays.setAll(at, d -> at[d] / chunk().dim(d));
    return Longs.asList(at);
  }

  private Shape chunk() {
    return Objects.requireNonNull(info.chunk());
  }

  /** Returns, for each element of a chunk, its place in the dataset or -1. */
  int[] cells(List<Long> position) {
    return IntStream.range(0, (int) chunk().count())
        .map(
            i -> {
              long[] at = chunk().coordinatesOf(i);
              Arrays.setAll(at, d -> at[d] + position.get(d) * chunk().dim(d));
              return offsetIn(info.shape(), at);
            })
        .toArray();
  }

  /** Writes elements to their places, but for those of -1. */
  MirroredData write(int[] offsets, Elements source) {
    Elements changed = values.copy();
    Set<List<Long>> touched = new HashSet<>(written);
    Map<List<Long>, EncodedChunk> untouched = new HashMap<>(encoded);
    for (int i = 0; i < offsets.length; i++) {
      if (offsets[i] >= 0) {
        changed.put(offsets[i], source, i, 1, 1);
        if (info.chunk() != null) {
          touched.add(chunkAt(offsets[i]));
          untouched.remove(chunkAt(offsets[i]));
        }
      }
    }
    return new MirroredData(info, changed, touched, untouched, cut);
  }

  MirroredData withEncoded(List<Long> position, EncodedChunk chunk) {
    Map<List<Long>, EncodedChunk> more = new HashMap<>(encoded);
    more.put(position, chunk);
    return new MirroredData(info, values, written, more, cut);
  }

  MirroredData resize(Shape shape) {
    Elements kept = filled(info, shape.count());
    for (int i = 0; i < values.count(); i++) {
      int offset = offsetIn(shape, info.shape().coordinatesOf(i));
      if (offset >= 0) {
        kept.put(offset, values, i, 1, 1);
      }
    }
    Set<List<Long>> inside = new HashSet<>(written);
    inside.removeIf(
        at ->
            IntStream.range(0, at.size())
                .anyMatch(d -> at.get(d) * chunk().dim(d) >= shape.dim(d)));
    boolean shrinks =
        IntStream.range(0, shape.rank()).anyMatch(d -> shape.dim(d) < info.shape().dim(d));
    return new MirroredData(info.withShape(shape), kept, inside, Map.of(), cut || shrinks);
  }
}
