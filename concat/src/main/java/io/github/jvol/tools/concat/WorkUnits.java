package io.github.jvol.tools.concat;

import io.github.jvol.space.Shape;
import io.github.jvol.spi.MemoryShare;
import io.github.jvol.tools.concat.OutputPlan.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Cuts a plan into units of work, and deals one rank's share out in batches that fit its buffer.
 *
 * <p>A unit is whole chunks of the output, so each is compressed once, by whoever reads all its
 * rows. A batch opens every file that its units draw on. To keep those few, units come in the order
 * of their first file, and tables whose chunks span many files go apart from those that span few.
 */
final class WorkUnits {
  /** The most that one unit may take. */
  static final long MAX_BYTES = Math.min(1 << 30, MemoryShare.capacity());

  private static final long USUAL_BYTES = 1 << 20;

  /** What a variable-length value is taken to need, as a multiple of its slot. */
  private static final int SLOT_FACTOR = 8;

  /** Rows of the output. */
  record Unit(Target target, Rows rows) {
    long bytes() {
      return rows.count() * target.rowBytes();
    }

    long memory() {
      return bytes() * (target.info().type().isPlain() ? 1 : SLOT_FACTOR);
    }

    /** The same rows, counted from the first that this run adds. */
    Rows added() {
      return new Rows(rows.first() - target.oldRows(), rows.count());
    }
  }

  private record Cursor(int span, int file, Unit unit) {}

  private final PriorityQueue<Cursor> cursors =
      new PriorityQueue<>(
          Comparator.comparingInt(Cursor::span)
              .thenComparingInt(Cursor::file)
              .thenComparingInt(cursor -> cursor.unit.target.index()));
  private final long totalBytes;
  private final Rows share;
  private long dealt;

  WorkUnits(List<Target> targets, int rank, int ranks) {
    long total = 0;
    for (Target target : targets) {
      Offsets offsets = target.offsets();
      if (offsets.total() > 0 && target.rowBytes() > 0) {
        total += offsets.total() * target.rowBytes();
        double files = offsets.fileOf(offsets.total() - 1) + 1;
        long spanned = (long) (files * Math.min(1, (double) step(target) / offsets.total()));
        int span = (Long.SIZE - Long.numberOfLeadingZeros(spanned / 4) + 1) / 2;
        offer(span, target, target.oldRows());
      }
    }
    totalBytes = total;
    share = Rows.share(total, rank, ranks);
    while (!cursors.isEmpty() && middleOfNext() < share.first()) {
      take();
    }
  }

  /** Returns the bytes of all ranks' units. */
  long totalBytes() {
    return totalBytes;
  }

  /** Returns this rank's next units: one at least, until there are none. */
  List<Unit> nextBatch(long bytes) {
    List<Unit> batch = new ArrayList<>();
    long room = bytes;
    while (hasNext() && (batch.isEmpty() || cursors.element().unit.memory() <= room)) {
      Unit unit = take();
      room -= unit.memory();
      batch.add(unit);
    }
    return batch;
  }

  boolean hasNext() {
    return !cursors.isEmpty() && middleOfNext() < share.end();
  }

  private long middleOfNext() {
    return dealt + cursors.element().unit.bytes() / 2;
  }

  private Unit take() {
    Cursor cursor = cursors.remove();
    Unit unit = cursor.unit;
    dealt += unit.bytes();
    offer(cursor.span, unit.target, unit.rows.end());
    return unit;
  }

  private void offer(int span, Target target, long first) {
    long left = target.info().shape().dim(0) - first;
    if (left > 0) {
      // An append starts inside a chunk, which then is a unit of its own.
      long chunk = Math.min(chunkRows(target), step(target));
      long count = first % chunk == 0 ? step(target) : chunk - first % chunk;
      int file = target.offsets().fileOf(first - target.oldRows());
      cursors.add(new Cursor(span, file, new Unit(target, new Rows(first, Math.min(left, count)))));
    }
  }

  private static long chunkRows(Target target) {
    Shape chunk = target.info().chunk();
    return chunk == null ? 1 : chunk.dim(0);
  }

  /** Returns the rows of a full unit. Only another program's chunk can be too large for one. */
  private static long step(Target target) {
    long chunk = chunkRows(target);
    long most = Math.max(1, StorageRules.MAX_CHUNK_BYTES / target.rowBytes());
    return chunk > most ? most : Math.max(1, USUAL_BYTES / target.rowBytes() / chunk) * chunk;
  }
}
