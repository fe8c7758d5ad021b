package io.github.jvol.h5.sharedmessage;

import io.github.jvol.h5.btree2.BTree2Editor;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.fractalheap.FractalHeapEditor;
import io.github.jvol.h5.message.HeaderMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The table of messages that objects share (specification III.I). We share no new message, but
 * count down those that we remove, so that libhdf5 never follows a record to what is gone.
 */
public final class SharedMessageTableEditor {
  private static final int IN_HEAP = 0;

  private final class Index {
    final boolean isTree;
    final SharedMessageTable.Index stored;
    int count;
    long address;
    boolean dirty;
    @Nullable FractalHeapEditor heap;
    @Nullable BTree2Editor tree;
    @Nullable List<Cursor> list;

    Index(SharedMessageTable.Index stored) {
      this.stored = stored;
      isTree = stored.isTree();
      count = stored.count();
      address = stored.address();
    }

    FractalHeapEditor heap() {
      if (heap == null) {
        heap = new FractalHeapEditor(space, stored.heap());
      }
      return heap;
    }

    BTree2Editor tree() {
      if (tree == null) {
        tree = new BTree2Editor(space, address, 7, recordBytes);
      }
      return tree;
    }

    List<Cursor> list() {
      if (list == null) {
        Cursor in =
            space
                .readChecked("shared message list", "", address, listBytes(count))
                .signature("SMLI");
        list = new ArrayList<>();
        for (int i = 0; i < count; i++) {
          list.add(in.slice(recordBytes));
        }
      }
      return list;
    }

    Cursor get(long position) {
      return isTree ? tree().get(position) : list().get((int) position).at(0);
    }

    /** Returns the position of the record with a hash that passes a test, or -1. */
    long find(int hash, Predicate<Cursor> test) {
      if (address == Sizes.UNDEFINED) {
        return -1;
      }
      long first =
          isTree
              ? ~tree().search(record -> Integer.compareUnsigned(hash(record), hash) < 0 ? -1 : 1)
              : 0;
      for (long i = first; i < (isTree ? tree().size() : list().size()); i++) {
        if (test.test(get(i))) {
          return i;
        } else if (isTree && hash(get(i)) != hash) {
          break;
        }
      }
      return -1;
    }

    void set(long position, byte[] record) {
      dirty = true;
      if (isTree) {
        tree().set(position, record);
      } else {
        list().set((int) position, space.cursor(record, SharedMessageTable.WHAT));
      }
    }

    void remove(long position) {
      dirty = true;
      if (isTree) {
        tree().remove(position);
      } else {
        list().remove((int) position);
      }
      count = (count - 1) & 0xFFFF;
    }

    void flush(Output entries) {
      if (dirty && isTree) {
        address = tree().flush();
      } else if (dirty) {
        Output out = space.output().signature("SMLI");
        list().forEach(out::bytes);
        int size = listBytes(stored.limits().at(4).u16());
        space.free(address, size);
        address = space.store(out.checksum().padTo(size).toArray());
      }
      dirty = false;
      entries.u8(0).u8(isTree ? 1 : 0).u16(stored.types()).bytes(stored.limits()).u16(count);
      entries.address(address).address(stored.heap());
    }
  }

  private final DraftSpace space;
  private final int recordBytes;
  private final SharedMessageTable table;
  private final List<Index> indexes;

  /** Starts to change a table that was read from the draft. */
  public SharedMessageTableEditor(DraftSpace space, SharedMessageTable table) {
    this.space = space;
    this.table = table;
    recordBytes = 5 + Math.max(12, 4 + space.sizes().offsets());
    indexes = table.indexes.stream().map(Index::new).toList();
  }

  private int listBytes(int records) {
    return 4 + records * recordBytes + Checksum.BYTES;
  }

  private static int hash(Cursor record) {
    return record.skip(1).i32();
  }

  /** Returns the data of the message that has an ID in the heap. */
  public Cursor message(int type, Cursor id) {
    return indexes.get(table.require(type, id)).heap().object(id.at(0));
  }

  /** Counts one use less of a message in the heap, and tells whether it was the last. */
  public boolean letGo(int type, Cursor id) {
    Index index = indexes.get(table.require(type, id));
    int hash = Checksum.seeded(message(type, id).toArray(), type);
    long position =
        index.find(hash, in -> isInHeap(in) && Arrays.equals(id.toArray(), id(in).toArray()));
    return position >= 0 && countDown(index, position);
  }

  /**
   * Counts one use less of a message in its first user's header. The record points there until a
   * second user comes, and from then on to a copy in the heap.
   */
  public void letGo(HeaderMessage item, long header) {
    int number = table.find(item.type());
    if (number < 0) {
      return;
    }
    Index index = indexes.get(number);
    byte[] body = item.body().toArray();
    int hash = Checksum.seeded(body, item.type());
    long position =
        index.find(
            hash,
            in ->
                isInHeap(in)
                    ? hash(in.at(0)) == hash
                        && Arrays.equals(body, index.heap().object(id(in)).toArray())
                    : in.at(6).u8() == item.type() && in.at(9).address() == header);
    if (position >= 0) {
      countDown(index, position);
    }
  }

  private static boolean isInHeap(Cursor record) {
    return record.at(0).u8() == IN_HEAP;
  }

  private static Cursor id(Cursor record) {
    return record.at(9).slice(8);
  }

  private boolean countDown(Index index, long position) {
    Cursor record = index.get(position);
    int uses = isInHeap(record) ? record.at(5).i32() - 1 : 0;
    if (uses != 0) {
      Output out = space.output().bytes(record.slice(5)).i32(uses);
      index.set(position, out.bytes(record.skip(4).slice(record.remaining())).toArray());
      return false;
    }
    index.remove(position);
    if (isInHeap(record)) {
      index.heap().remove(id(record));
    }
    return true;
  }

  /** Writes the counts, after the headers that no longer use the messages. */
  public void release() {
    if (indexes.isEmpty() || indexes.stream().noneMatch(index -> index.dirty)) {
      return;
    }
    Output out = space.output().signature("SMTB");
    indexes.forEach(index -> index.flush(out));
    space.write(table.address, out.checksum().toArray());
    indexes.stream()
        .map(index -> index.heap)
        .filter(Objects::nonNull)
        .forEach(FractalHeapEditor::release);
  }
}
