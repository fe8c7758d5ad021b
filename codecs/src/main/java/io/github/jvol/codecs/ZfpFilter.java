package io.github.jvol.codecs;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;

/**
 * Filter 32013, H5Z-ZFP: {@link ZfpBlocks} in row-major order, as a {@link ZfpHeader} describes.
 */
public final class ZfpFilter extends ReadOnlyFilter {
  private static final int SIDE = 4;
  private static final int MAX_RANK = 4;

  /** For {@link java.util.ServiceLoader}. */
  public ZfpFilter() {
    super(32013, "zfp");
  }

  /** Checks the parameters for chunks that are encoded elsewhere, since no reader could guess. */
  @Override
  public FilterSpec configure(FilterSpec spec, Datatype type, Shape chunk) {
    if (spec.parameters().isEmpty()) {
      return spec;
    }
    try {
      ZfpHeader header = ZfpHeader.of(spec);
      long[] dims = Arrays.stream(chunk.dims()).filter(dim -> dim > 1).toArray();
      if (header.size() != type.size() || !Arrays.equals(header.shape().dims(), dims)) {
        throw new InvalidException(
            "the parameters of zfp are for chunks of %s values of %d bytes, not of %s %s"
                .formatted(header.shape(), header.size(), chunk, type));
      }
      return spec;
    } catch (DataFormatException e) {
      throw new InvalidException(
          "zfp can only be read, and takes the parameters that its plugin stores: "
              + e.getMessage(),
          e);
    }
  }

  @Override
  ByteBuffer undo(ByteBuffer input, Call call) throws DataFormatException {
    ZfpHeader header = ZfpHeader.of(call.spec());
    ByteBuffer output = output(header.bytes(), call).order(header.order());
    // Leading dimensions of 1 make every rank the fourth.
    int[] dims = {1, 1, 1, 1};
    int rank = header.shape().rank();
    for (int d = 0; d < rank; d++) {
      dims[MAX_RANK - rank + d] = (int) header.shape().dim(d);
    }
    ZfpBlocks blocks = new ZfpBlocks(new LowBitsFirst(input), header);
    int[] corner = new int[MAX_RANK];
    for (int d = 0; d >= 0; ) {
      place(blocks.next(), corner, dims, header.size(), output);
      for (d = MAX_RANK - 1; d >= 0 && corner[d] + SIDE >= dims[d]; d--) {
        corner[d] = 0;
      }
      if (d >= 0) {
        corner[d] += SIDE;
      }
    }
    return output;
  }

  /** Stores the part of a block that lies inside the chunk. */
  private static void place(long[] block, int[] corner, int[] dims, int size, ByteBuffer output) {
    int columns = Math.min(SIDE, dims[3] - corner[3]);
    for (int row = 0; row < block.length / SIDE; row++) {
      int a = corner[0] + (row >> 4);
      int b = corner[1] + (row >> 2 & 3);
      int c = corner[2] + (row & 3);
      if (a < dims[0] && b < dims[1] && c < dims[2]) {
        int first = ((a * dims[1] + b) * dims[2] + c) * dims[3] + corner[3];
        for (int i = 0; i < columns; i++) {
          long value = block[SIDE * row + i];
          if (size == Long.BYTES) {
            output.putLong((first + i) * Long.BYTES, value);
          } else {
            output.putInt((first + i) * Integer.BYTES, (int) (value >> 32));
          }
        }
      }
    }
  }
}
