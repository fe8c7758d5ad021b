package io.github.jvol.connectors.filter;

import com.google.common.math.LongMath;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Filter;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.DataFormatException;

/**
 * The geometry of a b2nd array in a {@link Blosc2Frame}. The array is cut into chunks and those
 * into blocks, all in row-major order, and each is padded to its full size.
 */
final class Blosc2Array {
  static final String LAYER = "b2nd";

  /** The layer's name in early versions. */
  private static final String OLD_LAYER = "caterva";

  static final int MAX_RANK = 16;

  private final int size;
  private final long[] shape;
  private final long[] chunk;
  private final long[] block;

  private Blosc2Array(int size, long[] shape, long[] chunk, long[] block) {
    this.size = size;
    this.shape = shape;
    this.chunk = chunk;
    this.block = block;
  }

  /** Returns the array that a frame holds, unless it holds plain bytes. */
  static Optional<Blosc2Array> of(Blosc2Frame frame, int size) throws DataFormatException {
    ByteBuffer layer = frame.layer(LAYER).or(() -> frame.layer(OLD_LAYER)).orElse(null);
    if (layer == null) {
      return Optional.empty();
    }
    int version = layer.getShort() & 0xFF;
    int rank = layer.get();
    if (version != 0) {
      throw new UnsupportedException("Blosc2's array format " + version + " is newer than 0");
    } else if (rank < 0 || rank > MAX_RANK || size < 1) {
      throw new DataFormatException("its array has rank " + rank + " and elements of " + size);
    }
    long[][] dims = new long[3][Math.max(1, rank)];
    for (long[] list : dims) {
      list[0] = 1;
      layer.get();
      for (int d = 0; d < rank; d++) {
        layer.get();
        list[d] = list == dims[0] ? layer.getLong() : layer.getInt();
        if (list[d] < 1) {
          throw new DataFormatException("its array has a dimension of " + list[d]);
        }
      }
    }
    return Optional.of(new Blosc2Array(size, dims[0], dims[1], dims[2]));
  }

  /**
   * Returns an array of one chunk whose blocks have about so many bytes. They are whole in the last
   * dimensions and 1 in the first, so that the elements keep their order.
   */
  static Blosc2Array inSlabs(long[] shape, int size, int blockBytes) {
    long[] block = new long[shape.length];
    long room = Math.max(1, blockBytes / size);
    for (int d = shape.length - 1; d >= 0; d--) {
      block[d] = parts(shape[d], parts(shape[d], room));
      room = Math.max(1, room / shape[d]);
    }
    return new Blosc2Array(size, shape, shape, block);
  }

  /** Checks the shape against that of HDF5's chunk, which has no dimensions if it is not known. */
  void checkShape(long[] expected) throws DataFormatException {
    if (expected.length > 0 && !Arrays.equals(expected, shape)) {
      throw new DataFormatException(
          "it holds an array of " + Arrays.toString(shape) + ", not " + Arrays.toString(expected));
    }
  }

  long bytes() {
    return bytes(shape);
  }

  long blockBytes() {
    return bytes(block);
  }

  private long bytes(long[] dims) {
    return Arrays.stream(dims).reduce(size, LongMath::saturatedMultiply);
  }

  private static long parts(long whole, long part) {
    return LongMath.divide(whole, part, RoundingMode.CEILING);
  }

  private static long[] parts(long[] whole, long[] part) {
    long[] counts = new long[whole.length];
    Arrays.setAll(counts, d -> parts(whole[d], part[d]));
    return counts;
  }

  /** Returns the elements of an array {@link #inSlabs} as its chunk holds them. */
  ByteBuffer padded(ByteBuffer input, Filter.Call call) {
    int cut = shape.length - 1;
    while (cut > 0 && block[cut] == shape[cut]) {
      cut--;
    }
    if (shape[cut] % block[cut] == 0) {
      return input;
    }
    int run = (int) bytes(Arrays.copyOfRange(shape, cut, shape.length));
    long paddedRun = parts(shape[cut], block[cut]) * blockBytes();
    ByteBuffer output = Codec.room(input.remaining() / run * paddedRun, call);
    byte[] padding = new byte[(int) (paddedRun - run)];
    while (input.hasRemaining()) {
      output.put(Words.take(input, run)).put(padding);
    }
    return output.flip();
  }

  void putLayer(ByteBuffer out) {
    int list = 0x90 + shape.length;
    Blosc2Frame.tag(out, 0x97, 0, shape.length, list);
    Arrays.stream(shape).forEach(dim -> Blosc2Frame.tag(out, 0xD3).putLong(dim));
    for (long[] dims : List.of(chunk, block)) {
      Blosc2Frame.tag(out, list);
      Arrays.stream(dims).forEach(dim -> Blosc2Frame.tag(out, 0xD2).putInt((int) dim));
    }
    // The type, in NumPy's notation, is just so many bytes.
    byte[] type = ("|V" + size).getBytes(StandardCharsets.US_ASCII);
    Blosc2Frame.tag(out, 0, 0xDB).putInt(type.length).put(type);
  }

  /** Fills a buffer of the array's size with its elements, in row-major order. */
  void read(Blosc2Frame frame, BloscSpace space, ByteBuffer output) throws DataFormatException {
    long[] chunks = parts(shape, chunk);
    long[] blocks = parts(chunk, block);
    if (LongMath.saturatedMultiply(bytes(blocks) / size, blockBytes()) > Integer.MAX_VALUE
        || bytes(blocks) > Integer.MAX_VALUE) {
      throw new DataFormatException("its array has chunks of " + Arrays.toString(chunk));
    }
    ByteBuffer tile = space.buffer(BloscSpace.Use.TILE, blockBytes());
    int rank = shape.length;
    long[] inGrid = new long[rank];
    long[] inside = new long[rank];
    long[] origin = new long[rank];
    long[] extent = new long[rank];
    do {
      BloscBytes source = frame.chunk(flat(inGrid, chunks));
      Arrays.setAll(inside, d -> Math.min(chunk[d], shape[d] - inGrid[d] * chunk[d]));
      long[] needed = parts(inside, block);
      long[] inChunk = new long[rank];
      do {
        space.spend(tile.limit());
        source.read((int) flat(inChunk, blocks) * tile.limit(), tile.duplicate());
        Arrays.setAll(origin, d -> inGrid[d] * chunk[d] + inChunk[d] * block[d]);
        Arrays.setAll(extent, d -> Math.min(block[d], inside[d] - inChunk[d] * block[d]));
        place(tile, origin, extent, output);
      } while (advance(inChunk, needed, rank));
    } while (advance(inGrid, chunks, rank));
  }

  /** Copies the part of a block that is not padding, row by row. */
  private void place(ByteBuffer tile, long[] origin, long[] extent, ByteBuffer output) {
    int last = shape.length - 1;
    long corner = flat(origin, shape);
    long[] row = new long[shape.length];
    do {
      output.put(
          (int) (corner + flat(row, shape)) * size,
          tile,
          (int) flat(row, block) * size,
          (int) extent[last] * size);
    } while (advance(row, extent, last));
  }

  private static long flat(long[] position, long[] dims) {
    long index = 0;
    for (int d = 0; d < dims.length; d++) {
      index = index * dims[d] + position[d];
    }
    return index;
  }

  /** Moves on in row-major order over the first dimensions, and tells whether there was more. */
  private static boolean advance(long[] position, long[] dims, int rank) {
    for (int d = rank - 1; d >= 0; d--) {
      if (++position[d] < dims[d]) {
        return true;
      }
      position[d] = 0;
    }
    return false;
  }
}
