package io.github.jvol.connectors.filter;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/** A bare Snappy block, which only Blosc chunks hold. */
final class Snappy implements Decompressor {
  @Override
  public boolean decompress(ByteBuffer input, ByteBuffer output) throws DataFormatException {
    // Blosc knows the decoded size, so the variable-length one at the start is passed over.
    byte size;
    do {
      size = input.get();
    } while (size < 0);
    boolean fits = true;
    while (fits && input.hasRemaining()) {
      int tag = input.get() & 0xFF;
      int rest = tag >> 2;
      fits =
          switch (tag & 3) {
            case 0 ->
                Lz77.literals(input, output, (rest < 60 ? rest : number(input, rest - 59)) + 1);
            case 1 -> Lz77.match(output, (rest >> 3) * 256L + number(input, 1), (rest & 7) + 4);
            case 2 -> Lz77.match(output, number(input, 2), rest + 1);
            default -> Lz77.match(output, number(input, 4), rest + 1);
          };
    }
    return fits;
  }

  private static long number(ByteBuffer input, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (input.get() & 0xFFL) << (8 * i);
    }
    return value;
  }
}
