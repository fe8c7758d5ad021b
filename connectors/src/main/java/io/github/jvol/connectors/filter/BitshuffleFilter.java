package io.github.jvol.connectors.filter;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.MissingFilterException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * Filter 32008, which transposes the bits of blocks of elements, and may compress each block.
 *
 * <p>Its parameters are two version numbers, the element size, the elements in a block (0 for about
 * 8 KiB), the codec and Zstandard's level. A compressed chunk starts with its decoded size and its
 * block size in bytes. Up to 7 last elements are stored as they are.
 */
public final class BitshuffleFilter extends WritableFilter {
  private static final int SIZE = 2;
  private static final int BLOCK = 3;
  private static final int CODEC = 4;
  private static final int LEVEL = 5;

  private static final int PLAIN = 0;
  private static final int LZ4 = 2;
  private static final int ZSTD = 3;

  /** For {@link java.util.ServiceLoader}. */
  public BitshuffleFilter() {
    super(32008, "bitshuffle");
  }

  /** No level means LZ4, level 0 no compression, and any other Zstandard at that level. */
  @Override
  public FilterSpec spec(OptionalInt level) {
    if (level.isEmpty()) {
      return FilterSpec.of(id(), name(), 0, 4, 0, 0, LZ4);
    }
    int chosen = checkLevel(level.getAsInt(), 0, Zstandard.MAX_LEVEL);
    return chosen == 0
        ? FilterSpec.of(id(), name(), 0, 4, 0, 0, PLAIN)
        : FilterSpec.of(id(), name(), 0, 4, 0, 0, ZSTD, chosen);
  }

  @Override
  public FilterSpec configure(FilterSpec spec, Datatype type, Shape chunk) {
    // The stored size of a variable-length element is the connector's affair, and 1 divides any.
    List<Integer> values = new ArrayList<>(List.of(0, 4, type.isPlain() ? type.size() : 1));
    List<Integer> given = spec.parameters();
    values.addAll(given.subList(isChoicesAlone(spec, type) ? 0 : BLOCK, given.size()));
    FilterSpec configured = new FilterSpec(id(), spec.name(), spec.optional(), values);
    int block = configured.parameter(BLOCK, 0);
    if (block < 0 || block % 8 != 0) {
      throw new InvalidException("a block of bitshuffle is a multiple of 8 elements, not " + block);
    }
    if (!canEncode(configured)) {
      throw new InvalidException(
          "the codec of bitshuffle is 0, 2 (LZ4) or 3 (Zstandard), not "
              + configured.parameter(CODEC, PLAIN));
    }
    return configured;
  }

  /**
   * Tells the block, codec and level that an author gives the plugin from the stored form, which
   * starts with the version 0.x and the element size. Three values can be either. They are stored
   * ones if x is no codec, or if the plugin itself named the step and the size is right.
   */
  private static boolean isChoicesAlone(FilterSpec spec, Datatype type) {
    if (spec.parameters().size() != BLOCK) {
      return spec.parameters().size() < BLOCK;
    }
    boolean fromPlugin =
        spec.name().startsWith("bitshuffle;") && spec.parameter(SIZE, 0) == type.size();
    return spec.parameter(0, 0) != 0 || (isCodec(spec.parameter(1, PLAIN)) && !fromPlugin);
  }

  private static boolean isCodec(int codec) {
    return codec == PLAIN || codec == LZ4 || codec == ZSTD;
  }

  @Override
  public boolean canEncode(FilterSpec spec) {
    return isCodec(spec.parameter(CODEC, PLAIN));
  }

  @Override
  Optional<ByteBuffer> apply(ByteBuffer input, Call call) {
    FilterSpec spec = call.spec();
    int bytes = input.remaining();
    int size = spec.parameter(SIZE, 0);
    long block = blockBytes(spec.parameter(BLOCK, 0), size);
    if (!isWhole(bytes, block, size) || block > Integer.MAX_VALUE) {
      return Optional.empty();
    }
    Codec codec = codec(spec);
    int largest = (int) Math.min(block, bytes);
    byte[] scratch = Words.array(call.allocate(largest));
    ByteBuffer shuffled = call.allocate(largest);
    ByteBuffer output =
        codec == null
            ? call.allocate(bytes)
            : Codec.room(Codec.bound(bytes) + 32 * (bytes / block + 1), call)
                .putLong(bytes)
                .putInt((int) block);
    int level =
        spec.parameter(CODEC, PLAIN) == ZSTD
            ? clamp(spec.parameter(LEVEL, Zstandard.USUAL_LEVEL), 0, Zstandard.MAX_LEVEL)
            : 0;
    for (int n = next(input, block, size); n > 0; n = next(input, block, size)) {
      if (codec == null) {
        BitShuffle.shuffle(Words.take(input, n), Words.take(output, n), scratch, size);
      } else {
        BitShuffle.shuffle(Words.take(input, n), shuffled.limit(n), scratch, size);
        SizedBlocks.put(codec, level, shuffled, output);
      }
    }
    output.put(input).flip();
    return output.limit() > call.maxBytes() ? Optional.empty() : Optional.of(output);
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    FilterSpec spec = call.spec();
    int size = spec.parameter(SIZE, 0);
    if (size < 1) {
      throw new DataFormatException("its parameters give no element size");
    }
    Codec codec = codec(spec);
    ByteBuffer output = output(codec == null ? input.remaining() : input.getLong(), call);
    long block =
        blockBytes(
            codec == null ? spec.parameter(BLOCK, 0) : Integer.divideUnsigned(input.getInt(), size),
            size);
    if (!isWhole(output.limit(), block, size)) {
      throw new DataFormatException(
          "%d bytes in blocks of %d are not whole elements of %d"
              .formatted(output.limit(), block, size));
    }
    int largest = (int) Math.min(block, output.limit());
    byte[] scratch = Words.array(call.allocate(largest));
    ByteBuffer decoded = call.allocate(largest);
    for (int n = next(output, block, size); n > 0; n = next(output, block, size)) {
      if (codec != null) {
        codec.fill(Words.take(input, input.getInt()), decoded.slice(0, n));
      }
      ByteBuffer shuffled = codec == null ? Words.take(input, n) : decoded;
      BitShuffle.unshuffle(shuffled, Words.take(output, n), scratch, size);
    }
    return output.put(Words.take(input, output.remaining())).flip();
  }

  private static boolean isWhole(int bytes, long block, int size) {
    return size > 0 && bytes % size == 0 && block % (8L * size) == 0;
  }

  private static long blockBytes(int elements, int size) {
    long usual = Math.max(128, (8192 / Math.max(1, size)) & -8);
    return (elements == 0 ? usual : Integer.toUnsignedLong(elements)) * size;
  }

  /** Returns the bytes of the next block, which at the end is as many eights as are left. */
  private static int next(ByteBuffer plain, long block, int size) {
    return (int) Math.min(block, plain.remaining() - plain.remaining() % (8L * size));
  }

  private static @Nullable Codec codec(FilterSpec spec) {
    int codec = spec.parameter(CODEC, PLAIN);
    return switch (codec) {
      case PLAIN -> null;
      case LZ4 -> Lz4.CODEC;
      case ZSTD -> new Zstandard();
      default -> throw new MissingFilterException("bitshuffle's codec " + codec + " is not known");
    };
  }
}
