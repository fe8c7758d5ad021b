package io.github.jvol.connectors.filter;

import io.github.jvol.model.FilterSpec;
import io.github.jvol.spi.Filter;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes a {@link BloscChunk} by the parameters that the filters of Blosc 1 and 2 share. */
final class BloscWriter {
  /** The places of those parameters. */
  static final int SIZE = 2;

  static final int LEVEL = 4;
  static final int SHUFFLE = 5;
  static final int CODEC = 6;

  static final int USUAL_LEVEL = 5;
  static final int USUAL_BLOCK = 256 << 10;
  static final int MAX_ELEMENT = 255;

  /** The codecs, as the parameter numbers them. */
  static final int BLOSCLZ = 0;

  static final int LZ4 = 1;
  private static final int LZ4HC = 2;
  static final int SNAPPY = 3;
  private static final int ZLIB = 4;
  static final int ZSTD = 5;

  private final Filter.Call call;
  private final boolean second;
  private final int size;
  private final int level;
  private final int shuffle;
  private final int codec;

  /** Prepares to write the format of Blosc 1, or the second one. */
  BloscWriter(Filter.Call call, boolean second) {
    this.call = call;
    this.second = second;
    FilterSpec spec = call.spec();
    int element = spec.parameter(SIZE, 1);
    size = element < 1 || element > MAX_ELEMENT ? 1 : element;
    level = WritableFilter.clamp(spec.parameter(LEVEL, USUAL_LEVEL), 0, 9);
    shuffle = shuffle(spec);
    // Each chunk names its own codec, so LZ4 can stand in for those that we only read.
    int asked = spec.parameter(CODEC, BLOSCLZ);
    codec = asked == LZ4HC || asked == ZLIB || asked == ZSTD ? asked : LZ4;
  }

  /** Returns 0 for none, 2 for bits, and 1 for bytes, which also stands in for any other step. */
  static int shuffle(FilterSpec spec) {
    int asked = spec.parameter(SHUFFLE, 1);
    return asked == 0 || asked == 2 ? asked : 1;
  }

  /** Returns the size of what the plugins shuffle: an element, or the base of an array. */
  static int shuffledSize(Datatype type) {
    return type instanceof ArrayType array ? array.base().size() : type.size();
  }

  /** Returns a block size of about a target, in whole elements and if possible whole eights. */
  static int blockBytes(int target, int bytes, int size) {
    int block = Math.min(Math.max(target, size), bytes);
    int unit = block / 8 >= size ? 8 * size : size;
    return block < unit ? block : block - block % unit;
  }

  /** Returns the room that {@link #write} needs. */
  static long bound(int bytes, int block) {
    return BloscChunk.HEADER_2 + 8L * (bytes / block + 1) + Codec.bound(bytes);
  }

  int size() {
    return size;
  }

  int level() {
    return level;
  }

  int codec() {
    return codec;
  }

  /** Appends a chunk, which holds the input as it is if that does not shrink. */
  void write(ByteBuffer input, int block, ByteBuffer output) {
    int bytes = input.remaining();
    int header = second ? BloscChunk.HEADER_2 : BloscChunk.HEADER_1;
    ByteBuffer chunk = output.slice().order(ByteOrder.LITTLE_ENDIAN);
    boolean shrinks =
        level > 0
            && bytes > header
            && putBlocks(input.slice(), block, chunk.position(header)) < bytes;
    if (!shrinks) {
      chunk.position(header).put(input.duplicate());
    }
    int end = chunk.position();
    int format = codec == ZLIB ? BloscChunk.ZLIB : codec == ZSTD ? BloscChunk.ZSTD : BloscChunk.LZ4;
    int shuffles = second ? BloscChunk.EXTENDED : shuffle == 2 ? BloscChunk.BIT_SHUFFLE : shuffle;
    chunk.rewind().put((byte) (second ? BloscChunk.VERSION_2 : BloscChunk.VERSION_1)).put((byte) 1);
    chunk.put(
        (byte) (format << 5 | BloscChunk.UNSPLIT | shuffles | (shrinks ? 0 : BloscChunk.STORED)));
    chunk.put((byte) size).putInt(bytes).putInt(block).putInt(end);
    if (second) {
      putSteps(chunk);
    }
    Words.advance(output, end);
  }

  /** Appends the 16 bytes that list the steps, in Blosc 2's chunks and frames alike. */
  void putSteps(ByteBuffer output) {
    byte[] steps = new byte[16];
    steps[BloscChunk.STEP_SLOTS - 1] = (byte) shuffle;
    steps[BloscChunk.STEP_SLOTS] = (byte) codec;
    output.put(steps);
  }

  /** Appends the offsets and the blocks, and returns their size. */
  private int putBlocks(ByteBuffer input, int block, ByteBuffer chunk) {
    int header = chunk.position();
    int blocks = (input.remaining() - 1) / block + 1;
    BloscStep.Kind bits = second ? BloscStep.Kind.BIT_SHUFFLE : BloscStep.Kind.OLD_BIT_SHUFFLE;
    BloscStep step = new BloscStep(shuffle == 2 ? bits : BloscStep.Kind.BYTE_SHUFFLE, size);
    boolean shuffles = shuffle == 2 || (shuffle == 1 && size > 1);
    ByteBuffer shuffled = call.allocate(shuffles ? block : 0);
    byte[] scratch = Words.array(call.allocate(step.movesBits() ? block : 0));
    Codec compressor = codec == ZLIB ? Zlib.BEST : codec == ZSTD ? new Zstandard() : Lz4.CODEC;
    int effort =
        switch (codec) {
          case LZ4 -> 0;
          case ZSTD -> level < 9 ? 2 * level - 1 : Zstandard.MAX_LEVEL;
          default -> level;
        };
    chunk.position(header + 4 * blocks);
    for (int i = 0; i < blocks; i++) {
      ByteBuffer plain = Words.take(input, Math.min(block, input.remaining()));
      if (shuffles) {
        step.shuffle(plain, shuffled.clear().limit(plain.remaining()), scratch);
      }
      chunk.putInt(header + 4 * i, chunk.position());
      SizedBlocks.putSmaller(compressor, effort, shuffles ? shuffled : plain, chunk);
    }
    return chunk.position() - header;
  }
}
