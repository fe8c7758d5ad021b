package io.github.jvol.codecs;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.FilterSpec;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/**
 * Filter 32020, Oxford Nanopore's VBZ: the decoded size, then integers in {@link StreamVByte}'s
 * code inside a Zstandard frame. Its parameters are the version, the bytes of an integer (0 for
 * none), whether differences are coded, and Zstandard's level (0 for none).
 */
public final class VbzFilter extends ReadOnlyFilter {
  private static final int NEWEST_VERSION = 1;

  /** For {@link java.util.ServiceLoader}. */
  public VbzFilter() {
    super(32020, "vbz");
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    FilterSpec spec = call.spec();
    int version = spec.parameter(0, 0);
    int size = spec.parameter(1, 0);
    boolean framed = spec.parameter(3, 1) != 0;
    if (spec.parameters().size() < 3 || size < 0 || size == 3 || size > 4) {
      throw new DataFormatException("its parameters " + spec.parameters() + " are not valid");
    } else if (size > 0 && Integer.compareUnsigned(version, NEWEST_VERSION) > 0) {
      throw new UnsupportedException(
          "vbz's format " + Integer.toUnsignedString(version) + " is newer than " + NEWEST_VERSION);
    }
    ByteBuffer output = output(Integer.toUnsignedLong(input.getInt()), call);
    if (size == 0) {
      ByteBuffer plain = framed ? unframe(input, output.duplicate()) : input;
      if (plain.remaining() != output.remaining()) {
        throw new DataFormatException("it does not hold its " + output.remaining() + " bytes");
      }
      return plain;
    } else if (output.remaining() % size != 0) {
      throw new DataFormatException("it does not hold whole integers");
    }
    int count = output.remaining() / size;
    // The second version differs only for single bytes.
    StreamVByte code = version == 1 && size == 1 ? StreamVByte.HALF_BYTES : StreamVByte.BYTES;
    ByteBuffer coded = framed ? unframe(input, call.allocate(frameBytes(input, count))) : input;
    code.decode(coded, size, spec.parameter(2, 0) != 0, output);
    return output;
  }

  @SuppressWarnings("ByteBufferBackingArray") // The offset is respected.
  private static int frameBytes(ByteBuffer input, int count) throws DataFormatException {
    long bytes =
        input.hasRemaining()
            ? Zstd.getFrameContentSize(
                input.array(), input.arrayOffset() + input.position(), input.remaining())
            : -1;
    if (bytes < 0 || bytes > Math.min(StreamVByte.bound(count), Integer.MAX_VALUE - 8)) {
      throw new DataFormatException("it has no Zstandard frame for " + count + " integers");
    }
    return (int) bytes;
  }

  @SuppressWarnings("ByteBufferBackingArray") // Lent buffers start at index 0.
  private static ByteBuffer unframe(ByteBuffer input, ByteBuffer output)
      throws DataFormatException {
    try {
      long bytes =
          Zstd.decompressByteArray(
              output.array(),
              0,
              output.limit(),
              input.array(),
              input.arrayOffset() + input.position(),
              input.remaining());
      return output.limit((int) bytes);
    } catch (ZstdException e) {
      throw new DataFormatException(e.getMessage());
    }
  }
}
