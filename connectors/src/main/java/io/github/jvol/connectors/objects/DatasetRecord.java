package io.github.jvol.connectors.objects;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A dataset, and the shape of the pieces that it is stored in. A compact or contiguous one is cut
 * up too, so that it can outgrow the heap and a small change stays small.
 */
record DatasetRecord(DatasetInfo info, Shape piece) {
  private static final int PIECE_BYTES = 256 << 10;

  /** The values of slots come on top of an element's size, so pieces hold fewer of them. */
  private static final int PIECE_BYTES_WITH_SLOTS = 16 << 10;

  private static final List<Layout> LAYOUTS =
      List.of(Layout.COMPACT, Layout.CONTIGUOUS, Layout.CHUNKED);

  static DatasetRecord of(DatasetInfo info) {
    if (!LAYOUTS.contains(info.layout())) {
      throw new UnsupportedException(
          "a dataset with the layout " + info.layout() + " cannot be created");
    }
    Shape chunk = info.chunk();
    return new DatasetRecord(info, chunk != null ? chunk : pieceOf(info.type(), info.shape()));
  }

  /**
   * Takes whole rows while they fit, and cuts the first dimension that does not into even parts.
   */
  private static Shape pieceOf(Datatype type, Shape shape) {
    long room = Math.max(1, (type.isPlain() ? PIECE_BYTES : PIECE_BYTES_WITH_SLOTS) / type.size());
    long[] dims = new long[shape.rank()];
    for (int d = dims.length - 1; d >= 0; d--) {
      long last = Math.max(0, shape.dim(d) - 1);
      long parts = last / room + 1;
      dims[d] = last / parts + 1;
      room = parts > 1 ? 1 : room / dims[d];
    }
    return Shape.of(dims);
  }

  static DatasetRecord read(Datatype type, Shape shape, ByteReader in) {
    Layout layout = in.choice(LAYOUTS);
    Shape piece = in.shape();
    List<FilterSpec> filters = in.list(in::filter);
    Elements fill = in.flag() ? Elements.fromBytes(type, 1, ByteBuffer.wrap(in.bytes())) : null;
    Shape chunk = layout == Layout.CHUNKED ? piece : null;
    return new DatasetRecord(
        new DatasetInfo(
            type, shape, layout, chunk, filters, fill, RecordBytes.tokenOf(in.number())),
        piece);
  }

  byte[] encodeProperties() {
    ByteWriter out = new ByteWriter().choice(LAYOUTS, info.layout()).shape(piece);
    out.list(info.filters(), out::filter);
    Elements fill = info.fill();
    out.flag(fill != null);
    if (fill != null) {
      out.bytes(fill.toBytes());
    }
    return out.number(RecordBytes.numberOf(info.namedType())).toBytes();
  }

  /** Returns the dataset as the chunk engine sees it. */
  DatasetInfo stored() {
    return new DatasetInfo(
        info.type(), info.shape(), Layout.CHUNKED, piece, info.filters(), info.fill(), null);
  }
}
