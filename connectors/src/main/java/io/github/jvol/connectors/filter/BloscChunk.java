package io.github.jvol.connectors.filter;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Filter;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.zip.DataFormatException;

/**
 * Blosc 1's container: a header of 16 bytes, the offsets of the blocks, and the blocks. Each is
 * shuffled and then compressed, whole or in one stream for each byte of an element.
 */
final class BloscChunk {
  static final int BYTE_SHUFFLE = 1;
  static final int BIT_SHUFFLE = 4;
  private static final int STORED = 2;
  private static final int UNSPLIT = 16;

  private static final int BLOSCLZ = 0;
  static final int LZ4 = 1;
  private static final int SNAPPY = 2;
  static final int ZLIB = 3;
  static final int ZSTD = 4;

  private static final int VERSION = 2;
  private static final int HEADER = 16;
  private static final int BLOCK = 256 << 10;

  private BloscChunk() {}

  static ByteBuffer read(ByteBuffer input, Filter.Call call) throws DataFormatException {
    int version = input.order(ByteOrder.LITTLE_ENDIAN).get() & 0xFF;
    input.get();
    int flags = input.get() & 0xFF;
    int size = input.get() & 0xFF;
    ByteBuffer output = BuiltInFilter.output(Integer.toUnsignedLong(input.getInt()), call);
    int block = input.getInt();
    int storedBytes = input.getInt();
    if (version > VERSION) {
      throw new UnsupportedException("Blosc format " + version + " is newer than " + VERSION);
    } else if (storedBytes < HEADER || storedBytes > input.limit()) {
      throw new BufferUnderflowException();
    }
    input.limit(storedBytes);
    if ((flags & STORED) != 0 || !output.hasRemaining()) {
      return Words.take(input, output.remaining());
    } else if (block < 1 || size < 1) {
      throw new DataFormatException("it has blocks of " + block + " and elements of " + size);
    }
    Decompressor decoder = decoder(flags >> 5);
    boolean split = (flags & UNSPLIT) == 0 && size <= 16 && block / size >= 128;
    ByteBuffer decoded = call.allocate(Math.min(block, output.limit()));
    byte[] scratch = Words.array(call.allocate((flags & BIT_SHUFFLE) == 0 ? 0 : decoded.limit()));
    ByteBuffer stored = input.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    while (output.hasRemaining()) {
      int offset = input.getInt();
      int bytes = Math.min(block, output.remaining());
      int streams = split && bytes == block ? size : 1;
      if (offset < HEADER || offset > storedBytes || bytes % streams != 0) {
        throw new DataFormatException("a block of " + bytes + " bytes is said to be at " + offset);
      }
      stored.position(offset);
      ByteBuffer plain = Words.take(output, bytes);
      int shuffle = shuffleOf(flags, bytes, size);
      ByteBuffer target = shuffle == 0 ? plain : decoded.slice(0, bytes);
      while (target.hasRemaining()) {
        SizedBlocks.get(decoder, stored, Words.take(target, bytes / streams));
      }
      if (shuffle == BYTE_SHUFFLE) {
        ByteShuffle.unshuffle(
            Words.array(decoded), 0, Words.array(plain), Words.start(plain), bytes, size);
      } else if (shuffle == BIT_SHUFFLE) {
        BitShuffle.unshuffle(decoded, Words.take(plain, bytes - bytes % size), scratch, size);
        plain.put(decoded.slice(plain.position(), plain.remaining()));
      }
    }
    return output.flip();
  }

  /** Returns the shuffle that a block really gets: bits only move in whole eights of elements. */
  private static int shuffleOf(int flags, int bytes, int size) {
    if ((flags & BYTE_SHUFFLE) != 0 && size > 1) {
      return BYTE_SHUFFLE;
    }
    return bytes >= size && bytes / size % 8 == 0 ? flags & BIT_SHUFFLE : 0;
  }

  private static Decompressor decoder(int format) throws DataFormatException {
    return switch (format) {
      case BLOSCLZ -> new BloscLz();
      case LZ4 -> Lz4.CODEC;
      case SNAPPY -> new Snappy();
      case ZLIB -> Zlib.BEST;
      case ZSTD -> new Zstandard();
      default -> throw new DataFormatException("it names the unknown codec " + format);
    };
  }

  /** Writes a chunk of elements of a size, with the flag of a shuffle or 0. */
  record Writer(int size, int shuffle, Filter.Call call) {
    /** Returns the container, unless it is no smaller than the input. */
    Optional<ByteBuffer> write(ByteBuffer input, int format, Codec codec, int level) {
      int bytes = input.remaining();
      if (bytes <= HEADER) {
        return Optional.empty();
      }
      int block = Math.min(BLOCK, bytes);
      block -= block < 8 * size ? 0 : block % (8 * size);
      int blocks = (bytes - 1) / block + 1;
      ByteBuffer output =
          Codec.room(HEADER + 8L * blocks + Codec.bound(bytes), call)
              .order(ByteOrder.LITTLE_ENDIAN);
      output.put((byte) VERSION).put((byte) 1).put((byte) (format << 5 | UNSPLIT | shuffle));
      output.put((byte) size).putInt(bytes).putInt(block).position(HEADER + 4 * blocks);
      ByteBuffer shuffled = call.allocate(block);
      byte[] scratch = Words.array(call.allocate(shuffle == BIT_SHUFFLE ? block : 0));
      for (int i = 0; i < blocks; i++) {
        ByteBuffer plain = Words.take(input, Math.min(block, input.remaining()));
        output.putInt(HEADER + 4 * i, output.position());
        SizedBlocks.putSmaller(codec, level, shuffled(plain, shuffled, scratch), output);
      }
      output.putInt(12, output.position()).flip();
      return output.limit() < bytes ? Optional.of(output) : Optional.empty();
    }

    private ByteBuffer shuffled(ByteBuffer plain, ByteBuffer into, byte[] scratch) {
      int bytes = plain.remaining();
      ByteBuffer result = into.slice(0, bytes);
      int kind = shuffleOf(shuffle, bytes, size);
      if (kind == BYTE_SHUFFLE) {
        ByteShuffle.shuffle(
            Words.array(plain), Words.start(plain), Words.array(into), 0, bytes, size);
      } else if (kind == BIT_SHUFFLE) {
        int whole = bytes - bytes % size;
        BitShuffle.shuffle(Words.take(plain, whole), Words.take(result, whole), scratch, size);
        result.put(plain).flip();
      }
      return kind == 0 ? plain : result;
    }
  }
}
