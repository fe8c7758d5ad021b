package io.github.jvol.h5.journal;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.Superblock;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One step from an anchor to the next, under the writer's lock: it writes to fresh space, and
 * commits. Until the commit point it writes only where no kept epoch and no part of the journal
 * lies.
 */
final class JournalUpdate {
  private static final int MAX_RIDER = 4096;
  private static final int MAX_FILLED = 1 << 20;

  final Allocator space;
  final LabelEdit labels;

  private final JournalWriter writer;
  private final Storage storage;
  private final FreeSpace free;
  private final WriteBuffer out;
  private final Anchor base;
  private final Storage.Stamp atStart;

  /** Space that the next anchor no longer needs, and the present one does. */
  private final Extents released = new Extents();

  private final Extents scratch = new Extents();

  private volatile FileHead head;

  private boolean verified;

  /** What a commit that syncs once must checksum. */
  private final Extents written = new Extents();

  /** How many zeros have been written where the file grows. */
  private final AtomicLong filled = new AtomicLong();

  /** Where the part of the file starts that a shortening gives up, or -1. */
  private long cut = -1;

  JournalUpdate(
      JournalWriter writer,
      Storage storage,
      FileHead head,
      FreeSpace free,
      Labels found,
      Storage.Stamp stamp) {
    this.writer = writer;
    this.storage = storage;
    this.head = head;
    this.free = free;
    this.base = head.anchor;
    this.atStart = stamp;
    this.space = new Allocator(storage, free, head);
    this.out =
        new WriteBuffer(
            storage, base.end(), canPropose() ? written : null, this::prepare, this::guard);
    this.labels = new LabelEdit(this, found, writer.isExclusive());
  }

  private boolean canPropose() {
    return writer.syncs() && base.isCurrentVersion();
  }

  FileHead head() {
    return head;
  }

  Anchor base() {
    return base;
  }

  /** Tells whether the free space is still as the file has it. */
  boolean isPristine() {
    return !verified && !free.isChanged();
  }

  FreeSpace free() {
    return free;
  }

  /** Gives a file its first anchor, and drops what a failed transaction left after the anchor. */
  private void prepare() {
    if (!verified) {
      verify(atStart.size());
    }
    if (!head.isStored() || (base.epoch() == 0 && head.superblock.flags() != 0)) {
      head = writer.adopt(head);
    }
    if (atStart.size() > base.end()) {
      storage.truncate(base.end());
    }
  }

  /** Fails if a program that ignores our lock has been at the file. A commit calls it once. */
  void checkAlone() {
    if (!verified) {
      if (writer.isExclusive() && !writer.syncs() && space.frontier() == base.end()) {
        checkLock(); // It looks only when the file grows.
      } else {
        verify(out.isStarted() ? out.end() : atStart.size());
      }
      verified = true;
    }
  }

  /** Stops a long transaction before it writes over a program that has come in since it began. */
  private void guard() {
    if (!verified && writer.isPublished()) {
      checkLock();
      if (!head.isCurrent(storage)) {
        throw intruded();
      }
    }
  }

  private void checkLock() {
    try {
      storage.checkLock();
    } catch (BusyException e) {
      writer.alertReaders();
      throw e;
    }
  }

  private BusyException intruded() {
    writer.alertReaders();
    return new BusyException("another program wrote to the file during the transaction");
  }

  private void verify(long length) {
    checkLock();
    Storage.Stamp stamp = storage.stamp();
    if (!stamp.named()) {
      throw FileStorage.replaced();
    }
    // The time spares a small commit two reads, unless the file system keeps only whole seconds.
    boolean untouched =
        stamp.modified().equals(atStart.modified())
            && stamp.modified().get(ChronoField.NANO_OF_SECOND) != 0
            && !writer.syncs();
    if (!isOwnLength(stamp.size(), length) || !(untouched || head.isCurrent(storage))) {
      throw intruded();
    }
  }

  private boolean isOwnLength(long found, long written) {
    return found == written || (out.isShared() && found > written && found <= space.frontier());
  }

  void share() {
    out.share();
  }

  long allocateZeroed(long bytes) {
    long position = space.reuse(bytes);
    if (position < 0) {
      position = space.grow(bytes);
      if (atStart.size() > base.end()) {
        out.start(); // It drops what lies there.
      }
      fill(position, bytes);
    } else {
      writeZeros(position, bytes);
    }
    return position;
  }

  /**
   * Leaves no small hole, since the sync of a later write to it must also store where that went.
   */
  private void fill(long position, long bytes) {
    if (writer.syncs() && bytes <= MAX_FILLED && filled.addAndGet(bytes) <= MAX_FILLED) {
      writeZeros(position, bytes);
    }
  }

  private void writeZeros(long position, long bytes) {
    ByteBuffer zeros = Buffers.allocate((int) Math.min(bytes, Patches.PAGE));
    for (long done = 0; done < bytes; done += zeros.capacity()) {
      zeros.clear().limit((int) Math.min(zeros.capacity(), bytes - done));
      out.write(position + done, zeros);
    }
  }

  /** Makes the file end in a free range. All that follows it is free, or will be stored anew. */
  void cutAt(long start, long length) {
    space.cutAt(start, length);
    cut = start;
  }

  /** Takes back fresh space, which can be used again at once. */
  void giveBack(long position, long bytes) {
    out.discard(position, bytes);
    space.giveBack(position, bytes);
  }

  /** Frees space as of the commit. */
  void release(long position, long bytes) {
    released.add(position, bytes);
  }

  /**
   * Does the same for fresh space, which the next commit may overwrite before this one is checked.
   */
  void releaseFresh(long position, long bytes) {
    release(position, bytes);
    scratch.add(position, bytes);
  }

  /** Returns the fresh space that the next epoch has, and the journal's pages so far. */
  Extents taken() {
    Extents taken = space.taken();
    taken.removeAll(scratch);
    return taken;
  }

  void release(List<BlockPointer> blocks) {
    for (BlockPointer block : blocks) {
      release(block.position(), block.length());
    }
  }

  void write(long position, ByteBuffer from) {
    out.write(position, from);
  }

  void willWrite(long position, long bytes) {
    out.willWrite(position, bytes);
  }

  void read(long position, ByteBuffer window) {
    out.read(position, window);
  }

  /**
   * Makes the file system find room for bytes that may lie in a hole, by writing them as they are.
   * A full disk then fails the commit, and not the patches after it.
   */
  void reserve(long position, long bytes) {
    out.start();
    for (long at = position; at < position + bytes; at += Storage.PAGE) {
      ByteBuffer now =
          Buffers.read(storage, at, (int) Math.min(Storage.PAGE, position + bytes - at));
      if (now.get(0) == 0 || now.get(now.limit() - 1) == 0) {
        storage.write(at, now);
      }
    }
  }

  /** Writes a block of the journal into new space. */
  BlockPointer store(ByteBuffer bytes) {
    BlockPointer block =
        new BlockPointer(space.allocate(bytes.remaining()), bytes.remaining(), Buffers.crc(bytes));
    out.write(block.position(), bytes);
    return block;
  }

  /**
   * Makes an anchor the file's, with the free space as it is now and a redo list of patches.
   *
   * @throws UnknownOutcomeException if that may have happened; after any other failure it has not
   */
  FileHead commit(Anchor wanted, Patches patches) {
    checkAlone();
    Anchor.Terms terms = labels.store();
    if (wanted.epoch() == 0) {
      // The format layer has not yet prepared the file to grow, and a torn anchor loses no epoch.
      out.start();
      return switchTo(head.superblock, wanted.with(head.superblock.flags(), terms), false);
    }
    ByteBuffer rider =
        patches.isEmpty()
            ? Buffers.allocate(0)
            : patches.encode(Buffers.allocate(patches.encodedBytes()), false).flip();
    BlockPointer separate = rider.remaining() > MAX_RIDER ? store(rider) : null;
    written.removeAll(scratch);
    int gifts = released.count() + 3; // With the old log, the old anchor and the slack.
    int proposal = canPropose() && !out.isShared() ? Proposal.bytesFor(written.count() + 1, 0) : 0;
    int riders = rider.remaining() + proposal;
    int logCapacity = 0;
    long logPosition = 0;
    if (cut >= 0 || !free.hasRoom(gifts, riders)) {
      release(free.log().position(), free.capacity());
      logCapacity =
          cut >= 0
              ? free.newCapacity(gifts, 0)
              : free.newCapacity(gifts, riders + laterRiders(riders));
      logPosition = space.allocate(logCapacity);
    }
    // Moving also clears a stale flag, which is still there if a first change failed early.
    boolean moves =
        space.frontier() != base.end()
            || base.flags() != 0
            || !Anchor.isAtomicAt(base.position(), storage);
    long position = moves ? moveAnchor() : base.position();
    released.forEach((start, length, source) -> free.give(start, length));
    if (logCapacity > 0) {
      free.restart(logPosition, logCapacity);
    }
    BlockPointer riding = free.store(out, rider);

    BlockPointer redo = separate != null ? separate : riding;
    Anchor anchor = wanted.placed(position, terms, redo, free.log(), free.capacity());
    if (!moves && proposal > 0 && Proposal.bytesFor(written.count(), written.bytes()) > 0) {
      return propose(anchor);
    }
    return switchTo(moves ? head.superblock.endingAt(position) : head.superblock, anchor, moves);
  }

  /** Returns the room that a new log leaves for the riders of later commits. */
  private long laterRiders(int riders) {
    // A new log may make the file grow, and so cost a second sync.
    long earned = canPropose() ? Math.min(32 << 10, 512 * base.epoch()) : 0;
    return Math.min(64L * riders, Math.max(earned, space.frontier() / 64));
  }

  private long moveAnchor() {
    long position = space.nextAnchorPosition();
    release(base.position(), Anchor.BYTES);
    if (cut >= 0) {
      released.remove(cut, base.end() - cut);
    }
    release(space.frontier(), position - space.frontier());
    fill(space.frontier(), position - space.frontier());
    return position;
  }

  /** Commits with one sync, during which the old anchor points to the new. */
  private FileHead propose(Anchor anchor) {
    ByteBuffer pointing =
        base.encode(free.append(out, Proposal.of(out::read, anchor, written).encode()));
    out.flush();
    passCommitPoint(base.position(), pointing.duplicate());
    try {
      if (!new FileHead(head.superblock, base, pointing).isCurrent(storage)) {
        throw intruded();
      }
      storage.write(anchor.position(), anchor.encode());
    } catch (BusyException | StorageException e) {
      throw writer.unknownOutcome(e);
    }
    writer.noteUnsyncedAnchor();
    return new FileHead(head.superblock, anchor, anchor.encode());
  }

  /**
   * Commits with two syncs around a write: of the superblock if the anchor moves, or else of that.
   */
  private FileHead switchTo(Superblock superblock, Anchor anchor, boolean moves) {
    long position = anchor.position();
    ByteBuffer bytes = anchor.encode();
    if (moves) {
      out.write(position, bytes.duplicate());
    }
    out.flush();
    if (moves) {
      storage.fillOut(position);
    }
    if (writer.syncs()) {
      writer.sync();
      verify(out.end());
    }
    if (moves) {
      passCommitPoint(superblock.position(), superblock.bytes());
    } else {
      passCommitPoint(position, bytes.duplicate());
    }
    return new FileHead(superblock, anchor, bytes);
  }

  private void passCommitPoint(long position, ByteBuffer bytes) {
    writer.alertReaders();
    try {
      storage.write(position, bytes);
    } catch (StorageException e) {
      throw isUntouched() ? e : writer.unknownOutcome(e);
    }
    writer.sync();
  }

  private boolean isUntouched() {
    try {
      return head.isCurrent(storage);
    } catch (StorageException e) {
      return false;
    }
  }

  /** Gives the disk back what a change that did not commit added to the file. */
  void abandon() {
    try {
      long length = out.isShared() ? Math.max(space.frontier(), out.end()) : out.end();
      if (length > base.end() && head.isCurrent(storage) && storage.stamp().size() <= length) {
        storage.checkLock();
        storage.truncate(base.end());
      }
    } catch (BusyException e) {
      return; // What lies there may be the other writer's by now.
    } catch (StorageException e) {
      Journal.warn(storage, "a discarded transaction's bytes stay until the next: " + e.reason());
    }
  }
}
