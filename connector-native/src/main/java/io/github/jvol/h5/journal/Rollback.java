package io.github.jvol.h5.journal;

import io.github.jvol.error.InvalidException;
import io.github.jvol.h5.format.Draft;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.model.ByteReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The changes that lead from the newest epoch back to an older one, worked out from the records
 * between them. Space that the older epoch used comes back as it lies, so no data is copied but
 * what was patched.
 */
final class Rollback {
  /** What taking back each patch in turn may cost, beyond twice the difference. */
  private static final long RETRACE_BYTES = 64 << 10;

  /** What a patch costs beside its bytes. */
  private static final int PATCH_BYTES = 24;

  /** One write of a commit, with the runs of its old bytes. */
  private record Patch(long start, long end, Extents runs) {}

  private final Storage storage;
  private final Anchor anchor;
  private final List<UndoChain.Entry> entries;

  /** Space that the older epoch uses and the newest does not, and the other way round. */
  private final Extents revived = new Extents();

  private final Extents dropped = new Extents();

  /** Space that has been used since, and that the older epoch does not use. */
  private final Extents later = new Extents();

  private final Extents borrowed = new Extents();
  private final Extents objects = new Extents();

  /** The patched parts of the older epoch, and where their old bytes are. */
  private final Extents differing = new Extents();

  private final Extents oldBytes = new Extents();
  private long retraceBytes;
  private boolean knowsAllObjects = true;

  /** Reads the records of the older epoch and all later ones. */
  Rollback(Storage storage, Anchor anchor, List<UndoChain.Entry> entries) {
    this.storage = storage;
    this.anchor = anchor;
    this.entries = entries;
    for (UndoChain.Entry entry : entries) {
      takeIn(read(entry));
    }
  }

  private UndoRecord read(UndoChain.Entry entry) {
    return UndoRecord.read(storage, anchor, entry.block(), entry.epoch().number());
  }

  private void takeIn(UndoRecord undo) {
    undo.oldBytes().verify(anchor);
    knowsAllObjects &= !undo.trailer().isMissing();
    Trailer.Deeds deeds = undo.trailer().deeds(anchor);
    objects.addAll(deeds.objects());
    for (Extents gained : List.of(deeds.taken(), deeds.revived())) {
      gained.forEach(
          (start, length, source) -> {
            revived.forEachPiece(start, length, false, later::put);
            revived.forEachPiece(start, length, false, dropped::put);
            revived.remove(start, length);
          });
    }
    undo.freed()
        .forEach(
            (start, length, source) -> {
              dropped.forEachPiece(start, length, false, revived::put);
              dropped.remove(start, length);
            });
    undo.oldBytes().forEachStored(oldBytes::putIfAbsent);
    for (Patch patch : patchesOf(undo, deeds.runs())) {
      retraceBytes += PATCH_BYTES + patch.end - patch.start;
      later.forEachPiece(patch.start, patch.end - patch.start, false, differing::put);
    }
  }

  /** Groups a record's ranges. Without a trailer each is a whole patch. */
  private static List<Patch> patchesOf(UndoRecord undo, ByteReader runs) {
    List<long[]> ranges = new ArrayList<>();
    undo.oldBytes()
        .forEach((start, length, offset) -> ranges.add(new long[] {start, length, offset}));
    List<Patch> patches = new ArrayList<>();
    for (int at = 0; at < ranges.size(); ) {
      int count = count(runs);
      Buffers.checkRange(at + 1L, count - 1L, ranges.size());
      Extents own = new Extents();
      ranges.subList(at, at + count).forEach(range -> own.put(range[0], range[1], range[2]));
      long start = ranges.get(at)[0];
      at += count;
      long end = ranges.get(at - 1)[0] + ranges.get(at - 1)[1];
      Buffers.checkRange(0, end - start, Patches.PAGE);
      patches.add(new Patch(start, end, own));
    }
    return patches;
  }

  private static int count(ByteReader runs) {
    try {
      return runs.hasMore() ? runs.integer() : 1;
    } catch (InvalidException e) {
      throw Buffers.malformed(e);
    }
  }

  Extents revived() {
    return revived;
  }

  /** Returns space of neither epoch that the patches pass through, so their record must keep it. */
  Extents borrowed() {
    return borrowed;
  }

  boolean knowsAllObjects() {
    return knowsAllObjects;
  }

  /**
   * Patches and frees. Taking back each patch in turn passes only through states that the file has
   * had, so other libraries can read it after any. Where that costs far more than what differs,
   * each structure is written once: first those that nothing leads to yet, then the newest changed.
   */
  void applyTo(Draft draft) {
    boolean retraces = retraceBytes <= 2 * differing.bytes() + RETRACE_BYTES;
    if (retraces) {
      borrowed.addAll(later);
      borrowed.removeAll(dropped);
    } else {
      revived.forEach((start, length, source) -> writeDiffering(draft, start, start + length));
    }
    for (int i = entries.size() - 1; i >= 0 && (retraces || !differing.isEmpty()); i--) {
      UndoRecord undo = read(entries.get(i));
      List<Patch> patches = patchesOf(undo, undo.trailer().deeds(anchor).runs());
      for (int p = patches.size() - 1; p >= 0; p--) {
        Patch patch = patches.get(p);
        if (retraces) {
          write(draft, patch.start, patch.end, patch.runs, undo.oldBytes()::read);
        } else {
          writeDiffering(draft, patch.start, patch.end);
        }
      }
    }
    // As after a deletion, an object's first byte is spoiled and never used again.
    objects.forEach(
        (start, length, source) ->
            dropped.forEachPiece(
                start,
                length,
                true,
                (at, count, none) -> draft.write(at, ByteBuffer.allocate((int) count))));
    dropped.removeAll(objects);
    dropped.forEach((start, length, source) -> draft.free(start, length));
  }

  /** Writes the differing ranges that reach into some bytes, each of them whole and only once. */
  private void writeDiffering(Draft draft, long from, long to) {
    differing.forEachPiece(
        from,
        to - from,
        true,
        (piece, length, source) -> {
          long start = differing.runStart(piece);
          long end = differing.runEnd(piece);
          for (long at = start; at < end; ) {
            long next = Math.min(end, (at / Patches.PAGE + 1) * Patches.PAGE);
            write(draft, at, next, oldBytes, storage::read);
            at = next;
          }
          differing.remove(start, end - start);
        });
  }

  private static void write(Draft draft, long start, long end, Extents old, Extents.Source source) {
    ByteBuffer bytes = Buffers.allocate((int) (end - start));
    draft.read(start, bytes);
    old.copyOver(start, bytes.flip(), source);
    draft.write(start, bytes);
  }
}
