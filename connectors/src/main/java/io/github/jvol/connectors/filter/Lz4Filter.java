package io.github.jvol.connectors.filter;

import io.github.jvol.model.FilterSpec;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.DataFormatException;

/**
 * Filter 32004. A chunk is its decoded size and its block size, then each block's stored size and
 * bytes; a block that did not shrink is stored as it is. The parameter is the block size, or 0.
 */
public final class Lz4Filter extends WritableFilter {
  private static final int LARGEST_BLOCK = 1 << 30;

  /** For {@link java.util.ServiceLoader}. */
  public Lz4Filter() {
    super(32004, "lz4");
  }

  @Override
  public FilterSpec spec(OptionalInt level) {
    return super.spec(level).withParameters(0);
  }

  @Override
  Optional<ByteBuffer> apply(ByteBuffer input, Call call) {
    int bytes = input.remaining();
    int chosen = call.spec().parameter(0, 0);
    int block = clamp(bytes, 1, chosen > 0 ? Math.min(chosen, LARGEST_BLOCK) : LARGEST_BLOCK);
    ByteBuffer output = Codec.room(12 + Codec.bound(bytes) + 4L * (bytes / block + 1), call);
    output.putLong(bytes).putInt(block);
    while (input.hasRemaining()) {
      ByteBuffer plain = Words.take(input, Math.min(block, input.remaining()));
      SizedBlocks.putSmaller(Lz4.CODEC, 0, plain, output);
    }
    // Tiny blocks can swell a chunk beyond what a reader will believe.
    return output.position() > call.maxBytes() ? Optional.empty() : Optional.of(output.flip());
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    ByteBuffer output = output(input.getLong(), call);
    long block = Integer.toUnsignedLong(input.getInt());
    if (block == 0 && output.hasRemaining()) {
      throw new DataFormatException("its block size is 0");
    }
    while (output.hasRemaining()) {
      ByteBuffer plain = Words.take(output, (int) Math.min(block, output.remaining()));
      SizedBlocks.get(Lz4.CODEC, Words.take(input, input.getInt()), plain);
    }
    return output.flip();
  }
}
