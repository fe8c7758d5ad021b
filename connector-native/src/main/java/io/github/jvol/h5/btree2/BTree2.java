package io.github.jvol.h5.btree2;

import io.github.jvol.connectors.place.NotFetched;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A version 2 B-tree (specification III.A.2). Its records reach the caller as bytes. */
public final class BTree2 {
  static final String WHAT = "version 2 B-tree";
  static final String NODE = "version 2 B-tree node";
  public static final String RECORD = "version 2 B-tree record";
  private static final int PREFIX = 6;
  private static final int NODE_OVERHEAD = PREFIX + Checksum.BYTES;

  /** A node as its parent knows it: with its own records, and the total in it and below it. */
  record Pointer(long address, int depth, long count, long total) {}

  private final AddressSpace space;
  private final long address;
  private final int countBytes;
  final int type;
  final long nodeBytes;
  final int recordBytes;
  final int splitPercent;
  final int mergePercent;
  final Pointer root;

  /** Reads the header of a tree that must have a given type of record. */
  public BTree2(AddressSpace space, long address, int type) {
    this(space, type, space.readChecked(WHAT, "BTHD", address, headerBytes(space)));
  }

  /** Parses a header from after its version. */
  BTree2(AddressSpace space, int type, Cursor in) {
    this.space = space;
    this.type = type;
    address = in.origin();
    nodeBytes = checkType(in).u32();
    recordBytes = in.u16();
    int depth = in.u16();
    splitPercent = in.u8();
    mergePercent = in.u8();
    root = new Pointer(in.address(), depth, in.u16(), in.length());
    if (recordBytes == 0 || nodeBytes < NODE_OVERHEAD + recordBytes || depth > 64) {
      throw in.corrupt("has impossible sizes");
    }
    countBytes = Sizes.bytesFor(capacity(0));
  }

  static int headerBytes(AddressSpace space) {
    return 22 + space.sizes().offsets() + space.sizes().lengths();
  }

  /** Returns how many records fit in a node whose pointers have some size. */
  long capacity(int pointerBytes) {
    return (nodeBytes - NODE_OVERHEAD - pointerBytes) / (recordBytes + pointerBytes);
  }

  /** Returns the size of a pointer in a node of some depth, which is 0 in a leaf. */
  int pointerBytes(int depth) {
    int bytes = 0;
    long below = 0;
    for (int d = 0; d < depth; d++) {
      long most = capacity(bytes);
      below = (most + 1) * below + most;
      bytes = space.sizes().offsets() + countBytes + (d > 0 ? Sizes.bytesFor(below) : 0);
    }
    return bytes;
  }

  /** Reads a node, and returns a cursor at its first record. */
  Cursor read(Pointer node) {
    long size =
        NODE_OVERHEAD + node.count * recordBytes + (node.count + 1) * pointerBytes(node.depth);
    if (node.count > nodeBytes || size > nodeBytes) {
      throw Cursor.corrupt(WHAT, address, "has an overfull node");
    }
    return checkType(
        space.readChecked(NODE, node.depth == 0 ? "BTLF" : "BTIN", node.address, size));
  }

  /** Reads a pointer in the bytes of a node. */
  Pointer child(Pointer parent, Cursor node, long index) {
    int bytes = pointerBytes(parent.depth);
    Cursor in = node.part(PREFIX + parent.count * recordBytes + index * bytes, bytes, NODE);
    long child = in.address();
    long count = in.unsigned(countBytes);
    return new Pointer(
        child, parent.depth - 1, count, parent.depth == 1 ? count : in.unsigned(in.remaining()));
  }

  /** Adds a pointer of some size to the bytes of a node. */
  void addPointer(Output out, int bytes, long child, int count, long total) {
    int totalBytes = bytes - space.sizes().offsets() - countBytes;
    out.address(child)
        .unsigned(count, countBytes)
        .unsigned(totalBytes == 0 ? 0 : total, totalBytes);
  }

  private Cursor checkType(Cursor in) {
    int found = in.u8();
    if (found != type) {
      throw in.corrupt("has records of type " + found + " instead of " + type);
    }
    return in;
  }

  /** Returns the size of one record. */
  public int recordBytes() {
    return recordBytes;
  }

  /**
   * Finds a record. Several may have the key, as when names share a hash.
   *
   * @param order tells whether a record comes before the key (negative), has it, or comes after
   * @param match gives the result for a record that has the key, or null to look further
   */
  public <T> @Nullable T find(ToIntFunction<Cursor> order, Function<Cursor, @Nullable T> match) {
    return new Walk<T>(order, match, BlockVisitor.NONE).run();
  }

  /** Visits every record in order. */
  public void forEach(Consumer<Cursor> visitor) {
    find(
        entry -> 0,
        entry -> {
          visitor.accept(entry);
          return null;
        });
  }

  /** Visits the header and every node. */
  public void forEachBlock(BlockVisitor visitor) {
    visitor.block(address, headerBytes(space));
    new Walk<Object>(entry -> 0, entry -> null, visitor).run();
  }

  /** Visits the header and every node, and returns the number of records. */
  public long verify(BlockVisitor blocks) {
    long[] count = {0};
    blocks.block(address, headerBytes(space));
    new Walk<Object>(
            entry -> 0,
            entry -> {
              count[0]++;
              return null;
            },
            blocks)
        .run();
    if (count[0] != root.total) {
      throw Cursor.corrupt(WHAT, address, "has " + count[0] + " records, and says " + root.total);
    }
    return count[0];
  }

  private final class Walk<T> {
    private final ToIntFunction<Cursor> order;
    private final Function<Cursor, @Nullable T> match;
    private final BlockVisitor nodes;
    private long bytesSeen;

    Walk(ToIntFunction<Cursor> order, Function<Cursor, @Nullable T> match, BlockVisitor nodes) {
      this.order = order;
      this.match = match;
      this.nodes = nodes;
    }

    @Nullable T run() {
      return root.address == Sizes.UNDEFINED ? null : descend(root);
    }

    private @Nullable T descend(Pointer pointer) {
      Cursor node = read(pointer);
      // Nodes never overlap, so a walk that reads more than the file holds has met one twice.
      bytesSeen += node.size();
      if (bytesSeen > space.limit()) {
        throw Cursor.corrupt(WHAT, address, "has one node twice");
      }
      nodes.block(pointer.address, nodeBytes);
      for (long i = firstNotBefore(node, pointer.count); ; i++) {
        T found = null;
        try {
          found = pointer.depth == 0 ? null : descend(child(pointer, node, i));
        } catch (NotFetched e) {
          // A trial goes on to the others, so that they all come in one round trip.
        }
        if (found != null || i == pointer.count || order.applyAsInt(entry(node, i)) > 0) {
          return found;
        }
        found = match.apply(entry(node, i));
        if (found != null) {
          return found;
        }
      }
    }

    private long firstNotBefore(Cursor node, long count) {
      long low = 0;
      for (long high = count; low < high; ) {
        long middle = (low + high) >>> 1;
        if (order.applyAsInt(entry(node, middle)) < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    private Cursor entry(Cursor node, long index) {
      return node.part(PREFIX + index * recordBytes, recordBytes, RECORD);
    }
  }

  /** Returns how many records the header says there are. */
  public long size() {
    return root.total;
  }
}
