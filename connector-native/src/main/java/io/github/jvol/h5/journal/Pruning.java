package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.storage.Storage;
import java.util.List;

/** The space that old epochs hold, and the free end of a file that pruning them leaves. */
final class Pruning {
  /** A smaller gain is not worth a commit. */
  private static final int MIN_GAIN = Storage.PAGE;

  /** An anchor, and the way to a place where it can be written whole. */
  private static final int ANCHOR_ROOM = 2 * Storage.SECTOR;

  private final Storage storage;
  private final UndoChain history;

  Pruning(Storage storage, UndoChain history) {
    this.storage = storage;
    this.history = history;
  }

  /**
   * Visits the space that only the epochs below a number need.
   *
   * @param entries those of all kept epochs but the newest
   * @param lenient whether a damaged record only keeps its space, with a warning
   */
  void forEachHeld(
      Anchor anchor,
      List<UndoChain.Entry> entries,
      long below,
      boolean lenient,
      Extents.Visitor visitor) {
    long first = anchor.epoch() - entries.size();
    long last = Math.min(anchor.epoch() - 1, Math.max(below - 1, history.lastReviving()));
    Extents revived = new Extents();
    for (long epoch = last; epoch >= first; epoch--) {
      UndoChain.Entry entry = entries.get((int) (epoch - first));
      if (epoch >= below && !entry.revives()) {
        continue;
      }
      try {
        UndoRecord undo = UndoRecord.read(storage, anchor, entry.block(), epoch);
        if (epoch < below) {
          undo.freed()
              .forEach(
                  (start, length, source) -> revived.forEachPiece(start, length, false, visitor));
          undo.oldBytes().pages().forEach(page -> visit(page, visitor));
          visit(entry.block(), visitor);
          visit(entry.note(), visitor);
        }
        if (entry.revives()) {
          revived.addAll(undo.trailer().deeds(anchor).revived());
        }
      } catch (CorruptException e) {
        if (!lenient) {
          throw e;
        }
        Journal.warn(storage, "the space of epoch " + epoch + " stays unused: " + e.reason());
        if (entry.revives()) {
          return; // Any of the older epochs' space may be in use again.
        }
      }
    }
  }

  private static void visit(BlockPointer block, Extents.Visitor visitor) {
    visitor.visit(block.position(), block.length(), Extents.ZEROS);
  }

  /**
   * Makes an update end the file as early as it can, and tells whether that gains anything. The
   * free log and the labels move out of the way. Records cannot, since readers point to them.
   */
  boolean shorten(JournalUpdate change) {
    Anchor base = change.base();
    Labels labels = change.labels.get();
    FreeSpace free = change.free();
    Extents spare = new Extents();
    free.forEachFrom(0, spare::put);
    spare.add(free.log().position(), free.capacity());
    for (BlockPointer block :
        List.of(base.redo(), base.terms().labels(), labels.marks(), labels.note())) {
      visit(block, spare::put);
    }
    if (base.epoch() == 0 || !spare.intersects(base.position() - 1, 1)) {
      return false;
    }
    long needed =
        (long) free.newCapacity(16, 0)
            + Labels.BYTES
            + labels.marks().length()
            + labels.note().length()
            + ANCHOR_ROOM;
    Extents fitting = new Extents();
    free.forEachFrom(
        spare.runStart(base.position() - 1),
        (start, length, source) -> fitting.add(start, length >= needed ? length : 0));
    long start = fitting.isEmpty() ? base.position() : fitting.runEnd(0);
    if (base.position() - start < needed + MIN_GAIN) {
      return false;
    }
    change.cutAt(start, fitting.runEnd(start) - start);
    change.labels.set(
        new Labels(
            labels.retention(),
            move(labels.marks(), start, change),
            move(labels.note(), start, change)));
    return true;
  }

  private BlockPointer move(BlockPointer block, long cut, JournalUpdate change) {
    if (block.position() < cut) {
      return block;
    }
    // Damaged bytes keep the checksum that shows it.
    long position =
        change.store(Buffers.read(storage, block.position(), block.length())).position();
    return new BlockPointer(position, block.length(), block.crc());
  }
}
