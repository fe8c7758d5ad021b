package io.github.jvol.connectors.filter;

import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.DataFormatException;

/**
 * Filter 4: the decoded size, then scanlines in {@link RiceDecoder}'s code. See {@link
 * SzipParameters} for its parameters.
 */
public final class SzipFilter extends WritableFilter {
  private static final int USUAL_BLOCK = 8;

  /** For {@link java.util.ServiceLoader}. */
  public SzipFilter() {
    super(4, "szip");
  }

  /** The level is the number of pixels in a block. */
  @Override
  public FilterSpec spec(OptionalInt level) {
    int block = SzipParameters.checkBlock(level.orElse(USUAL_BLOCK));
    return FilterSpec.of(id(), name(), SzipParameters.NEAREST_NEIGHBOUR, block);
  }

  @Override
  public FilterSpec configure(FilterSpec spec, Datatype type, Shape chunk) {
    SzipParameters chosen =
        SzipParameters.choose(
            spec.parameter(0, SzipParameters.NEAREST_NEIGHBOUR),
            spec.parameter(1, USUAL_BLOCK),
            type,
            chunk);
    return spec.withParameters(chosen.options(), chosen.block(), chosen.pixelBits(), chosen.line());
  }

  /** Leaves the filter out where it would not shrink a chunk, or lose bits of it. */
  @Override
  Optional<ByteBuffer> apply(ByteBuffer input, Call call) {
    SzipParameters szip = SzipParameters.of(call.spec());
    int bytes = input.remaining();
    int width = szip.width();
    if (!szip.isValid() || bytes % (szip.isShuffled() ? szip.pixelBits() / 8 : width) != 0) {
      return Optional.empty();
    }
    ByteBuffer plain = input;
    if (szip.isShuffled()) {
      plain = call.allocate(bytes);
      ByteShuffle.shuffle(
          Words.array(input),
          Words.start(input),
          Words.array(plain),
          0,
          bytes,
          szip.pixelBits() / 8);
    }
    plain.order(szip.order());
    // The line that passes the input's size is the last to be written.
    ByteBuffer output = Codec.room(bytes + 5L * (szip.line() + szip.block()) + 32, call);
    BitWriter bits = new BitWriter(output.putInt(Integer.reverseBytes(bytes)));
    RiceEncoder encoder =
        new RiceEncoder(bits, szip.bits(), szip.block(), szip.line(), szip.isPredicted());
    long[] samples = encoder.samples();
    while (plain.hasRemaining()) {
      int count = Math.min(szip.line(), plain.remaining() / width);
      for (int i = 0; i < count; i++) {
        samples[i] =
            switch (width) {
              case 1 -> plain.get() & 0xFF;
              case 2 -> plain.getChar();
              default -> Integer.toUnsignedLong(plain.getInt());
            };
      }
      if (!encoder.line(count) || output.position() >= bytes) {
        return Optional.empty();
      }
    }
    bits.finish();
    return output.position() < bytes ? Optional.of(output.flip()) : Optional.empty();
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    SzipParameters szip = SzipParameters.of(call.spec());
    if (!szip.isValid()) {
      throw new DataFormatException(
          "its parameters " + call.spec().parameters() + " are not valid");
    }
    ByteBuffer output = output(Integer.toUnsignedLong(Integer.reverseBytes(input.getInt())), call);
    output.order(szip.order());
    int width = szip.width();
    if (output.limit() % width != 0) {
      throw new DataFormatException("it does not hold whole pixels");
    }
    RiceDecoder decoder =
        new RiceDecoder(
            new BitReader(input), szip.bits(), szip.block(), szip.line(), szip.isPredicted());
    while (output.hasRemaining()) {
      int count = Math.min(szip.line(), output.remaining() / width);
      long[] samples = decoder.line(count);
      for (int i = 0; i < count; i++) {
        switch (width) {
          case 1 -> output.put((byte) samples[i]);
          case 2 -> output.putShort((short) samples[i]);
          default -> output.putInt((int) samples[i]);
        }
      }
    }
    if (!szip.isShuffled()) {
      return output.flip();
    }
    ByteBuffer pixels = call.allocate(output.limit());
    ByteShuffle.unshuffle(
        Words.array(output), 0, Words.array(pixels), 0, output.limit(), szip.pixelBits() / 8);
    return pixels;
  }
}
