package io.github.jvol.h5.journal;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.Superblock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A handle's side of the one writer: the lock, the syncs, and what it may remember from one {@link
 * JournalUpdate} to the next as long as nobody else commits. The storage's lock guards its state.
 */
final class JournalWriter {
  private final Storage storage;
  private final HeadTracker heads;
  private final LabelReader labels;
  private final boolean durable;
  private final boolean exclusive;

  /** Keeps this handle's threads apart, which a lock that it keeps does not. */
  private final AtomicBoolean busy = new AtomicBoolean();

  private volatile boolean locked;

  /** Whether the lock has been held since a commit that left the file ending in its anchor. */
  private boolean undisturbed;

  /** Whether the disk may have the newest anchor only as a proposal, which must then stay whole. */
  private boolean unsyncedAnchor;

  /** Nobody can find a file before it is published, so there is nothing to keep safe. */
  private volatile boolean published;

  private volatile @Nullable JvolException unknownOutcome;
  private volatile boolean unsyncedPatches;
  private @Nullable JournalUpdate change;

  /** The head that this writer made or recovered. The next two fields belong to it. */
  private @Nullable FileHead known;

  private @Nullable FreeSpace free;
  private List<BlockPointer> redoPages = List.of();

  JournalWriter(
      Storage storage,
      HeadTracker heads,
      LabelReader labels,
      Journal.Mode mode,
      boolean published) {
    this.labels = labels;
    this.exclusive = mode.exclusive();
    this.storage = storage;
    this.heads = heads;
    this.durable = mode.durable();
    this.published = published;
  }

  static void checkNotMarked(FileHead head) {
    if (head.superblock.isMarkedOpen()) {
      throw new BusyException(
          "the superblock says that another program has the file open for writing;"
              + " if that has died, 'jvol copy FILE NEW' saves the content in a file that can be changed");
    }
  }

  void publish() {
    if (durable) {
      storage.sync();
    }
    storage.publish(durable);
    published = true;
    if (exclusive) {
      try {
        start();
      } catch (BusyException e) {
        return; // A rival found the new file at once. The next transaction asks again.
      }
      end();
    }
  }

  /** Takes the lock until {@link #end}, and brings the file to what its anchor describes. */
  JournalUpdate start() {
    JvolException failure = unknownOutcome;
    if (failure != null) {
      throw new UnknownOutcomeException(
          "the file must be reopened after an earlier failure: " + failure.reason(), failure);
    }
    if (!busy.compareAndSet(false, true)) {
      throw new BusyException("the file is busy: another writer has a transaction open");
    }
    try {
      FileHead last = known;
      if (undisturbed && last != null) {
        undisturbed = false;
        return open(last, new Storage.Stamp(0, last.anchor.end(), Instant.EPOCH, true));
      }
      if (!locked) {
        storage.lock();
        locked = true;
      }
      Storage.Stamp stamp = storage.stamp();
      if (!stamp.named()) {
        throw FileStorage.replaced();
      }
      FileHead head = heads.present();
      checkNotMarked(head);
      checkAtomic(head.superblock);
      if (!head.equals(known)) {
        head = takeOver(head);
      }
      heads.hold(head);
      return open(head, stamp);
    } catch (RuntimeException | Error e) {
      end();
      throw e;
    }
  }

  private void checkAtomic(Superblock superblock) {
    if (storage.sectorEnd(superblock.position())
        < superblock.position() + superblock.patchedBytes()) {
      throw new UnsupportedException(
          "the superblock lies across two stripes, so no commit could be atomic; copy the file to change it");
    }
  }

  private FileHead takeOver(FileHead found) {
    known = null;
    free = null;
    redoPages = List.of();
    HeadTracker.Examined examined = heads.examine(found);
    FileHead head = examined.head();
    Recovery recovery = examined.recovery();
    if (head.unsettled != null) {
      head = decide(head, head.unsettled, recovery);
    } else if (head.isStored()) {
      sync(); // Its writer may have died between the commit point and its sync.
    }
    if (recovery != null) {
      recovery.finish(durable);
      redoPages = recovery.pages();
      unsyncedPatches = true;
    }
    known = head;
    return head;
  }

  /**
   * Stores the anchor of a whole proposal, or takes back one that a later commit might complete.
   */
  private FileHead decide(
      FileHead head, FileHead.Unsettled unsettled, @Nullable Recovery recovery) {
    Proposal whole = unsettled.whole();
    if (whole != null) {
      whole.rewrite(storage, unsettled.start());
      storage.write(head.anchor.position(), unsettled.stored().encode(unsettled.start()));
      if (recovery != null) {
        recovery.finishEarlier();
      }
      sync();
    }
    storage.write(head.anchor.position(), head.anchor.encode());
    sync();
    return new FileHead(head.superblock, head.anchor, head.anchor.encode());
  }

  private JournalUpdate open(FileHead head, Storage.Stamp stamp) {
    if (free == null && unsyncedAnchor) {
      sync(); // The log as the file has it ends before the proposal, and would run over it.
    }
    FreeSpace space = free != null ? free : FreeSpace.read(storage, head.anchor);
    free = null;
    JournalUpdate opened =
        new JournalUpdate(this, storage, head, space, labels.labels(head), stamp);
    change = opened;
    return opened;
  }

  /** Writes a file's first anchor. Readers of epoch 0 go on, since it keeps their history's id. */
  FileHead adopt(FileHead foreign) {
    Superblock superblock = foreign.superblock;
    Anchor anchor = foreign.anchor;
    storage.write(anchor.position(), anchor.encode());
    if (superblock.flags() != 0) {
      // A stale flag would hide the next writer that sets it. But it may be all that marks an old
      // anchor as void, so that must be gone first.
      sync();
      superblock = superblock.endingAt(anchor.position());
      anchor = anchor.with(0, anchor.terms());
      storage.write(superblock.position(), superblock.bytes());
      storage.write(anchor.position(), anchor.encode());
    }
    FileHead head = new FileHead(superblock, anchor, anchor.encode());
    heads.hold(head);
    known = head;
    return head;
  }

  /** Commits a change to the history that makes no epoch. */
  FileHead keep(JournalUpdate open, long oldest) {
    return commit(open, open.base().keeping(oldest), new Patches(storage));
  }

  /** Commits an anchor, and applies the patches that it names. */
  FileHead commit(JournalUpdate open, Anchor next, Patches patches) {
    // This commit's first sync makes the last one's patches durable, so their copy can go.
    if (open.base().hasSeparateRedo()) {
      open.release(List.of(open.base().redo()));
    }
    open.release(redoPages);
    FileHead head = open.commit(next, patches);
    change = null;
    try {
      patches.apply();
    } catch (JvolException e) {
      throw unknownOutcome(e);
    }
    heads.own(head);
    known = head;
    free = open.free();
    redoPages = patches.pages();
    unsyncedPatches = !patches.isEmpty();
    if (head.anchor.position() < open.base().position()) {
      cutOff(head.anchor.end());
      return head;
    }
    FileHead last = redoPages.isEmpty() ? head : settle(head);
    undisturbed = keepsLock() && change == null && redoPages.isEmpty() && last.anchor.epoch() > 0;
    return last;
  }

  private void cutOff(long end) {
    try {
      storage.truncate(end);
    } catch (StorageException e) {
      Journal.warn(storage, "the free end of the file stays until the next commit: " + e.reason());
    }
  }

  /** Drops a large copy of patches at once, or all who open the file would have to compare it. */
  private FileHead settle(FileHead head) {
    try {
      return keep(open(head, storage.stamp()), head.anchor.oldest());
    } catch (UnknownOutcomeException e) {
      throw e;
    } catch (JvolException e) {
      return head; // The commit stands, and the next one drops the copy.
    }
  }

  /** Discards a change that did not commit, and gives up the lock unless the handle keeps it. */
  void end() {
    FileHead last = known;
    if (undisturbed && last != null) {
      heads.hold(last);
    } else {
      heads.release();
    }
    JournalUpdate open = change;
    change = null;
    try {
      if (open != null && unknownOutcome == null) {
        free = open.isPristine() ? open.free() : null;
        open.abandon();
      }
    } finally {
      try {
        if (!keepsLock()) {
          unlock();
        }
      } finally {
        busy.set(false);
      }
    }
  }

  /** A handle that can no longer write makes way for the one that reopens the file. */
  private boolean keepsLock() {
    return exclusive && published && unknownOutcome == null;
  }

  private void unlock() {
    if (locked) {
      locked = false;
      storage.unlock();
    }
  }

  boolean isExclusive() {
    return exclusive;
  }

  void noteUnsyncedAnchor() {
    unsyncedAnchor = true;
  }

  /** Must precede a commit point, and follow the finding that another program has written. */
  void alertReaders() {
    heads.release();
  }

  boolean isPublished() {
    return published;
  }

  boolean syncs() {
    return durable && published;
  }

  void sync() {
    try {
      if (syncs()) {
        storage.sync();
        unsyncedAnchor = false;
      }
    } catch (StorageException e) {
      throw unknownOutcome(e);
    }
  }

  /** Ends this handle's writing, since it no longer knows what the disk holds. */
  JvolException unknownOutcome(JvolException cause) {
    JvolException failure =
        new UnknownOutcomeException(
            "the change may or may not have been stored, so reopen the file: " + cause.reason(),
            cause);
    unknownOutcome = failure;
    return failure;
  }

  /** Syncs the last commit's patches, which other libraries could not redo after a power loss. */
  void close() {
    try {
      if (unsyncedPatches && unknownOutcome == null && syncs()) {
        unsyncedPatches = false;
        storage.sync();
      }
    } finally {
      if (exclusive) {
        heads.release();
        unlock();
      }
    }
  }
}
