package io.github.jvol.h5.fractalheap;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.freespace.FreeSpaceManager;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a fractal heap's managed objects (specification III.G). A changed block is written
 * to new space with all blocks above it, so the heap changes with one patch to its header. A direct
 * block that gained little is {@linkplain #patch patched} instead.
 */
final class ManagedBlocks {
  private static final long MAX_LOADED = 16 << 20;

  /** Less room at a block's end is not listed, since each later change would rewrite its entry. */
  private static final int MIN_LISTED_REST = 128;

  /** A direct block has bytes, and an indirect one has rows of children. */
  private static final class Block {
    final long offset;
    final int rows;
    final int size;
    long address;
    byte @Nullable [] bytes;
    @Nullable Block @Nullable [] children;
    boolean dirty;

    /** The bytes that a direct block of an earlier epoch has gained. */
    @Nullable BitSet gained;

    Block(long offset, long address, int rows, int size) {
      this.offset = offset;
      this.address = address;
      this.rows = rows;
      this.size = size;
    }
  }

  private final DraftSpace space;
  private final FractalHeap heap;
  private final DoublingTable table;
  private final boolean checksums;

  /** The bytes at the start of a direct block that hold no objects. */
  private final int overhead;

  private @Nullable Block root;
  private final List<Block> gainers = new ArrayList<>();
  private long loaded;
  private long sectionsAddress;
  private @Nullable FreeSpaceManager sections;

  /** The bytes that objects could still take, also in blocks that the root has only a place for. */
  private long unused;

  /** The bytes of all direct blocks. */
  private long allocated;

  /** The heap offset of the next block to be made, as the header has it: 0 under a direct root. */
  private long next;

  private long objects;

  /** Reads the accounts of managed objects, which come next in the heap's header. */
  ManagedBlocks(DraftSpace space, FractalHeap heap, Cursor in) {
    this.space = space;
    this.heap = heap;
    table = heap.table;
    checksums = (heap.flags & FractalHeap.CHECKSUMS_BLOCKS) != 0;
    overhead = heap.prefixBytes() + (checksums ? Checksum.BYTES : 0);
    unused = in.length();
    sectionsAddress = in.address();
    allocated = in.skip(space.sizes().lengths()).length();
    next = in.length();
    objects = in.length();
    if (table.widthBits() > 10
        || table.directBits() > 26
        || table.offsetBits() > 62
        || table.rowSize(0) <= overhead
        || table.directBits() + 1 < table.firstRowBits()
        || heap.rootRows > maxRows()) {
      throw heap.header.unsupported("has a doubling table that cannot be changed");
    }
    root =
        heap.root == Sizes.UNDEFINED ? null : block(0, heap.root, heap.rootRows, table.rowSize(0));
  }

  /** Writes the free sections, and adds the accounts to the heap's header. */
  void flushAccounts(Output out) {
    sectionsAddress = sections == null ? sectionsAddress : sections.flush();
    out.length(Math.max(0, unused)).address(sectionsAddress);
    out.length(span()).length(allocated).length(next).length(objects);
  }

  /** Writes the blocks, and adds the root to the heap's header. */
  void flush(Output out) {
    out.address(root == null ? Sizes.UNDEFINED : write(root)).u16(root == null ? 0 : root.rows);
  }

  private FreeSpaceManager sections() {
    if (sections == null) {
      sections =
          new FreeSpaceManager(space, sectionsAddress, 1 << table.directBits(), table.offsetBits());
    }
    return sections;
  }

  int maxObject() {
    return (1 << table.directBits()) - overhead;
  }

  /** Returns how much of the heap's address space the root covers. */
  private long span() {
    return root == null ? 0 : root.rows == 0 ? root.size : table.rowOffset(root.rows);
  }

  private int maxRows() {
    return table.offsetBits() - table.firstRowBits() + 1;
  }

  private long capacity(int fromRow, int toRow) {
    long bytes = 0;
    for (int row = fromRow; row < toRow; row++) {
      int rows = table.rowsIn(row);
      bytes += (rows == 0 ? table.rowSize(row) - overhead : capacity(0, rows)) << table.widthBits();
    }
    return bytes;
  }

  private Block block(long offset, long address, int rows, long directSize) {
    return new Block(
        offset, address, rows, (int) (rows == 0 ? directSize : heap.indirectBytes(rows)));
  }

  private Block child(Block parent, int entry, long address) {
    int row = entry >> table.widthBits();
    return block(
        parent.offset + table.offsetOf(entry), address, table.rowsIn(row), table.rowSize(row));
  }

  private @Nullable Block[] children(Block block) {
    @Nullable Block[] children = block.children;
    if (children == null) {
      children = new Block[block.rows << table.widthBits()];
      if (block.address != Sizes.UNDEFINED) {
        Cursor in = heap.indirect(block.address, block.offset, block.rows);
        for (int i = 0; i < children.length; i++) {
          long address = in.address();
          children[i] = address == Sizes.UNDEFINED ? null : child(block, i, address);
        }
      }
      block.children = children;
    }
    return children;
  }

  private byte[] bytes(Block block) {
    if (block.bytes == null) {
      block.bytes =
          block.address == Sizes.UNDEFINED
              ? new byte[block.size]
              : heap.direct(block.address, block.offset, block.size, block.size, 0).toArray();
      loaded += block.size;
    }
    return block.bytes;
  }

  /** Finds the direct block of an offset. To change it is to make what is missing on the way. */
  private Block locate(long offset, boolean change) {
    Block block = offset < span() ? root : null;
    if (loaded > MAX_LOADED && block != null) {
      gainers.forEach(gainer -> gainer.gained = null);
      gainers.clear();
      write(block);
      block.children = null;
      block.bytes = null;
      loaded = 0;
    }
    while (block != null && block.rows > 0) {
      @Nullable Block[] children = children(block);
      int entry = table.entryOf(offset - block.offset);
      if (change && children[entry] == null) {
        children[entry] = child(block, entry, Sizes.UNDEFINED);
      }
      block.dirty |= change;
      block = children[entry];
    }
    if (block == null) {
      throw heap.noObjectAt(offset);
    }
    block.dirty |= change;
    return block;
  }

  /** Returns the bytes of an object, to be used at once. */
  private ByteBuffer object(long offset, int length, boolean change) {
    Block block = locate(offset, change);
    int at = (int) (offset - block.offset);
    if (at < overhead || length > block.size - at) {
      throw heap.noObjectAt(offset);
    }
    if (change && block.address != Sizes.UNDEFINED && !space.isFresh(block.address)) {
      if (block.gained == null) {
        block.gained = new BitSet();
        gainers.add(block);
      }
      block.gained.set(at, at + length);
    }
    return ByteBuffer.wrap(bytes(block), at, length);
  }

  byte[] get(long offset, int length) {
    ByteBuffer object = object(offset, length, false);
    byte[] copy = new byte[length];
    object.get(copy);
    return copy;
  }

  /** Stores all of a cursor's bytes, and returns their offset. */
  long add(Cursor object) {
    int length = object.size();
    long offset = sections().take(length);
    if (offset < 0) {
      grow(length);
      offset = sections().take(length);
    }
    object(offset, length, true).put(object.at(0).buffer(length));
    unused -= length;
    objects++;
    return offset;
  }

  void remove(long offset, int length) {
    sections().add(offset, length);
    unused += length;
    objects--;
  }

  /** Makes the next block that can hold an object, and adds its room to the free sections. */
  private void grow(int length) {
    long offset = root != null && root.rows == 0 ? root.size : next;
    sections().dropBefore(offset, MIN_LISTED_REST);
    while (directSizeAt(offset) - overhead < length) {
      offset += directSizeAt(offset);
    }
    long size = directSizeAt(offset);
    if (root == null && offset == 0) {
      root = block(0, Sizes.UNDEFINED, 0, size);
      unused += size - overhead;
    } else {
      cover(table.rowOf(offset) + 1);
      next = offset + size;
    }
    bytes(locate(offset, true));
    allocated += size;
    sections().add(offset + overhead, (int) size - overhead);
  }

  private long directSizeAt(long offset) {
    int row = table.rowOf(offset);
    long size = table.rowSize(row);
    return table.rowsIn(row) == 0 ? size : directSizeAt((offset - table.rowOffset(row)) % size);
  }

  /** Gives the root at least so many rows; libhdf5 doubles and halves their number. */
  private void cover(int needed) {
    Block old = root;
    if (old != null && old.rows >= needed) {
      return;
    }
    if (needed > maxRows()) {
      throw new UnsupportedException("the heap of an object's links or attributes is full");
    }
    int rows = Math.min(maxRows(), Integer.highestOneBit(2 * needed - 1));
    Block top = block(0, Sizes.UNDEFINED, rows, 0);
    unused += capacity(old == null ? 0 : old.rows, rows);
    if (old != null && old.rows == 0) {
      children(top)[0] = old;
      unused -= old.size - overhead;
    } else if (old != null) {
      System.arraycopy(children(old), 0, children(top), 0, old.rows << table.widthBits());
      space.free(old.address, old.size);
    }
    root = top;
  }

  /**
   * Puts new objects into the stored blocks that gained little. An object and its block's checksum
   * take two patches, so the heap's header must not ask for checksums meanwhile.
   *
   * @param suspendChecksums is run before a patch that needs it
   */
  void patch(Runnable suspendChecksums) {
    for (Block block : gainers) {
      BitSet gained = Objects.requireNonNull(block.gained);
      block.gained = null;
      if (gained.cardinality() <= block.size / 3) {
        byte[] bytes = sealed(block);
        if (checksums) {
          suspendChecksums.run();
          gained.set(heap.prefixBytes(), overhead);
        }
        for (int at = gained.nextSetBit(0); at >= 0; ) {
          int end = gained.nextClearBit(at);
          space.writeUnobserved(block.address + at, ByteBuffer.wrap(bytes).slice(at, end - at));
          at = gained.nextSetBit(end);
        }
        block.dirty = false;
      }
    }
    gainers.clear();
  }

  private Output prefix(Block block) {
    Output out = space.output().signature(block.rows == 0 ? "FHDB" : "FHIB");
    return out.u8(0).address(heap.address).unsigned(block.offset, table.offsetBytes());
  }

  /** Returns a direct block as it is stored. */
  private byte[] sealed(Block block) {
    byte[] bytes = bytes(block);
    // The checksum covers the whole block, with zeros in its own place.
    System.arraycopy(prefix(block).padTo(overhead).toArray(), 0, bytes, 0, overhead);
    if (checksums) {
      ByteBuffer.wrap(bytes)
          .order(ByteOrder.LITTLE_ENDIAN)
          .putInt(heap.prefixBytes(), Checksum.of(bytes));
    }
    return bytes;
  }

  private long write(Block block) {
    if (!block.dirty) {
      return block.address;
    }
    block.dirty = false;
    if (block.rows == 0) {
      return move(block, sealed(block));
    }
    Output out = prefix(block);
    boolean changed = block.address == Sizes.UNDEFINED;
    for (Block child : children(block)) {
      long before = child == null ? Sizes.UNDEFINED : child.address;
      long after = child == null ? before : write(child);
      changed |= after != before;
      out.address(after);
    }
    return changed ? move(block, out.checksum().toArray()) : block.address;
  }

  private long move(Block block, byte[] bytes) {
    space.free(block.address, block.size);
    block.address = space.store(bytes);
    return block.address;
  }

  /** Frees every block, and the list of free sections. */
  void free() {
    sections().free();
    free(root);
  }

  private void free(@Nullable Block block) {
    if (block != null) {
      if (block.rows > 0) {
        Arrays.stream(children(block)).forEach(this::free);
      }
      space.free(block.address, block.size);
    }
  }
}
