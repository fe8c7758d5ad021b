package io.github.jvol.connectors.filter;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Filter;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * Blosc 2's contiguous frame: a header with named layers of metadata, some {@link BloscChunk}s, one
 * more that lists their offsets, and a trailer. The header is MessagePack, but with every field at
 * a fixed place and of a fixed width.
 */
final class Blosc2Frame {
  private static final byte[] MAGIC = "b2frame\0".getBytes(StandardCharsets.US_ASCII);
  private static final int NEWEST_VERSION = 3;

  /** Format 2, with offsets of 64 bits. */
  private static final int WRITTEN_FLAGS = 0x12;

  private static final int NEVER_SPLIT = 1;
  private static final int MAGIC_AT = 2;
  private static final int HEADER_BYTES_AT = 11;
  private static final int FRAME_BYTES_AT = 16;
  private static final int FLAGS_AT = 25;
  private static final int BYTES_AT = 30;
  private static final int STORED_BYTES_AT = 39;
  private static final int SIZE_AT = 48;
  private static final int CHUNK_BYTES_AT = 58;
  private static final int LAYERS_AT = 87;
  private static final int TRAILER_BYTES = 35;

  /** More than all that surrounds a chunk which we write. */
  private static final int OVERHEAD = 1024;

  private final ByteBuffer frame;
  private final BloscSpace space;
  private final int headerBytes;
  private final ByteBuffer offsets;

  Blosc2Frame(ByteBuffer frame, BloscSpace space) throws DataFormatException {
    this.frame = frame;
    this.space = space;
    if (frame.limit() < LAYERS_AT + TRAILER_BYTES
        || frame.getLong(FRAME_BYTES_AT) > frame.limit()) {
      throw new DataFormatException("it is cut short, or no frame");
    } else if (!frame.slice(MAGIC_AT, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
      throw new DataFormatException("it is no frame");
    }
    int version = frame.get(FLAGS_AT) & 15;
    if (version > NEWEST_VERSION) {
      throw new UnsupportedException(
          "Blosc2's frame format " + version + " is newer than " + NEWEST_VERSION);
    }
    headerBytes = frame.getInt(HEADER_BYTES_AT);
    BloscChunk index = chunkAt(frame.getLong(STORED_BYTES_AT));
    offsets = space.buffer(BloscSpace.Use.INDEX, index.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    index.read(0, offsets.duplicate());
  }

  int elementSize() {
    return frame.getInt(SIZE_AT);
  }

  /** Returns the decoded size of all chunks. */
  long bytes() {
    return frame.getLong(BYTES_AT);
  }

  /** Returns the content of the layer with that name. */
  Optional<ByteBuffer> layer(String name) {
    ByteBuffer wanted = StandardCharsets.US_ASCII.encode(name);
    ByteBuffer map = frame.duplicate().position(LAYERS_AT + 5);
    for (int left = map.getChar(); left > 0; left--) {
      boolean found = Words.take(map, map.get() & 31).equals(wanted);
      map.get();
      int offset = map.getInt();
      if (found) {
        ByteBuffer value = from(offset + 1L);
        return Optional.of(Words.take(value, value.getInt()));
      }
    }
    return Optional.empty();
  }

  /** Returns a chunk, which is good until another is read. */
  BloscBytes chunk(long index) throws DataFormatException {
    if (index >= offsets.limit() / Long.BYTES) {
      throw new DataFormatException("its frame has only " + index + " chunks");
    }
    long offset = offsets.getLong((int) index * Long.BYTES);
    return offset < 0
        ? BloscBytes.special((int) (offset >>> 56) & 7, elementSize())
        : chunkAt(offset);
  }

  /** Fills a buffer with the chunks, one after another. */
  void readAll(ByteBuffer output) throws DataFormatException {
    int usual = frame.getInt(CHUNK_BYTES_AT);
    for (int i = 0; output.hasRemaining(); i++) {
      BloscBytes chunk = chunk(i);
      int bytes =
          chunk instanceof BloscChunk sized
              ? sized.bytes()
              : usual > 0 ? Math.min(usual, output.remaining()) : output.remaining();
      chunk.read(0, Words.take(output, bytes));
    }
  }

  private BloscChunk chunkAt(long offset) throws DataFormatException {
    return new BloscChunk(from(headerBytes + offset), BloscChunk.VERSION_2, space);
  }

  private ByteBuffer from(long position) {
    if (position < LAYERS_AT || position > frame.limit()) {
      throw new BufferUnderflowException();
    }
    return frame.duplicate().position((int) position);
  }

  /** Returns a frame of one chunk, which is that of an array if there is one. */
  static ByteBuffer write(
      ByteBuffer input, int block, @Nullable Blosc2Array array, Filter.Call call) {
    int bytes = input.remaining();
    BloscWriter writer = new BloscWriter(call, true);
    ByteBuffer out = Codec.room(OVERHEAD + BloscWriter.bound(bytes, block), call);
    tag(out, 0x9E, 0xA8).put(MAGIC);
    tag(out, 0xD2).putInt(0);
    tag(out, 0xCF).putLong(0);
    tag(out, 0xA4, WRITTEN_FLAGS, 0, writer.level() << 4 | writer.codec(), NEVER_SPLIT);
    tag(out, 0xD3).putLong(bytes);
    tag(out, 0xD3).putLong(0);
    for (int field : new int[] {writer.size(), block, bytes}) {
      tag(out, 0xD2).putInt(field);
    }
    // One thread to compress and one to decompress, and no layers in the trailer.
    tag(out, 0xD1, 0, 1, 0xD1, 0, 1, 0xC2);
    writer.putSteps(tag(out, 0xD8, BloscChunk.STEP_SLOTS));
    putLayers(array, out);
    int header = out.position();
    writer.write(input, block, out);
    out.putInt(HEADER_BYTES_AT, header).putLong(STORED_BYTES_AT, out.position() - header);
    putIndex(out);
    // The trailer has its version, no layers, its length and no fingerprint.
    tag(out, 0x94, 1, 0x93, 0xCD, 0, 6, 0xDE, 0, 0, 0xDC, 0, 0, 0xCE).putInt(TRAILER_BYTES);
    tag(out, 0xD8, 0).putLong(0).putLong(0);
    return out.putLong(FRAME_BYTES_AT, out.position()).flip();
  }

  /** Appends the size of the names, the names with their values' offsets, and the values. */
  private static void putLayers(@Nullable Blosc2Array array, ByteBuffer out) {
    if (array == null) {
      tag(out, 0x93, 0xCD, 0, 7, 0xDE, 0, 0, 0xDC, 0, 0);
      return;
    }
    tag(out, 0x93, 0xCD, 0, 17, 0xDE, 0, 1, 0xA4);
    tag(out.put(Blosc2Array.LAYER.getBytes(StandardCharsets.US_ASCII)), 0xD2);
    out.putInt(out.position() + 7);
    int start = tag(out, 0xDC, 0, 1, 0xC6).putInt(0).position();
    array.putLayer(out);
    out.putInt(start - 4, out.position() - start);
  }

  /** Appends a chunk that holds the one offset, 0, uncompressed. */
  private static void putIndex(ByteBuffer out) {
    int flags = BloscChunk.EXTENDED | BloscChunk.STORED | BloscChunk.UNSPLIT;
    tag(out, BloscChunk.VERSION_2, 1, flags, Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(Long.BYTES).putInt(Long.BYTES).putInt(BloscChunk.HEADER_2 + Long.BYTES);
    out.put(new byte[BloscChunk.HEADER_2 - BloscChunk.HEADER_1]).putLong(0);
    out.order(ByteOrder.BIG_ENDIAN);
  }

  /** Appends single bytes, such as MessagePack's tags. */
  static ByteBuffer tag(ByteBuffer out, int... bytes) {
    for (int value : bytes) {
      out.put((byte) value);
    }
    return out;
  }
}
