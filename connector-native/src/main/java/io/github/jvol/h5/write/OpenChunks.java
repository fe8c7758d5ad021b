package io.github.jvol.h5.write;

import io.github.jvol.connectors.chunk.Amendments;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.format.StoredChunk;
import io.github.jvol.model.EncodedChunk;
import java.nio.ByteBuffer;
import java.util.function.LongSupplier;

/**
 * Small changes to filtered chunks. A chunk that keeps getting them is <em>opened</em>: it is
 * stored in its {@link OpenForm}, and patched in place until a write completes it or changes much
 * of it.
 */
final class OpenChunks implements Amendments {
  /** A smaller chunk is always encoded again. */
  static final int MIN_CHUNK_BYTES = 1024;

  /** So is one that is stored in this much, beyond twice the change. */
  private static final int CHEAP_BYTES = 384;

  /**
   * A chunk that was encoded again for a small change gets an address that is a multiple of this.
   * HDF5 has no other place to tell the next writer, and a chance match only opens a chunk early.
   */
  private static final int MARK = 1021;

  /** A chunk is opened when its copies have taken about this part of its open size. */
  private static final double PATIENCE = 1.0 / 8;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final DraftSpace space;
  private final DraftChunks chunks;
  private final OpenForm form;
  private final long size;
  private final LongSupplier epoch;

  /** Whether a kill between patches could leave part of a pointer, on which libhdf5 would fail. */
  private final boolean fragile;

  OpenChunks(
      DraftSpace space,
      DraftChunks chunks,
      OpenForm form,
      long chunkBytes,
      boolean pointers,
      LongSupplier epoch) {
    this.space = space;
    this.chunks = chunks;
    this.form = form;
    this.epoch = epoch;
    size = form.size(chunkBytes);
    fragile = pointers && form.scatters();
  }

  @Override
  public boolean isAmended(long[] chunk) {
    StoredChunk entry = chunks.find(chunk);
    return entry != null && form.mask() != 0 && (isOpen(entry) || isMarked(entry));
  }

  private boolean isOpen(StoredChunk entry) {
    return entry.size() == size && entry.skippedFilters() == form.mask();
  }

  private static boolean isMarked(StoredChunk entry) {
    return entry.address() % MARK == 0;
  }

  @Override
  public boolean amend(long[] chunk, Change change) {
    StoredChunk entry = chunks.find(chunk);
    if (entry == null || (change.completes() && form.mask() != 0)) {
      return false;
    }
    boolean fresh = space.isFresh(entry.address());
    if (isOpen(entry) && !fresh) {
      return patch(chunk, entry, change.encode(form.mask()));
    } else if (isOpen(entry) || (isMarked(entry) && !fresh && isDue(entry, change))) {
      chunks.write(chunk, change.encode(form.mask()));
    } else if (isCheap(entry, change) || (fresh && !isMarked(entry))) {
      return false;
    } else {
      chunks.writeAtMultiple(chunk, change.encode(0), MARK);
    }
    return true;
  }

  private static boolean isCheap(StoredChunk entry, Change change) {
    return entry.size() <= CHEAP_BYTES + 2 * change.bytes();
  }

  /**
   * Nothing counts a chunk's copies, so the epoch's number stands in: it says yes in a share of all
   * commits, which are evenly spread however often the chunk changes.
   */
  private boolean isDue(StoredChunk entry, Change change) {
    double spread = ((epoch.getAsLong() * GOLDEN_RATIO) >>> 11) * 0x1p-53;
    return !isCheap(entry, change) && spread * PATIENCE * size < entry.size();
  }

  /**
   * Where libhdf5 could not read the chunk between two patches, its entry in the index is changed
   * until all are made: it leads to a stand-in, or leaves the checksum out.
   */
  private boolean patch(long[] chunk, StoredChunk entry, EncodedChunk changed) {
    ByteBuffer after = changed.bytes().slice();
    boolean diverts = fragile || form.checksum() != 0;
    long key = diverts ? chunks.storedKey(chunk, entry) : Sizes.UNDEFINED;
    // A key has the size and the mask, an offset for each dimension and one more; then the address.
    long field = fragile ? key + 8L * (chunk.length + 2) : key;
    if (changed.skippedFilters() != form.mask()
        || after.limit() != size
        || (diverts
            && (key == Sizes.UNDEFINED || space.isFresh(key) || !space.isInOnePage(field, 8)))) {
      return false;
    }
    ByteBuffer before = ByteBuffer.allocate(after.limit());
    space.readRaw(entry.address(), before.duplicate());
    if (fragile) {
      setAddress(field, space.storeStandIn(after.duplicate()));
    } else if (diverts) {
      setKey(field, size - OpenForm.CHECKSUM_BYTES, form.mask() | form.checksum());
    }
    space.patchRuns(entry.address(), before, after);
    if (fragile) {
      setAddress(field, entry.address());
    } else if (diverts) {
      setKey(field, size, form.mask());
    }
    return true;
  }

  private void setAddress(long field, long address) {
    space.write(field, space.output().address(address).toArray());
  }

  private void setKey(long field, long bytes, int mask) {
    space.write(field, space.output().unsigned(bytes, 4).i32(mask).toArray());
  }
}
