package io.github.jvol.connectors.filter;

import io.github.jvol.error.UnsupportedException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * Blosc's container: a header of 16 bytes, or 32 in Blosc 2, the offsets of the blocks, and the
 * blocks. Each is shuffled and then compressed, whole or in one stream for each byte of an element.
 */
final class BloscChunk implements BloscBytes {
  static final int VERSION_1 = 2;
  static final int VERSION_2 = 5;
  static final int HEADER_1 = 16;
  static final int HEADER_2 = 32;
  static final int STEP_SLOTS = 6;

  static final int BYTE_SHUFFLE = 1;
  static final int STORED = 2;
  static final int BIT_SHUFFLE = 4;
  static final int UNSPLIT = 16;

  /** Both shuffles at once announce the longer header. */
  static final int EXTENDED = BYTE_SHUFFLE | BIT_SHUFFLE;

  private static final int BLOSCLZ = 0;
  static final int LZ4 = 1;
  private static final int SNAPPY = 2;
  static final int ZLIB = 3;
  static final int ZSTD = 4;
  private static final int PLUGGED_IN = 6;

  private static final int PLUGIN_AT = 22;
  private static final int STEP_META_AT = 24;
  private static final int MORE_FLAGS_AT = 31;
  private static final int DICTIONARY = 1;
  private static final int REPEATED_VALUE = 3;

  private final ByteBuffer stored;
  private final BloscSpace space;
  private final boolean extended;
  private final int header;
  private final int flags;
  private final int size;
  private final int bytes;
  private final int block;

  /** In the order of undoing. */
  private final List<BloscStep> steps = new ArrayList<>();

  private final @Nullable BloscBytes uniform;
  private @Nullable ByteBuffer firstBlock;
  private ByteBuffer partlyRead = ByteBuffer.allocate(0);
  private int partlyReadIndex = -1;

  /** Parses the chunk at a buffer's position, whose format may have a version up to the newest. */
  BloscChunk(ByteBuffer input, int newest, BloscSpace space) throws DataFormatException {
    this.space = space;
    stored = input.slice().order(ByteOrder.LITTLE_ENDIAN);
    int version = stored.get() & 0xFF;
    stored.get();
    flags = stored.get() & 0xFF;
    size = stored.get() & 0xFF;
    bytes = stored.getInt();
    block = stored.getInt();
    int storedBytes = stored.getInt();
    extended = version > VERSION_1 && (flags & EXTENDED) == EXTENDED;
    header = extended ? HEADER_2 : HEADER_1;
    if (version > newest) {
      throw new UnsupportedException(
          "%s's chunk format %d is newer than %d"
              .formatted(newest == VERSION_1 ? "Blosc" : "Blosc2", version, newest));
    } else if (storedBytes < header || storedBytes > stored.limit()) {
      throw new BufferUnderflowException();
    } else if (bytes < 0 || (bytes > 0 && (flags & STORED) == 0 && (block < 1 || size < 1))) {
      throw new DataFormatException(
          "it has " + bytes + " bytes in blocks of " + block + " and elements of " + size);
    }
    stored.limit(storedBytes);
    uniform = extended ? uniform() : null;
    if (uniform == null && (flags & STORED) == 0) {
      findSteps(version);
    }
  }

  private @Nullable BloscBytes uniform() throws DataFormatException {
    int kind = stored.get(MORE_FLAGS_AT) >> 4 & 7;
    if (kind == REPEATED_VALUE && stored.limit() > header) {
      byte[] element = new byte[stored.limit() - header];
      space.spend(element.length);
      stored.get(header, element);
      return BloscBytes.repeating(element);
    }
    return kind == 0 ? null : BloscBytes.special(kind, size);
  }

  private void findSteps(int version) {
    if (extended) {
      if ((stored.get(MORE_FLAGS_AT) & DICTIONARY) != 0) {
        throw new UnsupportedException("blosc2 data with a dictionary cannot be read");
      }
      for (int slot = STEP_SLOTS - 1; slot >= 0; slot--) {
        int meta = stored.get(STEP_META_AT + slot) & 0xFF;
        BloscStep.of(stored.get(HEADER_1 + slot) & 0xFF, meta, size).ifPresent(steps::add);
      }
    } else if ((flags & BYTE_SHUFFLE) != 0 && size > 1) {
      steps.add(new BloscStep(BloscStep.Kind.BYTE_SHUFFLE, size));
    } else if ((flags & BIT_SHUFFLE) != 0) {
      steps.add(
          new BloscStep(
              version > VERSION_1 ? BloscStep.Kind.BIT_SHUFFLE : BloscStep.Kind.OLD_BIT_SHUFFLE,
              size));
    }
  }

  /** Returns the decoded size. */
  int bytes() {
    return bytes;
  }

  @Override
  public void read(int offset, ByteBuffer target) throws DataFormatException {
    if (target.remaining() > bytes - offset) {
      throw new DataFormatException("it holds only " + bytes + " bytes");
    } else if (uniform != null) {
      uniform.read(offset, target);
    } else if ((flags & STORED) != 0) {
      ByteBuffer all = Words.take(stored.position(header), bytes);
      target.put(all.slice(offset, target.remaining()));
    } else {
      for (int at = offset; target.hasRemaining(); ) {
        int index = at / block;
        int part = Math.min(blockBytes(index) - at % block, target.remaining());
        if (part == blockBytes(index)) {
          decode(index, Words.take(target, part));
        } else {
          target.put(keptBlock(index).slice(at % block, part));
        }
        at += part;
      }
    }
  }

  private int blockBytes(int index) {
    return Math.min(block, bytes - index * block);
  }

  private ByteBuffer keptBlock(int index) throws DataFormatException {
    if (index != partlyReadIndex) {
      partlyRead = space.buffer(BloscSpace.Use.PARTLY_READ, blockBytes(index));
      decode(index, partlyRead);
      partlyReadIndex = index;
    }
    return partlyRead;
  }

  /** Decodes a block into a buffer of its size at position 0. */
  private void decode(int index, ByteBuffer plain) throws DataFormatException {
    int length = plain.remaining();
    space.spend(length);
    if (index > 0
        && firstBlock == null
        && steps.stream().anyMatch(step -> step.kind() == BloscStep.Kind.DELTA)) {
      firstBlock = space.buffer(BloscSpace.Use.FIRST_BLOCK, block);
      decode(0, firstBlock);
    }
    ByteBuffer current = steps.isEmpty() ? plain : space.buffer(BloscSpace.Use.STREAMS, length);
    readStreams(index, current.duplicate());
    for (int i = 0; i < steps.size(); i++) {
      BloscSpace.Use free = i % 2 == 0 ? BloscSpace.Use.BETWEEN_STEPS : BloscSpace.Use.STREAMS;
      ByteBuffer next = i == steps.size() - 1 ? plain : space.buffer(free, length);
      steps.get(i).undo(current, next, index == 0 ? null : firstBlock, space);
      current = next;
    }
  }

  private void readStreams(int index, ByteBuffer target) throws DataFormatException {
    int length = target.remaining();
    boolean split = (flags & UNSPLIT) == 0 && (extended || (size <= 16 && block / size >= 128));
    int streams = split && length == block ? size : 1;
    if (header + 4L * index + 4 > stored.limit()) {
      throw new BufferUnderflowException();
    }
    int offset = stored.getInt(header + 4 * index);
    if (offset < header || offset > stored.limit() || length % streams != 0) {
      throw new DataFormatException("a block of " + length + " bytes is said to be at " + offset);
    }
    Decompressor decoder = decoder();
    stored.position(offset);
    while (target.hasRemaining()) {
      ByteBuffer stream = Words.take(target, length / streams);
      int count = stored.getInt();
      if (extended && count <= 0) {
        fillRun(-count, stream);
      } else {
        space.spend(Math.max(0, Math.min(count, stored.remaining()) - stream.remaining()));
        SizedBlocks.get(decoder, Words.take(stored, count), stream);
      }
    }
  }

  /** A stream of one repeated byte is that byte's negative, and unless it is 0 a flag. */
  private void fillRun(int value, ByteBuffer stream) throws DataFormatException {
    if (value >>> 8 != 0 || (value != 0 && (stored.get() & 1) == 0)) {
      throw new DataFormatException("a run of bytes is malformed");
    }
    int from = Words.start(stream);
    Arrays.fill(Words.array(stream), from, from + stream.remaining(), (byte) value);
  }

  private Decompressor decoder() throws DataFormatException {
    int format = flags >> 5;
    if (extended && format == PLUGGED_IN) {
      throw new UnsupportedException(
          "blosc2's plug-in codec " + (stored.get(PLUGIN_AT) & 0xFF) + " is not included");
    }
    return switch (format) {
      case BLOSCLZ -> new BloscLz();
      case LZ4 -> Lz4.CODEC;
      case SNAPPY -> new Snappy();
      case ZLIB -> Zlib.BEST;
      case ZSTD -> new Zstandard();
      default -> throw new DataFormatException("it names the unknown codec " + format);
    };
  }
}
