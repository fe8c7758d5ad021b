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

/**
 * One step from an anchor to the next, under the writer's lock: it writes to fresh space, and
 * commits. Until the commit point it writes only where no kept epoch and no part of the journal
 * lies.
 */
final class JournalUpdate {

  private static final int MAX_RIDER = 4096;

  final Allocator space;

  private final JournalWriter writer;
  private final Storage storage;
  private final FreeSpace free;
  private final WriteBuffer out;
  private final Anchor base;
  private final Storage.Stamp atStart;

  /** Space that the next anchor no longer needs, and the present one does. */
  private final Extents released = new Extents();

  private volatile FileHead head;

  private boolean verified;

  JournalUpdate(
      JournalWriter writer, Storage storage, FileHead head, FreeSpace free, Storage.Stamp stamp) {
    this.writer = writer;
    this.storage = storage;
    this.head = head;
    this.free = free;
    this.base = head.anchor;
    this.atStart = stamp;
    this.space = new Allocator(storage, free, head);
    this.out = new WriteBuffer(storage, base.end(), this::prepare, this::guard);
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
    if (!head.isStored()) {
      head = writer.adopt(head);
    }
    if (atStart.size() > base.end()) {
      storage.truncate(base.end());
    }
  }

  /** Fails if a program that ignores our lock has been at the file. A commit calls it once. */
  void checkAlone() {
    if (!verified) {
      verify(out.isStarted() ? out.end() : atStart.size());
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
    } else {
      ByteBuffer zeros = Buffers.allocate((int) Math.min(bytes, Patches.PAGE));
      for (long done = 0; done < bytes; done += zeros.capacity()) {
        zeros.clear().limit((int) Math.min(zeros.capacity(), bytes - done));
        out.write(position + done, zeros);
      }
    }
    return position;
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

  void release(List<BlockPointer> blocks) {
    for (BlockPointer block : blocks) {
      release(block.position(), block.length());
    }
  }

  void write(long position, ByteBuffer from) {
    out.write(position, from);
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
    if (wanted.epoch() == 0) {
      // The format layer has not yet prepared the file to grow, and a torn anchor loses no history.
      out.start();
      return switchTo(head.superblock, wanted.withFlags(head.superblock.flags()), false);
    }
    ByteBuffer rider =
        patches.isEmpty()
            ? Buffers.allocate(0)
            : patches.encode(Buffers.allocate(patches.encodedBytes()));
    BlockPointer separate = rider.remaining() > MAX_RIDER ? store(rider) : null;
    int logCapacity = 0;
    long logPosition = 0;
    int gifts = released.count() + 3; // With the old log, the old anchor and the slack.
    if (!free.hasRoom(gifts, rider.remaining())) {
      release(free.log().position(), free.capacity());
      long laterRiders = Math.min(64L * rider.remaining(), space.frontier() / 64);
      logCapacity = free.newCapacity(gifts, rider.remaining() + laterRiders);
      logPosition = space.allocate(logCapacity);
    }
    // Moving also clears a stale flag, which is still there if a first change failed early.
    boolean moves =
        space.frontier() > base.end()
            || base.flags() != 0
            || !Anchor.isAtomicAt(base.position(), storage);
    long position = moves ? space.nextAnchorPosition() : base.position();
    if (moves) {
      release(base.position(), Anchor.BYTES);
      release(space.frontier(), position - space.frontier());
    }
    released.forEach((start, length, source) -> free.give(start, length));
    if (logCapacity > 0) {
      free.restart(logPosition, logCapacity);
    }
    BlockPointer riding = free.store(out, rider);

    BlockPointer redo = separate != null ? separate : riding;
    Anchor anchor = wanted.placed(position, redo, free.log(), free.capacity());
    return switchTo(moves ? head.superblock.endingAt(position) : head.superblock, anchor, moves);
  }

  /** Passes the commit point: a write of the superblock if the anchor moves, or else of that. */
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
    writer.alertReaders();
    try {
      if (moves) {
        storage.write(superblock.position(), superblock.bytes());
      } else {
        storage.write(position, bytes.duplicate());
      }
    } catch (StorageException e) {
      throw isUntouched() ? e : writer.unknownOutcome(e);
    }
    writer.sync();
    return new FileHead(superblock, anchor, bytes);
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
