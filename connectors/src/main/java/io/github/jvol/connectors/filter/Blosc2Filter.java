package io.github.jvol.connectors.filter;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.DataFormatException;

/**
 * Filter 32026, a {@link Blosc2Frame}. Its parameters are a version, the block size or 0, the
 * element size, the chunk's size, the level, the shuffle and the codec. For a chunk of several
 * dimensions its rank and shape follow, and the frame holds a {@link Blosc2Array}.
 */
public final class Blosc2Filter extends WritableFilter {
  private static final int VERSION = 1;
  private static final int BLOCK = 1;
  private static final int RANK = 7;

  /** Later versions take 16. */
  private static final int PORTABLE_RANK = 8;

  private static final int FIRST_PLUGGED_IN_CODEC = 32;
  private static final int MIN_BLOCK = 128;
  private static final int MAX_BLOCK = 1 << 28;

  /** For {@link java.util.ServiceLoader}. */
  public Blosc2Filter() {
    super(32026, "blosc2");
  }

  @Override
  public FilterSpec spec(OptionalInt level) {
    int chosen = checkLevel(level.orElse(BloscWriter.USUAL_LEVEL), 0, 9);
    return FilterSpec.of(id(), name(), VERSION, 0, 0, 0, chosen, 1, BloscWriter.LZ4);
  }

  @Override
  public FilterSpec configure(FilterSpec spec, Datatype type, Shape chunk) {
    int codec = spec.parameter(BloscWriter.CODEC, BloscWriter.BLOSCLZ);
    if (codec < 0
        || codec == BloscWriter.SNAPPY
        || (codec > BloscWriter.ZSTD && codec < FIRST_PLUGGED_IN_CODEC)) {
      throw new InvalidException("the codec of blosc2 is 0, 1, 2, 4 or 5, not " + codec);
    }
    List<Integer> values =
        new ArrayList<>(
            List.of(
                VERSION,
                spec.parameter(BLOCK, 0),
                BloscWriter.shuffledSize(type),
                sizeHint(type, chunk),
                checkLevel(spec.parameter(BloscWriter.LEVEL, BloscWriter.USUAL_LEVEL), 0, 9),
                spec.parameter(BloscWriter.SHUFFLE, 1),
                codec));
    if (chunk.rank() > 1 && chunk.rank() <= PORTABLE_RANK) {
      values.add(chunk.rank());
      Arrays.stream(chunk.dims()).forEach(dim -> values.add((int) dim));
    }
    return new FilterSpec(id(), spec.name(), spec.optional(), values);
  }

  /** No chunk skips the filter: PyTables reads frames from the file, past HDF5 and its mask. */
  @Override
  Optional<ByteBuffer> apply(ByteBuffer input, Call call) {
    FilterSpec spec = call.spec();
    int bytes = input.remaining();
    if (bytes == 0) {
      return Optional.empty();
    }
    int size = Math.max(1, spec.parameter(BloscWriter.SIZE, 1));
    int asked = spec.parameter(BLOCK, 0);
    int block = asked == 0 ? BloscWriter.USUAL_BLOCK : clamp(asked, MIN_BLOCK, MAX_BLOCK);
    long[] shape = shape(spec);
    // The plugin fails to read back an array of wider elements, but reads any plain frame.
    boolean isArray = shape.length > 0 && size <= BloscWriter.MAX_ELEMENT;
    Blosc2Array array = isArray ? Blosc2Array.inSlabs(shape, size, block) : null;
    // An earlier filter may have changed the size, and an array type is given by its base.
    return Optional.of(
        array != null && array.bytes() == bytes
            ? Blosc2Frame.write(array.padded(input, call), (int) array.blockBytes(), array, call)
            : Blosc2Frame.write(input, BloscWriter.blockBytes(block, bytes, size), null, call));
  }

  /** Returns the chunk's dimensions, if the parameters have them. */
  private static long[] shape(FilterSpec spec) {
    int rank = spec.parameter(RANK, 0);
    long[] dims = new long[rank > 1 && rank <= Blosc2Array.MAX_RANK ? rank : 0];
    Arrays.setAll(dims, d -> Math.max(1, spec.parameter(RANK + 1 + d, 1)));
    return dims;
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    BloscSpace space = new BloscSpace(call);
    Blosc2Frame frame = new Blosc2Frame(input, space);
    int size = call.spec().parameter(BloscWriter.SIZE, 0);
    // The frame may give 1 for a size that its chunks cannot record.
    Blosc2Array array =
        Blosc2Array.of(frame, size > BloscWriter.MAX_ELEMENT ? size : frame.elementSize())
            .orElse(null);
    if (array == null) {
      ByteBuffer output = output(frame.bytes(), call);
      frame.readAll(output.duplicate());
      return output;
    }
    array.checkShape(shape(call.spec()));
    ByteBuffer output = output(array.bytes(), call);
    array.read(frame, space, output);
    return output;
  }
}
