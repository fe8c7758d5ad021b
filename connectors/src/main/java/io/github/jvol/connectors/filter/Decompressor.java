package io.github.jvol.connectors.filter;

import io.github.jvol.spi.Filter;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/** Decompresses whole blocks between array-backed buffers. One instance serves all threads. */
interface Decompressor {
  /**
   * Decodes the input's remaining bytes, and advances the output's position past the result.
   *
   * @return false if the result does not fit; the output's state is then undefined
   */
  boolean decompress(ByteBuffer input, ByteBuffer output) throws DataFormatException;

  /** Decodes a block that must fill the output exactly. */
  default void fill(ByteBuffer input, ByteBuffer output) throws DataFormatException {
    int expected = output.remaining();
    if (!decompress(input, output) || output.hasRemaining()) {
      throw new DataFormatException("a block does not decode to its " + expected + " bytes");
    }
  }

  /** Decodes a chunk in a format that does not record its decoded size. */
  default ByteBuffer decodeChunk(ByteBuffer input, Filter.Call call) throws DataFormatException {
    // The slack is for what an earlier filter may have added, such as a checksum.
    ByteBuffer output = call.allocate((int) Math.min(call.maxBytes(), call.chunkBytes() + 64L));
    for (int room = output.limit(); !decompress(input.duplicate(), output); ) {
      if (room >= call.maxBytes()) {
        throw new DataFormatException(
            "it grows past " + room + " bytes for a chunk of " + call.chunkBytes());
      }
      room = (int) Math.min(call.maxBytes(), 4L * Math.max(room, input.remaining()));
      // Not lent, because lent buffers would all stay alive until the chunk is done.
      output = ByteBuffer.allocate(room);
    }
    return output.flip();
  }
}
