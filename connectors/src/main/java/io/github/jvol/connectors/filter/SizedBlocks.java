package io.github.jvol.connectors.filter;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/** Compressed blocks that follow their stored size, a 32-bit integer in the buffer's byte order. */
final class SizedBlocks {
  private SizedBlocks() {}

  /** Appends a block, and returns its stored size. */
  static int put(Codec codec, int level, ByteBuffer plain, ByteBuffer output) {
    int header = output.position();
    codec.compress(plain.duplicate(), output.putInt(0), level);
    int size = output.position() - header - 4;
    output.putInt(header, size);
    return size;
  }

  /** Appends a block, as it is if it does not shrink. */
  static void putSmaller(Codec codec, int level, ByteBuffer plain, ByteBuffer output) {
    int header = output.position();
    if (put(codec, level, plain, output) >= plain.remaining()) {
      output.position(header).putInt(plain.remaining()).put(plain);
    }
  }

  /** Fills a buffer from the bytes after the size, as {@link #putSmaller} may have written them. */
  static void get(Decompressor decoder, ByteBuffer stored, ByteBuffer plain)
      throws DataFormatException {
    if (stored.remaining() == plain.remaining()) {
      plain.put(stored);
    } else {
      decoder.fill(stored, plain);
    }
  }
}
