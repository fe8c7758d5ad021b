package io.github.jvol.codecs;

import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lzo.LzoDecompressor;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/** Filter 305, PyTables' LZO: a bare LZO1X stream. No parameter matters to a reader. */
public final class LzoFilter extends ReadOnlyFilter {
  /** Room for what an earlier filter may have added, such as a checksum. */
  private static final int SLACK = 64;

  /** No byte of a stream stands for more bytes than this. */
  private static final long MOST_GROWTH = 256;

  /** For {@link java.util.ServiceLoader}. */
  public LzoFilter() {
    super(305, "lzo");
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    int most = (int) Math.min(call.maxBytes(), MOST_GROWTH * input.remaining());
    int likely = (int) Math.min(most, (long) call.chunkBytes() + SLACK);
    try {
      return decompress(input, call.allocate(likely));
    } catch (DataFormatException e) {
      // The stream does not tell its size, nor the codec a full output from damage.
      if (likely == most) {
        throw e;
      }
      return decompress(input, call.allocate(most));
    }
  }

  private static ByteBuffer decompress(ByteBuffer input, ByteBuffer output)
      throws DataFormatException {
    try {
      new LzoDecompressor().decompress(input.duplicate(), output);
      return output.flip();
    } catch (MalformedInputException e) {
      throw new DataFormatException("its stream is malformed, or grows past its chunk");
    }
  }
}
