package io.github.jvol.h5.journal;

import io.github.jvol.error.ClosedException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.h5.format.Differences;
import io.github.jvol.h5.format.Draft;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import java.nio.ByteBuffer;

/** A draft that holds the writer's lock, and can become the next epoch. */
public final class LockedDraft implements Draft, AutoCloseable {
  /** Fewer zeros are not worth a range of their own. */
  private static final int MIN_ZEROS = 32;

  private final Journal journal;
  private final JournalWriter writer;
  private final JournalUpdate change;
  private final EpochImage base;
  private final Patches oldBytes;
  private final Patches newBytes;

  /** The patched ranges, with their offsets in {@link #newBytes}. It also guards the patches. */
  private final Extents patched = new Extents();

  private final Extents freed = new Extents();
  private long hint;
  private boolean restores;
  private final Trailer.Builder deeds = new Trailer.Builder();
  private volatile CommitNote note = CommitNote.NONE;
  private volatile boolean ended;
  private volatile boolean failed;

  LockedDraft(Journal journal, JournalWriter writer, Storage storage, JournalUpdate change) {
    this.journal = journal;
    this.writer = writer;
    this.change = change;
    this.base = journal.newestOf(change.head());
    this.oldBytes = new Patches(storage);
    this.newBytes = new Patches(storage);
  }

  /** Returns the epoch that this one follows. */
  public EpochImage base() {
    return base;
  }

  @Override
  public long size() {
    return change.space.frontier();
  }

  @Override
  public long allocate(long bytes) {
    checkOpen();
    return change.space.allocate(bytes);
  }

  @Override
  public long allocateToFill(long bytes) {
    long position = allocate(bytes);
    change.willWrite(position, bytes);
    return position;
  }

  @Override
  public long allocatePatchable(long bytes) {
    checkOpen();
    return change.space.allocateInPage(bytes);
  }

  @Override
  public boolean isInOnePage(long position, long bytes) {
    return change.space.isInOnePage(position, bytes);
  }

  @Override
  public long allocateZeroed(long bytes) {
    checkOpen();
    return change.allocateZeroed(bytes);
  }

  @Override
  public void share() {
    checkOpen();
    change.share();
  }

  @Override
  public boolean isFresh(long position) {
    return change.space.isFresh(position);
  }

  @Override
  public boolean isPatched(long position, long bytes) {
    synchronized (patched) {
      return patched.intersects(position, bytes);
    }
  }

  @Override
  public void free(long position, long bytes) {
    checkOpen();
    Buffers.checkRange(position, bytes, size());
    for (long at = position; at < position + bytes; ) {
      long length = Math.min(position + bytes, change.space.runEnd(at)) - at;
      if (change.space.isFresh(at)) {
        change.giveBack(at, length);
      } else {
        change.space.checkInUse(at, length);
        synchronized (patched) {
          freed.add(at, length);
        }
      }
      at += length;
    }
  }

  @Override
  public void retire(long position, long bytes) {
    checkOpen();
    synchronized (patched) {
      freed.add(position, bytes);
    }
  }

  @Override
  public void freeAfterPatches(long position, long bytes) {
    checkOpen();
    synchronized (patched) {
      change.releaseFresh(position, bytes);
    }
  }

  @Override
  public long hint() {
    return restores ? 0 : change.free().hintOf(change.base().epoch());
  }

  @Override
  public void leaveHint(long value) {
    hint = value;
  }

  @Override
  public void noteObject(long position) {
    synchronized (patched) {
      deeds.addObject(position);
    }
  }

  /** Sets the note of the coming commit. */
  public void describe(CommitNote newNote) {
    checkOpen();
    note = newNote;
  }

  /**
   * Makes an untouched draft a copy of a kept epoch.
   *
   * @return false if an older release made some of the commits since. Their objects are then still
   *     there, for the caller to {@link #bury}
   */
  public boolean restore(long epoch) {
    checkOpen();
    change.labels.upgrade();
    restores = true;
    Rollback rollback = journal.rollbackTo(epoch, change.base());
    rollback.applyTo(this);
    deeds.revived.addAll(rollback.revived());
    deeds.revived.addAll(rollback.borrowed());
    freed.addAll(rollback.borrowed());
    return rollback.knowsAllObjects();
  }

  /** Spoils the first byte of an object's header, as a deletion does. */
  public void bury(long address) {
    write(change.head().superblock.position() + address, ByteBuffer.allocate(1));
  }

  @Override
  public long fit(long least, long most) {
    return change.space.fit(least, most);
  }

  @Override
  public void read(long position, ByteBuffer into) {
    checkOpen();
    Buffers.checkRange(position, into.remaining(), size());
    ByteBuffer window = into.slice();
    change.read(position, window);
    synchronized (patched) {
      patched.copyOver(position, window, newBytes::read);
    }
    into.position(into.limit());
  }

  @Override
  public void write(long position, ByteBuffer from) {
    checkOpen();
    Buffers.checkRange(position, from.remaining(), size());
    try {
      for (long at = position; from.hasRemaining(); ) {
        int length = (int) Math.min(from.remaining(), change.space.runEnd(at) - at);
        if (change.space.isFresh(at)) {
          change.write(at, from.slice(from.position(), length));
        } else {
          length = Math.min(length, Patches.PAGE);
          patch(at, from.slice(from.position(), length));
        }
        from.position(from.position() + length);
        at += length;
      }
    } catch (RuntimeException | Error e) {
      failed = true;
      throw e;
    }
  }

  /** Holds back a write, from the first byte that it changes to the last. */
  private void patch(long position, ByteBuffer after) {
    ByteBuffer before = Buffers.allocate(after.limit());
    read(position, before);
    int first = before.flip().mismatch(after);
    if (first < 0) {
      return;
    }
    int end = after.limit();
    while (before.get(end - 1) == after.get(end - 1)) {
      end--;
    }
    int length = end - first;
    change.space.checkInUse(position + first, length);
    synchronized (patched) {
      keepOld(position + first, before.slice(first, length), after.slice(first, length));
      long offset = newBytes.add(position + first, after.slice(first, length), change);
      patched.put(position + first, length, offset);
    }
  }

  /** A patch is one write, but its undo needs only the bytes that differ. Zeros take no room. */
  private void keepOld(long position, ByteBuffer before, ByteBuffer after) {
    int ranges = oldBytes.count();
    if (Buffers.isZero(before)) {
      oldBytes.add(position, before, change);
    } else {
      Differences.forEach(
          before,
          after,
          (offset, length) -> keepRun(position + offset, before.slice(offset, length)));
    }
    deeds.addPatch(oldBytes.count() - ranges);
  }

  /** What is appended to a heap replaces a short mark, and then zeros. */
  private void keepRun(long position, ByteBuffer old) {
    int used = old.limit();
    while (used > 0 && old.get(used - 1) == 0) {
      used--;
    }
    int zeros = old.limit() - used;
    if (used > 0 && zeros >= MIN_ZEROS) {
      oldBytes.add(position, old.slice(0, used), change);
      oldBytes.add(position + used, old.slice(used, zeros), change);
    } else {
      oldBytes.add(position, old, change);
    }
  }

  /**
   * Makes the next epoch and gives up the lock, which a failure does as well.
   *
   * @throws UnknownOutcomeException if the epoch may exist; after any other failure it does not
   */
  public EpochImage commit() {
    checkOpen();
    try {
      if (failed) {
        throw new StorageException("a write of this transaction failed, so it cannot commit");
      }

      Anchor last = change.base();
      Anchor next = last.nextEpoch(storeRecord(last));
      label();
      change.checkAlone();
      change.free().setHint(next.epoch(), hint);
      if (writer.syncs()) {
        patched.forEach((position, length, source) -> change.reserve(position, length));
      }
      return journal.newestOf(writer.commit(change, next, newBytes));
    } finally {
      close();
    }
  }

  private BlockPointer storeRecord(Anchor last) {
    Extents taken = change.taken();
    oldBytes.removePagesFrom(taken);
    newBytes.removePagesFrom(taken);
    Trailer trailer = deeds.build(change.labels.get().note(), taken);
    return change.store(
        new UndoRecord(last.epoch(), last.time(), last.undo(), freed, oldBytes, trailer)
            .encode(last.isCurrentVersion()));
  }

  private void label() {
    if (change.base().epoch() == 0) {
      change.labels.releaseReplaced();
    }
    if (!note.properties().isEmpty()) {
      Marks before = journal.labels.marks(change.head());
      Marks after = before.after(note);
      if (!after.equals(before)) {
        change.labels.mark(after);
      }
    }
    change.labels.describe(note);
  }

  /** Discards the draft unless it was committed, and gives up the lock. */
  @Override
  public void close() {
    if (!ended) {
      ended = true;
      writer.end();
    }
  }

  private void checkOpen() {
    if (ended) {
      throw new ClosedException("the transaction has ended");
    }
  }
}
