package io.github.jvol.h5.dense;

import io.github.jvol.connectors.place.NotFetched;
import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.btree2.BTree2;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.fractalheap.FractalHeap;
import io.github.jvol.h5.message.DenseInfo;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.model.Name;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Links or attributes in a fractal heap, found through a version 2 B-tree of their names' hashes.
 */
public final class DenseStorage {
  /** The nodes of a smaller index stay close to the processor. */
  private static final int MANY = 4096;

  private final CatalogKind kind;
  private final FractalHeap heap;
  private final BTree2 names;
  private final AddressSpace space;

  /** Where the cache has the records, once they have been listed: no structure starts there. */
  private final long listedAt;

  /** Opens the storage that an info message points to. */
  public DenseStorage(AddressSpace space, CatalogKind kind, DenseInfo info) {
    this.kind = kind;
    this.space = space;
    listedAt = info.nameIndex() + 1;
    heap = new FractalHeap(space, info.heap());
    names = new BTree2(space, info.nameIndex(), kind.nameRecords);
  }

  /** Visits every message, in any order. */
  public void forEach(Consumer<HeaderMessage> visitor) {
    NameRecords records = new NameRecords(kind, names, space.sizes());
    // A trial may have passed over some.
    if (records.count() >= MANY && records.count() == names.size()) {
      space.remember(listedAt, records, records.bytes());
    }
    Cursor in = records.inOrder(heap.orderByPlace(records.count(), i -> kind.toId(records.get(i))));
    while (in.remaining() > 0) {
      try {
        visitor.accept(kind.message(heap, kind.toId(in.slice(names.recordBytes()))));
      } catch (NotFetched e) {
        // A trial goes on to the others, so that they all come in one round trip.
      }
    }
  }

  /**
   * Finds a message by its name.
   *
   * @param match gives the result for a message whose name has that hash, or null if it is another
   */
  public <T> @Nullable T find(Name name, Function<HeaderMessage, @Nullable T> match) {
    int hash = Checksum.of(name.bytes());
    Function<Cursor, @Nullable T> reading =
        entry -> match.apply(kind.message(heap, kind.toId(entry)));
    NameRecords listed = names.size() < MANY ? null : space.recall(listedAt, NameRecords.class);
    return listed != null
        ? listed.find(hash, reading)
        : names.find(entry -> Integer.compareUnsigned(kind.hash(entry), hash), reading);
  }

  /** Reads the whole heap and both indexes. */
  public void verify(DenseInfo info, BlockVisitor blocks) {
    heap.verify(blocks);
    long count = names.verify(blocks);
    // HDF5 1.14 and earlier lose an attribute's order record when they rename it.
    long ordered =
        info.orderIndex() < 0
            ? count
            : new BTree2(space, info.orderIndex(), kind.nameRecords + 1).verify(blocks);
    if (ordered > count || (ordered < count && kind == CatalogKind.LINKS)) {
      throw new CorruptException(
          "the two indexes of the heap at address " + info.heap() + " differ in length");
    }
  }
}
