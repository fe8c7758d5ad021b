package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StaleException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.model.Epoch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** An index of the chain of records, which follows the chain only as far back as it is asked. */
final class UndoChain {
  /** Where an epoch's record is, and its note, and whether the next commit revived space. */
  record Entry(Epoch epoch, BlockPointer block, BlockPointer note, boolean revives) {}

  private final Storage storage;

  /** Consecutive epochs from {@link #first}. Used slots never change, so callers share them. */
  private Entry[] entries = {};

  private int offset;
  private int count;
  private long first;
  private BlockPointer beforeFirst = BlockPointer.NONE;
  private long lastReviving = -1;

  UndoChain(Storage storage) {
    this.storage = storage;
  }

  static StaleException pruned(long epoch, Anchor anchor) {
    return new StaleException(
        "epoch " + epoch + " has been pruned; the oldest is " + anchor.oldest());
  }

  static CorruptException damagedBelow(long epoch) {
    return new CorruptException(
        "a record of the journal is damaged, so the epochs before " + epoch + " are lost");
  }

  /**
   * Returns the entries from a kept epoch up to the one before the anchor's newest. The list starts
   * later if a record is damaged, or has been pruned since the anchor was read.
   */
  synchronized List<Entry> since(long epoch, Anchor anchor) {
    catchUp(anchor);
    if (epoch < first) {
      List<Entry> older = new ArrayList<>();
      beforeFirst = walk(anchor, beforeFirst, first, epoch, older);
      if (!older.isEmpty()) {
        first -= older.size();
        older.addAll(Arrays.asList(entries).subList(offset, offset + count));
        entries = older.toArray(new Entry[0]);
        offset = 0;
        count = entries.length;
      }
    }
    int from = offset + (int) Math.max(0, epoch - first);
    return Arrays.asList(entries).subList(from, offset + (int) (anchor.epoch() - first));
  }

  /** Returns an epoch after which none of the entries so far revives space. */
  synchronized long lastReviving() {
    return lastReviving;
  }

  /** Makes the entries reach the anchor, and forgets those that it has pruned. */
  private void catchUp(Anchor anchor) {
    long joint = Math.min(first + count, anchor.epoch());
    if (joint > first && joint > anchor.oldest()) {
      List<Entry> newer = new ArrayList<>();
      BlockPointer reached = walk(anchor, anchor.undo(), anchor.epoch(), joint, newer);
      Entry last = entries[offset + (int) (joint - 1 - first)];
      if (reached.equals(last.block()) && last.epoch().history().equals(anchor.history())) {
        append(newer);
        int pruned = (int) Math.max(0, anchor.oldest() - first);
        if (pruned > 0) {
          beforeFirst = entries[offset + pruned - 1].block();
          offset += pruned;
          count -= pruned;
          first += pruned;
        }
        return;
      }
    }
    entries = new Entry[0];
    offset = 0;
    count = 0;
    first = anchor.epoch();
    beforeFirst = anchor.undo();
  }

  private void append(List<Entry> newer) {
    if (offset + count + newer.size() > entries.length) {
      entries = Arrays.copyOfRange(entries, offset, offset + 2 * (count + newer.size()));
      offset = 0;
    }
    for (Entry entry : newer) {
      entries[offset + count++] = entry;
    }
  }

  /**
   * Lists the entries below an epoch, oldest first, and returns the pointer that it did not follow.
   */
  private BlockPointer walk(
      Anchor anchor, BlockPointer start, long below, long lowest, List<Entry> into) {
    BlockPointer block = start;
    for (long epoch = below - 1; epoch >= lowest; epoch--) {
      try {
        UndoRecord undo = UndoRecord.read(storage, anchor, block, epoch);
        Epoch found = new Epoch(anchor.history(), epoch, Anchor.instant(undo.time()));
        into.add(new Entry(found, block, undo.trailer().note(), undo.trailer().revives()));
        lastReviving = undo.trailer().revives() ? Math.max(lastReviving, epoch) : lastReviving;
        block = undo.previous();
      } catch (CorruptException e) {
        break; // Only the caller can tell damage from pruning, by looking at the anchor again.
      }
    }
    Collections.reverse(into);
    return block;
  }
}
