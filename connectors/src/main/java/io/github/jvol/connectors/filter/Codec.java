package io.github.jvol.connectors.filter;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Filter;
import java.nio.ByteBuffer;

/** A decoder that can also compress. */
interface Codec extends Decompressor {
  /** Encodes the input's remaining bytes into at least {@link #bound} of them, and advances. */
  void compress(ByteBuffer input, ByteBuffer output, int level);

  /** Returns a size that no codec here exceeds for so many bytes. */
  static long bound(long bytes) {
    return bytes + bytes / 16 + 1024;
  }

  /** Lends a buffer for encoded data. */
  static ByteBuffer room(long bytes, Filter.Call call) {
    if (bytes > Integer.MAX_VALUE - 8) {
      throw new UnsupportedException("the chunk is too near 2 GiB to be compressed");
    }
    return call.allocate((int) bytes);
  }

  /** Encodes a chunk as one block. */
  default ByteBuffer encodeChunk(ByteBuffer input, int level, Filter.Call call) {
    ByteBuffer output = room(bound(input.remaining()), call);
    compress(input, output, level);
    return output.flip();
  }
}
