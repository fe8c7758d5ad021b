package io.github.jvol.connectors.filter;

import io.github.jvol.spi.Filter;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.DataFormatException;

/**
 * The buffers and the work that one HDF5 chunk may take. Blosc's blocks can overlap or be padding,
 * so the chunk's size alone bounds neither.
 */
final class BloscSpace {
  /** What a buffer is for. */
  enum Use {
    STREAMS,
    BETWEEN_STEPS,
    BITS,
    FIRST_BLOCK,
    PARTLY_READ,
    TILE,
    INDEX
  }

  /** Padding less than doubles each dimension, and PyTables pads up to 8 of them. */
  private static final long MOST_PADDING = 256;

  private final Filter.Call call;
  private final Map<Use, ByteBuffer> buffers = new EnumMap<>(Use.class);
  private long allowance;

  BloscSpace(Filter.Call call) {
    this.call = call;
    allowance = MOST_PADDING * call.maxBytes();
  }

  /** Returns a buffer that starts at index 0 of its array, valid until the use is asked again. */
  ByteBuffer buffer(Use use, long bytes) throws DataFormatException {
    ByteBuffer kept = buffers.get(use);
    if (kept == null || bytes > kept.limit()) {
      long doubled = kept == null ? 0 : Math.min(2L * kept.limit(), call.maxBytes());
      kept = BuiltInFilter.output(Math.max(bytes, doubled), call);
      buffers.put(use, kept);
    }
    return kept.slice(0, (int) bytes);
  }

  /** Counts bytes that are about to be produced. */
  void spend(long bytes) throws DataFormatException {
    allowance -= bytes;
    if (allowance < 0) {
      throw new DataFormatException("its blocks hold far more than a chunk");
    }
  }
}
