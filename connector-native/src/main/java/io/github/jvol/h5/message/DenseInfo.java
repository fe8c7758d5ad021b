package io.github.jvol.h5.message;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;

/**
 * The link info message or the attribute info message (specification IV.A.2.c and v), which differ
 * only in the width of one field.
 *
 * @param nextOrder the creation order that the next entry gets, if that is tracked
 * @param heap the fractal heap of the entries; undefined while they are messages in the header
 * @param nameIndex the version 2 B-tree of their names' hashes
 * @param orderIndex the version 2 B-tree of their creation order, if that is indexed
 */
public record DenseInfo(
    boolean tracksOrder,
    boolean indexesOrder,
    long nextOrder,
    long heap,
    long nameIndex,
    long orderIndex) {
  /** Describes entries that are messages in the header. */
  public static DenseInfo compact(boolean tracksOrder, boolean indexesOrder, long nextOrder) {
    return new DenseInfo(
        tracksOrder, indexesOrder, nextOrder, Sizes.UNDEFINED, Sizes.UNDEFINED, Sizes.UNDEFINED);
  }

  /** Reads either message. */
  public static DenseInfo read(HeaderMessage message) {
    Cursor in = message.body();
    in.version(0, 0);
    int flags = in.u8();
    boolean tracks = (flags & 1) != 0;
    boolean indexes = (flags & 2) != 0;
    return new DenseInfo(
        tracks,
        indexes,
        tracks ? in.unsigned(orderBytes(message.type())) : 0,
        in.address(),
        in.address(),
        indexes ? in.address() : Sizes.UNDEFINED);
  }

  /** Returns this as a message of either type. */
  public HeaderMessage encode(Sizes sizes, int type) {
    Output out = new Output(sizes).u8(0).u8((tracksOrder ? 1 : 0) | (indexesOrder ? 2 : 0));
    if (tracksOrder) {
      out.unsigned(nextOrder, orderBytes(type));
    }
    out.address(heap).address(nameIndex);
    int flags = type == MessageType.LINK_INFO ? 0 : HeaderMessage.NEVER_SHARE;
    return HeaderMessage.of(type, flags, indexesOrder ? out.address(orderIndex) : out);
  }

  private static int orderBytes(int type) {
    return type == MessageType.LINK_INFO ? 8 : 2;
  }

  /** Tells whether the entries are in the heap. */
  public boolean isDense() {
    return heap != Sizes.UNDEFINED;
  }
}
