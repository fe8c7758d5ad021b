package io.github.jvol.h5;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Overlay;
import io.github.jvol.h5.storage.PlaceStorage;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * How a handle changes a file in a place without locks. Each change has a journal of its own, on an
 * overlay, so neither the handle's readers nor its next change see anything of one that fails.
 */
final class OptimisticTurns {
  /** An overlay is never seen half written, so its journal need not sync. */
  static final Journal.Mode MODE = new Journal.Mode(false, false);

  private final PlaceStorage file;
  private final Journal reader;
  private final UUID history;
  private final AtomicBoolean busy = new AtomicBoolean();

  /** What a change of this handle left, until it looks again. That spares a commit two requests. */
  private volatile @Nullable Terms left;

  private record Terms(long retention, boolean byAge) {}

  OptimisticTurns(PlaceStorage file, Journal reader) {
    this.file = file;
    this.reader = reader;
    history = historyOf(reader);
  }

  private static UUID historyOf(Journal journal) {
    return journal.latest().epoch().history();
  }

  void forget() {
    left = null;
  }

  /** Reads follow the name, but a handle that can write stays with its file. */
  void checkNotReplaced() {
    if (!historyOf(reader).equals(history)) {
      throw FileStorage.replaced();
    }
  }

  long retention() {
    Terms terms = left;
    if (terms != null) {
      return terms.retention;
    }
    reader.latest(); // Other journals have made this handle's changes.
    return reader.retention();
  }

  boolean mayRetainByAge() {
    Terms terms = left;
    return terms == null || terms.byAge;
  }

  /** Starts a change on top of the file's present version. */
  JournalTurn take() {
    if (!busy.compareAndSet(false, true)) {
      throw new BusyException("the file is busy: another writer has a transaction open");
    }
    try {
      forget();
      file.prepare();
      file.renew();
      return turnOn(new Overlay(file, this::overtaken));
    } catch (RuntimeException | Error e) {
      busy.set(false);
      throw e;
    }
  }

  private JournalTurn turnOn(Overlay overlay) {
    Journal journal;
    try {
      journal = Journal.open(overlay, true, MODE);
    } catch (CorruptException e) {
      throw isReplaced() ? FileStorage.replaced() : e;
    }
    if (!historyOf(journal).equals(history)) {
      overlay.close();
      throw FileStorage.replaced();
    }
    AtomicBoolean open = new AtomicBoolean(true);
    return new JournalTurn() {
      @Override
      public Journal journal() {
        return journal;
      }

      @Override
      public void finish() {
        Terms terms = new Terms(journal.retention(), !journal.marks().retainFor().isZero());
        overlay.publish(true);
        left = terms;
      }

      @Override
      public void close() {
        if (open.getAndSet(false)) {
          overlay.close();
          busy.set(false);
        }
      }
    };
  }

  private JvolException overtaken() {
    return isReplaced()
        ? FileStorage.replaced()
        : new BusyException("another writer has committed first, so this change was not made");
  }

  private boolean isReplaced() {
    try {
      file.renew();
    } catch (StaleException deleted) {
      return true;
    } catch (StorageException unreachable) {
      return false;
    }
    try {
      return !historyOf(reader).equals(history);
    } catch (CorruptException | UnsupportedException e) {
      return true;
    } catch (StaleException | StorageException e) {
      return false; // Rivals keep it moving. The next change will look again.
    }
  }
}
