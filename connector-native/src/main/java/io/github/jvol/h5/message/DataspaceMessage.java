package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.space.Shape;

/** The dataspace message, versions 1 and 2 (specification IV.A.2.b). */
public final class DataspaceMessage {
  private static final int HAS_MAXIMUM = 1;
  private static final int NULL_SPACE = 2;

  private DataspaceMessage() {}

  /** Reads a shape. */
  public static Shape read(Cursor in) {
    int version = in.version(1, 2);
    int rank = in.u8();
    int flags = in.u8();
    if (version == 1) {
      in.skip(5);
    } else if (in.u8() == NULL_SPACE) {
      return Shape.NULL;
    }
    long[] dims = new long[rank];
    for (int d = 0; d < rank; d++) {
      dims[d] = in.length();
    }
    long[] max = (flags & HAS_MAXIMUM) == 0 ? dims : new long[rank];
    for (int d = 0; d < rank && max != dims; d++) {
      max[d] = in.unsignedOrAllOnes(in.sizes().lengths());
    }
    return in.valid(() -> Shape.of(dims, max));
  }

  /** Returns the message in version 2. It has the same size after a resize, if it has a maximum. */
  public static HeaderMessage encode(Sizes sizes, Shape shape, boolean withMaximum) {
    int rank = shape.rank();
    boolean maximum = rank > 0 && (withMaximum || shape.canGrow());
    Output out = new Output(sizes, 4 + rank * sizes.lengths() * (maximum ? 2 : 1));
    out.u8(2)
        .u8(rank)
        .u8(maximum ? HAS_MAXIMUM : 0)
        .u8(shape.isNull() ? NULL_SPACE : Math.min(1, rank));
    for (int d = 0; d < rank; d++) {
      out.length(shape.dim(d));
    }
    for (int d = 0; maximum && d < rank; d++) {
      out.length(shape.maxDim(d));
    }
    return HeaderMessage.of(MessageType.DATASPACE, 0, out);
  }
}
