package io.github.jvol.connectors.filter;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.DataFormatException;

/**
 * Filter 32001, a {@link BloscChunk}. Its parameters are two version numbers, the element size, the
 * chunk's size, the level, the shuffle (none, bytes, bits) and the codec.
 */
public final class BloscFilter extends WritableFilter {
  /** For {@link java.util.ServiceLoader}. */
  public BloscFilter() {
    super(32001, "blosc");
  }

  @Override
  public FilterSpec spec(OptionalInt level) {
    int chosen = checkLevel(level.orElse(BloscWriter.USUAL_LEVEL), 0, 9);
    return FilterSpec.of(id(), name(), 2, 2, 0, 0, chosen, 1, BloscWriter.LZ4);
  }

  @Override
  public FilterSpec configure(FilterSpec spec, Datatype type, Shape chunk) {
    int codec = spec.parameter(BloscWriter.CODEC, BloscWriter.BLOSCLZ);
    if (codec < 0 || codec > BloscWriter.ZSTD) {
      // The plugin would not even read the dataset.
      throw new InvalidException("the codec of blosc is 0 to 5, not " + codec);
    }
    int size = BloscWriter.shuffledSize(type);
    List<Integer> values =
        new ArrayList<>(
            List.of(2, 2, size > BloscWriter.MAX_ELEMENT ? 1 : size, sizeHint(type, chunk)));
    spec.parameters().stream().skip(values.size()).forEach(values::add);
    // The plugin cannot write with others than those that we would use in their place.
    if (values.size() > BloscWriter.LEVEL) {
      values.set(BloscWriter.LEVEL, clamp(values.get(BloscWriter.LEVEL), 0, 9));
    }
    if (values.size() > BloscWriter.SHUFFLE) {
      values.set(BloscWriter.SHUFFLE, BloscWriter.shuffle(spec));
    }
    return new FilterSpec(id(), spec.name(), spec.optional(), values);
  }

  @Override
  Optional<ByteBuffer> apply(ByteBuffer input, Call call) {
    int bytes = input.remaining();
    BloscWriter writer = new BloscWriter(call, false);
    if (writer.level() == 0 || bytes == 0) {
      return Optional.empty();
    }
    int block = BloscWriter.blockBytes(BloscWriter.USUAL_BLOCK, bytes, writer.size());
    ByteBuffer output = Codec.room(BloscWriter.bound(bytes, block), call);
    writer.write(input, block, output);
    return output.position() < bytes ? Optional.of(output.flip()) : Optional.empty();
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    BloscChunk chunk = new BloscChunk(input, BloscChunk.VERSION_1, new BloscSpace(call));
    ByteBuffer output = output(chunk.bytes(), call);
    chunk.read(0, output.duplicate());
    return output;
  }
}
