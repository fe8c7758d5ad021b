package io.github.jvol.connectors.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;

/** The decoded bytes of one of Blosc's chunks. */
interface BloscBytes {
  /** Fills a buffer's remaining bytes from an offset on. Its position is then undefined. */
  void read(int offset, ByteBuffer target) throws DataFormatException;

  /** Returns a chunk that Blosc 2 keeps as a mere number: zeros, NaNs, or values never set. */
  static BloscBytes special(int kind, int size) throws DataFormatException {
    if (kind == 1 || kind == 4) {
      return repeating(new byte[1]);
    } else if (kind == 2 && (size == Float.BYTES || size == Double.BYTES)) {
      ByteBuffer nan = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
      return repeating(
          Words.array(size == Float.BYTES ? nan.putFloat(Float.NaN) : nan.putDouble(Double.NaN)));
    }
    throw new DataFormatException("it has the special value " + kind + " of " + size + " bytes");
  }

  /** Returns a chunk whose elements are all the same. */
  static BloscBytes repeating(byte[] element) {
    return (offset, target) -> {
      int bytes = target.remaining();
      ByteBuffer run = target.slice();
      for (int i = 0; i < Math.min(element.length, bytes); i++) {
        run.put(element[(int) (((long) offset + i) % element.length)]);
      }
      if (run.hasRemaining()) {
        Lz77.match(run, element.length, run.remaining());
      }
    };
  }
}
