package io.github.jvol.h5.message;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.space.Shape;

/** The data layout message, versions 1 to 5 (specification IV.A.2.i). */
public sealed interface LayoutMessage {
  /** The elements are in the message; copy the cursor with {@link Cursor#at}. */
  record Compact(Cursor data) implements LayoutMessage {}

  /**
   * The elements are in one block, which may have no address yet.
   *
   * @param size the block's bytes, or -1 before version 3, where only the shape tells
   */
  record Contiguous(long address, long size) implements LayoutMessage {
    /** Fails unless the block lies in the file, and has room for so many bytes. */
    public void check(AddressSpace space, long bytes) {
      if (size >= 0 && size < bytes) {
        throw Cursor.corrupt(
            "data of a dataset", address, "has " + size + " bytes instead of " + bytes);
      }
      space.checkValues("data of a dataset", address, bytes);
    }
  }

  /** The mappings are an object of a global heap collection, unless that has no address. */
  record Virtual(long collection, long index) implements LayoutMessage {}

  /** The kinds of chunk index (appendix C), in the order of their stored numbers. */
  enum IndexType {
    BTREE_1,
    SINGLE_CHUNK,
    IMPLICIT,
    FIXED_ARRAY,
    EXTENSIBLE_ARRAY,
    BTREE_2
  }

  /**
   * The elements are in chunks.
   *
   * @param address that of the index, or of the chunks if there is no stored index; or undefined
   * @param filtersEdges false if chunks that reach past the extent are stored without filters
   * @param singleSize the stored size of a single filtered chunk, and otherwise -1
   * @param singleMask the filters that this chunk skipped
   */
  record Chunked(
      int version,
      Shape chunk,
      long elementSize,
      IndexType index,
      long address,
      boolean filtersEdges,
      long singleSize,
      int singleMask)
      implements LayoutMessage {
    /** Returns this layout for elements of that size. */
    public Chunked withElementSize(long size) {
      return new Chunked(
          version, chunk, size, index, address, filtersEdges, singleSize, singleMask);
    }
  }

  /** Reads the message. */
  static LayoutMessage read(Cursor in) {
    int version = in.version(1, 5);
    if (version < 3) {
      return readOld(in, version);
    }
    int layoutClass = in.u8();
    return switch (layoutClass) {
      case 0 -> new Compact(in.slice(in.u16()));
      case 1 -> new Contiguous(in.address(), in.length());
      case 2 -> version == 3 ? readBTreeChunked(in, version, in.u8()) : readChunked(in, version);
      case 3 -> new Virtual(in.address(), in.u32());
      default -> throw in.corrupt("has the unknown class " + layoutClass);
    };
  }

  private static LayoutMessage readOld(Cursor in, int version) {
    int dimensions = in.u8();
    int layoutClass = in.u8();
    in.skip(5);
    return switch (layoutClass) {
      case 0 -> new Compact(in.slice(in.skip(4L * dimensions).u32()));
      case 1 -> new Contiguous(in.address(), -1);
      case 2 -> readBTreeChunked(in, version, dimensions);
      default -> throw in.corrupt("has the unknown class " + layoutClass);
    };
  }

  private static Chunked readBTreeChunked(Cursor in, int version, int dimensions) {
    long address = in.address();
    Shape chunk = chunkShape(in, dimensions, 4);
    return new Chunked(version, chunk, in.u32(), IndexType.BTREE_1, address, true, -1, 0);
  }

  private static Chunked readChunked(Cursor in, int version) {
    int flags = in.u8();
    int dimensions = in.u8();
    int width = in.u8();
    Shape chunk = chunkShape(in, dimensions, width);
    long elementSize = in.unsigned(width);
    int number = in.u8();
    if (number < 1 || number >= IndexType.values().length) {
      throw in.unsupported("has the unknown chunk index " + number);
    }
    IndexType index = IndexType.values()[number];
    boolean filteredSingle = index == IndexType.SINGLE_CHUNK && (flags & 2) != 0;
    long size = filteredSingle ? in.length() : -1;
    int mask = filteredSingle ? in.i32() : 0;
    // These parameters are for creating the index, whose own header repeats them.
    in.skip(
        switch (index) {
          case FIXED_ARRAY -> 1;
          case EXTENSIBLE_ARRAY -> 5;
          case BTREE_2 -> 6;
          default -> 0;
        });
    return new Chunked(
        version, chunk, elementSize, index, in.address(), (flags & 1) == 0, size, mask);
  }

  /** Reads all but the last dimension, which is the size of an element. */
  private static Shape chunkShape(Cursor in, int dimensions, int width) {
    long[] dims = new long[Math.max(0, dimensions - 1)];
    for (int d = 0; d < dims.length; d++) {
      dims[d] = in.unsigned(width);
    }
    Shape chunk = in.valid(() -> Shape.of(dims));
    if (dimensions == 0 || !chunk.isCountable() || chunk.count() == 0) {
      throw in.corrupt("has chunks of the shape " + chunk);
    }
    return chunk;
  }

  /** Returns the layout message that holds a compact dataset's elements. */
  static HeaderMessage encodeCompact(Sizes sizes, byte[] data) {
    Output out = new Output(sizes, 4 + data.length).u8(3).u8(0).u16(data.length);
    return HeaderMessage.of(MessageType.LAYOUT, 0, out.bytes(data));
  }

  /** Returns the layout message of a contiguous dataset. */
  static HeaderMessage encodeContiguous(Sizes sizes, long address, long size) {
    Output out = new Output(sizes, 2 + sizes.offsets() + sizes.lengths());
    return HeaderMessage.of(MessageType.LAYOUT, 0, out.u8(3).u8(1).address(address).length(size));
  }

  /** Returns the layout message of a virtual dataset, in HDF5 1.10's version. */
  static HeaderMessage encodeVirtual(Sizes sizes, long collection, int index) {
    Output out = new Output(sizes).u8(4).u8(3).address(collection).i32(index);
    return HeaderMessage.of(MessageType.LAYOUT, 0, out);
  }

  /** Returns the layout message of a dataset whose chunks a version 1 B-tree lists. */
  static HeaderMessage encodeChunked(Sizes sizes, long btree, Shape chunk, int elementSize) {
    if (chunk.count() > 0xFFFFFFFFL / elementSize) {
      throw new UnsupportedException(
          "a chunk of " + chunk + " takes 4 GiB or more, which HDF5 1.8's format does not allow");
    }
    Output out = new Output(sizes).u8(3).u8(2).u8(chunk.rank() + 1).address(btree);
    for (int d = 0; d < chunk.rank(); d++) {
      out.unsigned(chunk.dim(d), 4);
    }
    return HeaderMessage.of(MessageType.LAYOUT, 0, out.i32(elementSize));
  }
}
