package io.github.jvol.connectors.filter;

import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.DataFormatException;

/** Filter 307, a bzip2 stream. Its parameter is the level. */
public final class Bzip2Filter extends WritableFilter {
  /** For {@link java.util.ServiceLoader}. */
  public Bzip2Filter() {
    super(307, "bzip2");
  }

  @Override
  public FilterSpec spec(OptionalInt level) {
    return FilterSpec.of(id(), name(), checkLevel(level.orElse(9), 1, 9));
  }

  @Override
  public FilterSpec configure(FilterSpec spec, Datatype type, Shape chunk) {
    // The plugin cannot write with a level other than those that we would use in its place.
    return spec.parameters().isEmpty()
        ? spec
        : spec.withParameters(clamp(spec.parameter(0, 9), 1, 9));
  }

  @Override
  Optional<ByteBuffer> apply(ByteBuffer input, Call call) {
    return Optional.of(
        new Bzip2().encodeChunk(input, clamp(call.spec().parameter(0, 9), 1, 9), call));
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    return new Bzip2().decodeChunk(input, call);
  }
}
