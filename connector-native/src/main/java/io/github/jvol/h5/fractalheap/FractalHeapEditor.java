package io.github.jvol.h5.fractalheap;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.btree2.BTree2Editor;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A fractal heap without filters that can be changed (specification III.G). Its header never moves,
 * since every block names it. A commit patches it twice: {@link #flush} adds objects before any
 * index points to them, and {@link #release} removes objects once none does.
 */
public final class FractalHeapEditor extends FractalHeap {
  private static final int IDS_WRAPPED = 1;
  private static final int FLAGS_AT = 9;
  private static final int ACCOUNTS_AT = 14;

  private final DraftSpace space;
  private final ManagedBlocks blocks;
  private final List<Cursor> removed = new ArrayList<>();
  private byte @Nullable [] stored;
  private long lastHugeId;
  private long hugeTreeAddress;
  private @Nullable BTree2Editor hugeTree;
  private long hugeBytes;
  private long hugeCount;
  private long tinyBytes;
  private long tinyCount;
  private boolean dirty;

  /** Whether no committed index knows this heap, so that space can be reused at once. */
  private boolean fresh;

  /** Opens the heap at an address. */
  public FractalHeapEditor(DraftSpace space, long address) {
    this(space, address, space.readChecked(WHAT, "FRHP", address, unfilteredBytes(space, address)));
    stored = header.toArray();
  }

  private FractalHeapEditor(DraftSpace space, long address, Cursor header) {
    super(space, address, header);
    this.space = space;
    fresh = space.isFresh(address);
    Cursor in = accounts.at(0);
    lastHugeId = in.length();
    hugeTreeAddress = in.address();
    blocks = new ManagedBlocks(space, this, in);
    hugeBytes = in.length();
    hugeCount = in.length();
    tinyBytes = in.length();
    tinyCount = in.length();
  }

  private static int unfilteredBytes(DraftSpace space, long address) {
    if (filterBytes(space, address) > 0) {
      throw space.read(WHAT, address, 0).unsupported("has filters, and cannot be changed");
    }
    return headerBytes(space, 0);
  }

  /** Starts an empty heap with libhdf5's parameters. */
  public static FractalHeapEditor create(DraftSpace space, int idBytes, int startSize) {
    int lengths = space.sizes().lengths();
    Output out =
        space.output().signature("FRHP").u8(0).u16(idBytes).u16(0).u8(CHECKSUMS_BLOCKS).i32(4096);
    out.length(0).address(Sizes.UNDEFINED).length(0).address(Sizes.UNDEFINED).zeros(8 * lengths);
    out.u16(4).length(startSize).length(lengths == 2 ? 1 << 15 : 1 << 16);
    out.u16(8 * (idBytes - 3)).u16(1).address(Sizes.UNDEFINED).u16(0).checksum();
    long address = space.allocatePatchable(out.size());
    FractalHeapEditor heap = new FractalHeapEditor(space, address, out.toCursor(WHAT).skip(5));
    heap.dirty = true;
    return heap;
  }

  /** Fails unless IDs have the size that the indexes have room for, and can hold what they must. */
  public void checkIds(int bytes) {
    if (idBytes != bytes || 1 + table.offsetBytes() + lengthBytes > bytes) {
      throw Cursor.corrupt(WHAT, address, "has IDs that do not suit its index");
    }
  }

  public long address() {
    return address;
  }

  private BTree2Editor hugeTree() {
    if (hugeTree == null) {
      int size = placeBytes() + (hasDirectIds() ? 0 : space.sizes().lengths());
      hugeTree = new BTree2Editor(space, hugeTreeAddress, hasDirectIds() ? 3 : 1, size);
    }
    return hugeTree;
  }

  private long findHuge(Cursor id) {
    long position = hugeTree().search(hugeOrder(id));
    if (position < 0) {
      throw noHugeObject();
    }
    return position;
  }

  @Override
  Cursor hugeRecord(Cursor id) {
    return hugeTree().get(findHuge(id));
  }

  @Override
  Cursor managed(long offset, long length) {
    return space.cursor(blocks.get(offset, (int) length), OBJECT);
  }

  /** Stores all of a cursor's bytes as an object, and returns its ID. */
  public Cursor add(Cursor object) {
    dirty = true;
    Output id = new Output(space.sizes(), idBytes);
    if (object.size() > Math.min(maxManaged, blocks.maxObject())) {
      return addHuge(object, id.u8(HUGE << 4));
    }
    id.u8(MANAGED).unsigned(blocks.add(object), table.offsetBytes());
    return id.unsigned(object.size(), lengthBytes).padTo(idBytes).toCursor(WHAT);
  }

  private Cursor addHuge(Cursor object, Output id) {
    if ((flags & IDS_WRAPPED) != 0) {
      throw new UnsupportedException("the heap of an object's links or attributes has no IDs left");
    }
    Output record = space.output().address(space.store(object)).length(object.size());
    if (hasDirectIds()) {
      id.bytes(record.toArray());
    } else {
      record.length(++lastHugeId);
      id.unsigned(lastHugeId, Math.min(8, idBytes - 1));
    }
    Cursor bytes = id.padTo(idBytes).toCursor(WHAT);
    hugeTree().insert(~hugeTree().search(hugeOrder(bytes.at(1))), record.toArray());
    hugeBytes += object.size();
    hugeCount++;
    return bytes;
  }

  /** Removes the object whose ID is all of a cursor. */
  public void remove(Cursor id) {
    if (fresh) {
      drop(id);
    } else {
      removed.add(id);
    }
  }

  private void drop(Cursor id) {
    dirty = true;
    Cursor in = id.at(0);
    int kind = in.u8() >> 4;
    if (kind == MANAGED) {
      blocks.remove(in.unsigned(table.offsetBytes()), (int) in.unsigned(lengthBytes));
    } else if (kind == HUGE) {
      long position = findHuge(in);
      hugeBytes -= freeHuge(position);
      hugeTree().remove(position);
      hugeCount--;
    } else {
      tinyBytes -= object(id.at(0)).size();
      tinyCount--;
    }
  }

  private long freeHuge(long position) {
    Cursor record = hugeTree().get(position);
    long objectAddress = record.address();
    long length = record.length();
    space.free(objectAddress, length);
    return length;
  }

  /** Writes the objects that were added. */
  public void flush() {
    fresh = false;
    if (!dirty) {
      return;
    }
    dirty = false;
    if (hugeTree != null && hugeTree.size() == 0) {
      hugeTree.free();
      hugeTree = null;
      hugeTreeAddress = Sizes.UNDEFINED;
      lastHugeId = 0;
    }
    hugeTreeAddress = hugeTree == null ? hugeTreeAddress : hugeTree.flush();
    blocks.patch(this::suspendChecksums);
    Output out = new Output(space.sizes(), header.size());
    out.bytes(header.at(0).slice(ACCOUNTS_AT)).length(lastHugeId).address(hugeTreeAddress);
    blocks.flushAccounts(out);
    out.length(hugeBytes).length(hugeCount).length(tinyBytes).length(tinyCount);
    blocks.flush(out.bytes(header.at(out.size()).slice(6 + 2L * space.sizes().lengths())));
    patch(out);
  }

  /** Tells libhdf5 not to check the direct blocks, until the header's next patch. */
  private void suspendChecksums() {
    byte[] bytes = Objects.requireNonNull(stored).clone();
    bytes[FLAGS_AT] &= ~CHECKSUMS_BLOCKS;
    patch(space.output().bytes(bytes, 0, bytes.length - Checksum.BYTES));
  }

  private void patch(Output header) {
    byte[] bytes = header.checksum().toArray();
    space.patch(address, stored, bytes);
    stored = bytes;
  }

  /** Gives up the objects that were removed. */
  public void release() {
    removed.forEach(this::drop);
    removed.clear();
    flush();
  }

  /** Frees the whole heap. */
  public void free() {
    for (long i = 0; i < hugeTree().size(); i++) {
      freeHuge(i);
    }
    hugeTree().free();
    blocks.free();
    space.free(address, header.size());
  }
}
