package io.github.jvol.h5.fractalheap;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.btree2.BTree2;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.freespace.FreeSpaceManager;
import io.github.jvol.h5.message.FilterPipelineMessage;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.spi.Filter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/** A fractal heap (specification III.G), with its managed, huge and tiny objects. */
public class FractalHeap {
  static final String WHAT = "fractal heap";
  static final String OBJECT = "fractal heap object";
  private static final String DIRECT = "fractal heap direct block";
  private static final String INDIRECT = "fractal heap indirect block";
  static final int CHECKSUMS_BLOCKS = 2;
  static final int MANAGED = 0;
  static final int HUGE = 1;
  private static final int TINY = 2;

  private record DirectBlock(Cursor bytes) {}

  private record Call(FilterSpec spec, int chunkBytes, int maxBytes) implements Filter.Call {
    @Override
    public ByteBuffer allocate(int bytes) {
      return ByteBuffer.allocate(bytes);
    }
  }

  private final AddressSpace space;
  final long address;
  final Cursor header;
  final int idBytes;
  final int flags;
  final long maxManaged;

  /** The header's fields from the next huge ID to the number of tiny objects. */
  final Cursor accounts;

  final DoublingTable table;
  final int lengthBytes;
  final long root;
  final int rootRows;
  private final boolean filtered;
  private final long rootStoredSize;
  private final int rootMask;
  private final List<FilterSpec> filters;

  /** Reads the heap's header. */
  public FractalHeap(AddressSpace space, long address) {
    this(
        space,
        address,
        space.readChecked(WHAT, "FRHP", address, headerBytes(space, filterBytes(space, address))));
  }

  /** Parses a header from after its version. */
  FractalHeap(AddressSpace space, long address, Cursor in) {
    this.space = space;
    this.address = address;
    header = in;
    idBytes = in.u16();
    filtered = in.u16() > 0;
    flags = in.u8();
    maxManaged = in.u32();
    accounts = in.slice(10L * space.sizes().lengths() + 2L * space.sizes().offsets());
    table = DoublingTable.read(in);
    lengthBytes = Math.min((table.directBits() + 7) / 8, Sizes.bytesFor(maxManaged));
    root = in.address();
    rootRows = in.u16();
    if (table.directRows() < 2 || table.firstRowBits() + rootRows > 63) {
      throw in.corrupt("has an impossible doubling table");
    }
    rootStoredSize = filtered ? in.length() : table.rowSize(0);
    rootMask = filtered ? in.i32() : 0;
    filters = filtered ? FilterPipelineMessage.read(in) : List.of();
  }

  /** Returns the size of the filter pipeline of the heap at an address: 0 if it has none. */
  public static int filterBytes(AddressSpace space, long address) {
    return space.read(WHAT, address, 9).signature("FRHP").skip(3).u16();
  }

  static int headerBytes(AddressSpace space, int filterBytes) {
    int lengths = space.sizes().lengths();
    return 26
        + 12 * lengths
        + 3 * space.sizes().offsets()
        + (filterBytes > 0 ? lengths + 4 + filterBytes : 0);
  }

  /** Returns the object whose ID comes next in a cursor. */
  public Cursor object(Cursor id) {
    int first = id.u8();
    return switch (first >> 4) {
      case MANAGED -> managed(id.unsigned(table.offsetBytes()), id.unsigned(lengthBytes));
      case HUGE -> huge(id);
      case TINY -> id.slice(1L + (idBytes > 18 ? (first & 15) << 8 | id.u8() : first & 15), OBJECT);
      default -> throw id.corrupt("holds a heap ID of unknown kind or version");
    };
  }

  /**
   * Returns the numbers of some IDs in an order that reads their objects block by block. In the
   * order of an index each is in another block, and a large heap would not stay in the cache.
   */
  public int[] orderByPlace(int count, IntFunction<Cursor> ids) {
    long[] keys = new long[count];
    for (int i = 0; i < keys.length; i++) {
      Cursor in = ids.apply(i);
      long offset = in.u8() == MANAGED ? in.unsignedOrAllOnes(table.offsetBytes()) : -1;
      keys[i] = Math.min(offset, Integer.MAX_VALUE) << 32 | i;
    }
    Arrays.sort(keys);
    int[] order = new int[count];
    Arrays.setAll(order, i -> (int) keys[i]);
    return order;
  }

  /** Reads every block, also those with no object left, and the lists of free and huge ones. */
  public void verify(BlockVisitor blocks) {
    blocks.block(address, header.size());
    if (hugeIndex() != Sizes.UNDEFINED) {
      new BTree2(space, hugeIndex(), (filtered ? 2 : 1) + (hasDirectIds() ? 2 : 0)).verify(blocks);
    }
    FreeSpaceManager.verify(
        space,
        accounts.at(2L * space.sizes().lengths() + space.sizes().offsets()).address(),
        blocks);
    if (root != Sizes.UNDEFINED && rootRows == 0) {
      direct(root, 0, table.rowSize(0), rootStoredSize, rootMask);
      blocks.block(root, rootStoredSize);
    } else if (root != Sizes.UNDEFINED) {
      verifyBelow(root, 0, rootRows, blocks);
    }
  }

  private void verifyBelow(long block, long start, int rows, BlockVisitor blocks) {
    Cursor in = indirect(block, start, rows);
    blocks.block(block, indirectBytes(rows));
    for (int entry = 0; entry < rows << table.widthBits(); entry++) {
      int row = entry >> table.widthBits();
      long child = in.address();
      long offset = start + table.offsetOf(entry);
      if (row < table.directRows()) {
        long stored = filtered ? in.length() : table.rowSize(row);
        int mask = filtered ? in.i32() : 0;
        if (child != Sizes.UNDEFINED) {
          direct(child, offset, table.rowSize(row), stored, mask);
          blocks.block(child, stored);
        }
      } else if (child != Sizes.UNDEFINED) {
        verifyBelow(child, offset, table.rowsIn(row), blocks);
      }
    }
  }

  Cursor managed(long offset, long length) {
    if (rootRows == 0) {
      return direct(root, 0, table.rowSize(0), rootStoredSize, rootMask)
          .part(offset, length, OBJECT);
    }
    long block = root;
    long start = 0;
    for (int rows = rootRows; ; ) {
      int row = table.rowOf(offset - start);
      if (row >= rows) {
        throw noObjectAt(offset);
      }
      int entry = table.entryOf(offset - start);
      Cursor in = indirect(block, start, rows).skip(entryBytes(entry));
      block = in.address();
      start += table.offsetOf(entry);
      if (row < table.directRows()) {
        long size = table.rowSize(row);
        return direct(block, start, size, filtered ? in.length() : size, filtered ? in.i32() : 0)
            .part(offset - start, length, OBJECT);
      }
      rows = table.rowsIn(row);
    }
  }

  CorruptException noObjectAt(long offset) {
    return Cursor.corrupt(WHAT, address, "has no object at offset " + offset);
  }

  /** Returns the size of what every block starts with: a signature, a version and its place. */
  int prefixBytes() {
    return 5 + space.sizes().offsets() + table.offsetBytes();
  }

  long indirectBytes(int rows) {
    return prefixBytes() + entryBytes((long) rows << table.widthBits()) + Checksum.BYTES;
  }

  /** Returns the bytes that an indirect block's first entries take. */
  private long entryBytes(long entries) {
    long direct = Math.min(entries, (long) table.directRows() << table.widthBits());
    return entries * space.sizes().offsets()
        + (filtered ? direct * (space.sizes().lengths() + 4) : 0);
  }

  /** Reads an indirect block, and returns a cursor at its first entry. */
  Cursor indirect(long block, long start, int rows) {
    return checkPlace(space.readChecked(INDIRECT, "FHIB", block, indirectBytes(rows)), start);
  }

  private Cursor checkPlace(Cursor in, long start) {
    if (in.address() != address || in.unsigned(table.offsetBytes()) != start) {
      throw in.corrupt("belongs to another heap, or to another part of it");
    }
    return in;
  }

  Cursor direct(long block, long start, long size, long storedSize, int mask) {
    DirectBlock known = space.recall(block, DirectBlock.class);
    if (known != null) {
      return known.bytes();
    }
    byte[] bytes = unfiltered(space.read(DIRECT, block, storedSize), mask, size);
    Cursor in = new Cursor(bytes, space.sizes(), DIRECT, block).signature("FHDB");
    in.version(0, 0);
    int at = checkPlace(in, start).position();
    if ((flags & CHECKSUMS_BLOCKS) != 0) {
      // The checksum covers the whole block, with zeros in its own place.
      int stored = in.i32();
      Arrays.fill(bytes, at, at + Checksum.BYTES, (byte) 0);
      if (stored != Checksum.of(bytes)) {
        throw in.corrupt("fails its checksum");
      }
    }
    space.remember(block, new DirectBlock(in), size);
    return in;
  }

  /** Returns the size of a huge object's address and lengths. */
  int placeBytes() {
    int lengths = space.sizes().lengths();
    return space.sizes().offsets() + lengths + (filtered ? 4 + lengths : 0);
  }

  /** A huge object's ID is its place if that fits, and otherwise a number. */
  boolean hasDirectIds() {
    return placeBytes() < idBytes;
  }

  /** Returns the version 2 B-tree of huge objects that the header points to. */
  long hugeIndex() {
    return accounts.at(space.sizes().lengths()).address();
  }

  /** Orders the records of that tree against the rest of an ID. */
  ToIntFunction<Cursor> hugeOrder(Cursor id) {
    long key = hasDirectIds() ? id.address() : id.unsigned(Math.min(8, idBytes - 1));
    return entry ->
        Long.compare(hasDirectIds() ? entry.address() : entry.skip(placeBytes()).length(), key);
  }

  CorruptException noHugeObject() {
    return Cursor.corrupt(WHAT, address, "lacks a huge object");
  }

  /** Returns the record of a huge object, given the rest of its ID. */
  Cursor hugeRecord(Cursor id) {
    Cursor found =
        new BTree2(space, hugeIndex(), filtered ? 2 : 1).find(hugeOrder(id), entry -> entry);
    if (found == null) {
      throw noHugeObject();
    }
    return found;
  }

  private Cursor huge(Cursor id) {
    Cursor place = hasDirectIds() ? id : hugeRecord(id);
    Cursor stored = space.read(OBJECT, place.address(), place.length());
    return filtered
        ? new Cursor(
            unfiltered(stored, place.i32(), place.length()), space.sizes(), OBJECT, stored.origin())
        : stored;
  }

  private byte[] unfiltered(Cursor stored, int mask, long size) {
    if (size > AddressSpace.MAX_STRUCTURE) {
      throw stored.unsupported("takes " + size + " bytes, which is too much for this JVM's heap");
    }
    int most = (int) Math.min(Integer.MAX_VALUE - 8, 2 * size + (64 << 10));
    ByteBuffer bytes = stored.buffer(stored.size());
    for (int i = filters.size() - 1; i >= 0; i--) {
      if ((mask >>> i & 1) == 0) {
        FilterSpec step = filters.get(i);
        try {
          bytes = space.filters().require(step).decode(bytes, new Call(step, (int) size, most));
        } catch (CorruptException e) {
          throw stored.corrupt("cannot be decoded: " + e.reason());
        }
      }
    }
    if (bytes.remaining() != size) {
      throw stored.corrupt("holds " + bytes.remaining() + " bytes instead of " + size);
    }
    byte[] own = new byte[(int) size];
    bytes.get(own);
    return own;
  }
}
