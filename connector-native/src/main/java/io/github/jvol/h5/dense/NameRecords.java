package io.github.jvol.h5.dense;

import io.github.jvol.h5.btree2.BTree2;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The records of an index of names, side by side. Where the tree is far larger than the processor's
 * cache, finding one here takes two trips to memory instead of a dozen. It is thread-safe.
 */
final class NameRecords {
  private static final int RECORDS_A_BUCKET = 4;

  private final CatalogKind kind;
  private final Cursor records;
  private final int each;

  /** Where the records begin whose hashes lie in each of so many equal ranges. */
  private final int[] starts;

  NameRecords(CatalogKind kind, BTree2 tree, Sizes sizes) {
    this.kind = kind;
    each = tree.recordBytes();
    Output all = new Output(sizes);
    tree.forEach(all::bytes);
    records = all.toCursor(BTree2.RECORD);
    starts = new int[count() / RECORDS_A_BUCKET + 2];
    for (int i = 0; i < count(); i++) {
      starts[bucketOf(hashOf(i)) + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
  }

  private int hashOf(int index) {
    return records.peek32((long) index * each + kind.hashAt());
  }

  private int bucketOf(int hash) {
    return (int) ((Integer.toUnsignedLong(hash) * (starts.length - 1)) >>> 32);
  }

  int count() {
    return records.size() / each;
  }

  long bytes() {
    return 2L * records.size() + 4L * starts.length;
  }

  Cursor get(int index) {
    return records.at((long) index * each).slice(each);
  }

  /** Returns the records in another order. Copied in one loop, they wait for memory together. */
  Cursor inOrder(int[] order) {
    Output out = new Output(records.sizes(), records.size());
    for (int index : order) {
      out.bytes(get(index));
    }
    return out.toCursor(BTree2.RECORD);
  }

  /** Returns the first result that is not null among the records with a hash. */
  <T> @Nullable T find(int hash, Function<Cursor, @Nullable T> match) {
    int bucket = bucketOf(hash);
    for (int i = starts[bucket]; i < starts[bucket + 1]; i++) {
      T found = hashOf(i) == hash ? match.apply(get(i)) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
