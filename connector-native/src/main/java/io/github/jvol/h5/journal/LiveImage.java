package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StaleException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.Superblock;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a file that the HDF5 library writes in SWMR mode. They are today's and they grow.
 * That writer reuses no space, so an address once read stays good until another writer comes; the
 * format layer does the rest.
 */
final class LiveImage extends EpochImage {
  private final Storage storage;
  private final HeadTracker heads;
  private final UndoChain history;
  private final Superblock superblock;

  /** The greatest size seen. It is noted after each read, so it covers what those bytes name. */
  private final AtomicLong size;

  /** The file as its writer closed it. */
  private volatile @Nullable EpochImage closed;

  private volatile boolean stale;

  LiveImage(Storage storage, HeadTracker heads, UndoChain history, FileHead origin) {
    super(storage, heads, history, origin, origin.anchor.newest());
    this.storage = storage;
    this.heads = heads;
    this.history = history;
    superblock = origin.superblock;
    size = new AtomicLong(origin.size);
  }

  @Override
  public long size() {
    return size.get();
  }

  @Override
  public void read(long position, ByteBuffer into) {
    Buffers.checkRange(position, into.remaining(), size());
    ByteBuffer window = into.slice();
    if (closed == null) {
      storage.read(position, window);
      follow();
    }
    EpochImage last = closed;
    if (last != null) {
      last.read(position, window.clear());
    } else if (window.hasRemaining()) {
      throw new CorruptException("the file is truncated at " + (position + window.position()));
    }
    superblock.copyOver(position, window);
    into.position(into.limit());
  }

  private void follow() {
    long before = size();
    FileHead head = presentHead();
    // A file that has shrunk has been emptied and written anew, or cut.
    if (stale
        || head.size < before
        || head.isStored()
        || (head.superblock.isMarkedOpen() && !head.isLive())) {
      stale = true;
      throw new StaleException(
          "what was seen of the SWMR writer's file is gone, since another program has written to it");
    }
    size.accumulateAndGet(head.size, Math::max);
    if (!head.isLive()) {
      settle(head);
    }
  }

  private synchronized void settle(FileHead head) {
    if (closed == null) {
      closed = new EpochImage(storage, heads, history, head, head.anchor.newest());
    }
  }
}
