package io.github.jvol.h5.globalheap;

import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Sizes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One collection of the global heap (specification III.E). It is immutable. */
public final class GlobalHeap {
  private static final String WHAT = "global heap collection";
  private static final String OBJECT = "global heap object";

  /** A larger collection stays in the file, and only the places of its objects are kept. */
  private static final int MAX_HELD = 1 << 20;

  /** Where an object is: a global heap ID. */
  public record Id(long collection, int index) {}

  /** Receives an object's index and reference count, the offset of its header, and its length. */
  interface Visitor {
    void object(int index, int references, long offset, long length);
  }

  private final AddressSpace space;
  private final int header;
  private final long size;
  private final long address;
  private final @Nullable Cursor held;

  /** The offset and the size of each object by its index; an offset of 0 means there is none. */
  private long[] places = new long[64];

  /** Opens a collection, without looking for its objects. */
  GlobalHeap(AddressSpace space, long address) {
    this.space = space;
    this.address = address;
    header = headerBytes(space.sizes());
    Cursor in = space.read(WHAT, address, header).signature("GCOL");
    in.version(1, 1);
    size = in.skip(3).length();
    space.check(WHAT, address, size);
    held = size <= MAX_HELD ? space.read(WHAT, address, size) : null;
  }

  /** Returns the size of a collection's header, and of an object's. */
  static int headerBytes(Sizes sizes) {
    return (8 + sizes.lengths() + 7) & -8;
  }

  /** Returns all the collection's bytes. */
  Cursor bytes() {
    return held == null ? space.read(WHAT, address, size) : held.at(0);
  }

  void forEachObject(Visitor visitor) {
    for (long at = header; size - at >= header; ) {
      Cursor object = part(at, header);
      int index = object.u16();
      int references = object.u16();
      long length = object.skip(4).length();
      // Object 0 is free space, whose size counts its header.
      long step = index == 0 ? length : header + ((length + 7) & -8);
      if (length > size - at - (index == 0 ? 0 : header)) {
        throw Cursor.corrupt(WHAT, address, "has an object that reaches past its end");
      }
      if (step == 0) {
        break;
      }
      if (index > 0) {
        visitor.object(index, references, at, length);
      }
      at += step;
    }
  }

  /** Reads the collection at an address. */
  public static GlobalHeap read(AddressSpace space, long address) {
    GlobalHeap heap = space.recall(address, GlobalHeap.class);
    if (heap == null) {
      heap = new GlobalHeap(space, address);
      heap.forEachObject(heap::place);
      space.remember(
          address, heap, 8L * heap.places.length + (heap.held == null ? 0 : heap.held.size()));
    }
    return heap;
  }

  private void place(int index, int references, long offset, long length) {
    if (2 * index >= places.length) {
      places = Arrays.copyOf(places, 4 * index);
    }
    places[2 * index] = offset + header;
    places[2 * index + 1] = length;
  }

  private Cursor part(long offset, long count) {
    return held == null
        ? space.read(OBJECT, address + offset, count)
        : held.part(offset, count, OBJECT);
  }

  /** Returns the collection's address. */
  public long address() {
    return address;
  }

  /** Returns an object's bytes. */
  public Cursor object(long index) {
    if (index >= places.length / 2 || places[2 * (int) index] == 0) {
      throw Cursor.corrupt(WHAT, address, "has no object " + index);
    }
    return part(places[2 * (int) index], places[2 * (int) index + 1]);
  }
}
