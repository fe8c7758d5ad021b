package io.github.jvol.connectors.filter;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/** Blosc's own codec: like {@link Lzf}, with matches of any length and an escape for far ones. */
final class BloscLz implements Decompressor {
  private static final int FAR = (1 << 13) - 1;

  @Override
  public boolean decompress(ByteBuffer input, ByteBuffer output) throws DataFormatException {
    // The first byte starts literals, and has a version in the bits that this leaves free.
    boolean fits = Lz77.literals(input, output, (input.get() & 31) + 1);
    while (fits && input.hasRemaining()) {
      int control = input.get() & 0xFF;
      long length = control >> 5;
      if (length == 0) {
        fits = Lz77.literals(input, output, control + 1);
        continue;
      }
      for (int more = length == 7 ? 255 : 0; more == 255; length += more) {
        more = input.get() & 0xFF;
      }
      int distance = (control & 31) << 8 | (input.get() & 0xFF);
      distance += distance == FAR ? input.getChar() : 0;
      fits = Lz77.match(output, distance + 1, length + 2);
    }
    return fits;
  }
}
