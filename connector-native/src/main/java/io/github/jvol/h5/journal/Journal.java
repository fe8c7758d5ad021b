package io.github.jvol.h5.journal;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.Superblock;
import io.github.jvol.model.Epoch;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The epochs of an HDF5 file, as bytes. It keeps the contract of {@link io.github.jvol.spi.Store},
 * and knows nothing of the format but the superblock. docs/native.md describes the protocol.
 */
public final class Journal implements AutoCloseable {
  private final Storage storage;
  private final HeadTracker heads;
  private final UndoChain history;
  private final @Nullable JournalWriter writer;

  private Journal(Storage storage, boolean writable, boolean durable, boolean published) {
    this.storage = storage;
    this.heads = new HeadTracker(storage, FileHead.read(storage));
    this.history = new UndoChain(storage);
    this.writer = writable ? new JournalWriter(storage, heads, durable, published) : null;
  }

  /** Fails as {@link #open} would for a file that is not HDF5 or is cut short. */
  public static void check(Storage storage) {
    FileHead.read(storage);
  }

  /** Tells whether the storage has an HDF5 signature. */
  public static boolean isHdf5(Storage storage) {
    return Superblock.locate((position, count) -> Buffers.read(storage, position, count)) >= 0;
  }

  /** Tells whether the superblock says that the HDF5 library has the file open for writing. */
  public static boolean isMarkedOpen(Storage storage) {
    return Superblock.readUnverified((position, count) -> Buffers.read(storage, position, count))
        .isMarkedOpen();
  }

  /**
   * Opens a file, and owns the storage from now on, also if it fails. To write, it finishes a
   * commit whose writer died.
   *
   * @param durable whether commits must survive a power loss
   */
  public static Journal open(Storage storage, boolean writable, boolean durable) {
    try {
      Journal journal = new Journal(storage, writable, durable, true);
      if (writable) {
        JournalWriter.checkNotMarked(journal.heads.surveyed());
        journal.finishCommit();
      }
      return journal;
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  /** Finishes a commit whose writer died, in a copy that has no name yet. It does not sync. */
  public static void finishCommit(Storage copy) {
    new Journal(copy, true, false, false).finishCommit();
  }

  private void finishCommit() {
    if (Objects.requireNonNull(heads.surveyed().unapplied).isEmpty()) {
      return;
    }
    try {
      writer().start();
    } catch (BusyException e) {
      return; // Its writer is alive, or another has taken over.
    }
    writer().end();
  }

  /** Starts a history in new storage, which it owns from now on, with an HDF5 file as epoch 0. */
  public static Journal create(Storage storage, byte[] content, boolean durable) {
    try {
      storage.write(0, ByteBuffer.wrap(content));
      var random = ThreadLocalRandom.current();
      UUID id = new UUID(random.nextLong(), random.nextLong() ^ storage.stamp().identity());
      Anchor anchor = Anchor.first(FileHead.readSuperblock(storage), id, Instant.now());
      storage.write(anchor.position(), anchor.encode());
      return new Journal(storage, true, durable, false);
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  /** Gives a created file its name. */
  public void publish() {
    writer().publish();
  }

  /** Opens the newest epoch. */
  public EpochImage latest() {
    return newestOf(heads.surveyed());
  }

  EpochImage newestOf(FileHead head) {
    return head.isLive()
        ? new LiveImage(storage, heads, history, head)
        : new EpochImage(storage, heads, history, head, head.anchor.newest());
  }

  /** Opens an epoch, at a cost that grows with the number of later ones. */
  public EpochImage at(long epoch) {
    FileHead head = heads.surveyed();
    Anchor anchor = head.anchor;
    if (epoch < 0 || epoch > anchor.epoch()) {
      throw new NotFoundException(
          "there is no epoch " + epoch + "; the newest is " + anchor.epoch());
    }
    if (epoch == anchor.epoch()) {
      return newestOf(head);
    }
    List<UndoChain.Entry> entries =
        epoch < anchor.oldest() ? List.of() : history.since(epoch, anchor);
    if (entries.size() < anchor.epoch() - epoch) {
      Anchor now = heads.present().anchor;
      throw epoch < now.oldest() || !now.history().equals(anchor.history())
          ? UndoChain.pruned(epoch, now)
          : UndoChain.damagedBelow(anchor.epoch() - entries.size());
    }
    EpochImage snapshot = new EpochImage(storage, heads, history, head, entries.get(0).epoch());
    snapshot.catchUp(anchor);
    return snapshot;
  }

  /** Lists the epochs that can be read, oldest first. */
  public List<Epoch> epochs() {
    Anchor anchor = heads.surveyed().anchor;
    List<UndoChain.Entry> older = keptEntries(anchor);
    return new AbstractList<>() {
      @Override
      public Epoch get(int index) {
        return index == older.size() ? anchor.newest() : older.get(index).epoch();
      }

      @Override
      public int size() {
        return older.size() + 1;
      }
    };
  }

  private List<UndoChain.Entry> keptEntries(Anchor anchor) {
    List<UndoChain.Entry> entries = history.since(anchor.oldest(), anchor);
    long first = anchor.epoch() - entries.size();
    if (first > anchor.oldest() && first > heads.present().anchor.oldest()) {
      warn(storage, UndoChain.damagedBelow(first).reason());
    }
    return entries;
  }

  /** Returns how many epochs the file asks to keep, as last seen, or 0 for all. */
  public long retention() {
    return heads.last().anchor.retention();
  }

  /** Becomes the writer. */
  public LockedDraft begin() {
    return new LockedDraft(this, writer(), storage, writer().start());
  }

  /** Drops the epochs below a number, never the newest. */
  public void prune(long oldestKept) {
    JournalUpdate change = writer().start();
    try {
      Anchor anchor = change.base();
      long oldest = Math.min(oldestKept, anchor.epoch());
      if (oldest > anchor.oldest()) {
        for (UndoChain.Entry entry : keptEntries(anchor)) {
          if (entry.epoch().number() >= oldest) {
            break;
          }
          release(entry, change);
        }
        writer().keep(change, oldest, anchor.retention());
      }
    } finally {
      writer().end();
    }
  }

  private void release(UndoChain.Entry entry, JournalUpdate change) {
    long epoch = entry.epoch().number();
    try {
      UndoRecord undo = UndoRecord.read(storage, change.base(), entry.block(), epoch);
      undo.freed().forEach((start, length, source) -> change.release(start, length));
      change.release(undo.oldBytes().pages());
      change.release(List.of(entry.block()));
    } catch (CorruptException e) {
      warn(storage, "the space of epoch " + epoch + " stays unused: " + e.reason());
    }
  }

  /** Stores how many epochs to keep. */
  public void retain(long epochs) {
    JournalUpdate change = writer().start();
    try {
      if (epochs != change.base().retention()) {
        writer().keep(change, change.base().oldest(), epochs);
      }
    } finally {
      writer().end();
    }
  }

  private JournalWriter writer() {
    if (writer == null) {
      throw new DeniedException("the file was opened read-only");
    }
    return writer;
  }

  @Override
  public void close() {
    try (storage) {
      if (writer != null) {
        writer.close();
      }
    }
  }

  static void warn(Storage storage, String message) {
    System.getLogger(Journal.class.getName())
        .log(System.Logger.Level.WARNING, storage + ": " + message);
  }
}
