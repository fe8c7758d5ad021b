package io.github.jvol.connectors.kv;

import io.github.jvol.connectors.objects.ObjectModel;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An open file of a {@link KeyValueConnector}. */
@SuppressWarnings("try") // Locks are held, not used.
final class KeyValueFile implements Store {
  private final CheckedStore backend;
  private final Histories histories;
  private final HistoryKeys history;
  private final FileId id;
  private final ObjectModel objects;
  private final boolean replace;
  private final AtomicBoolean writing = new AtomicBoolean();

  /** Held from creation to publication, to show that the staged history's creator lives. */
  private volatile CheckedStore.@Nullable Lock creating;

  private volatile long retention;

  /** Kept so that views of one epoch share their cached chunks. */
  private volatile @Nullable Opened last;

  /** A view and its record: once a backup is put back, a number may stand for another epoch. */
  private record Opened(Commit commit, StoreView view) {}

  private KeyValueFile(CheckedStore backend, Request request, UUID history, boolean replace) {
    this.backend = backend;
    this.history = new HistoryKeys(backend, history);
    this.replace = replace;
    histories = new Histories(backend);
    id = request.id();
    objects = new ObjectModel(request);
  }

  static Store open(CheckedStore backend, Request request) {
    HeadRecord head = HeadRecord.read(backend);
    if (head == null) {
      throw Histories.missing();
    }
    KeyValueFile file = new KeyValueFile(backend, request, head.history(), false);
    file.retention = head.retention();
    return file;
  }

  static Store create(CheckedStore backend, Request request, boolean replace) {
    KeyValueFile file = new KeyValueFile(backend, request, UUID.randomUUID(), replace);
    file.histories.checkFree(replace);
    file.creating = backend.awaitLock(HistoryKeys.nameOf(file.history.id), () -> {});
    return Cleanup.onFailure(file::format, file::endCreation);
  }

  private Store format() {
    HeadRecord nothing = HeadRecord.before(history.id);
    history.stage(nothing);
    histories.leavingOthers(
        () -> {
          try (EpochDraft draft = EpochDraft.after(history, nothing, () -> {})) {
            ObjectModel.format(draft);
            draft.commit();
          }
        });
    return this;
  }

  HeadRecord head() {
    HeadRecord head = history.head();
    retention = head.retention();
    return head;
  }

  /** Reads what the head leads to, and starts again if a prune elsewhere takes it away. */
  <T> T following(Function<HeadRecord, T> reader) {
    while (true) {
      HeadRecord head = head();
      try {
        return reader.apply(head);
      } catch (StaleException e) {
        if (head().oldest() == head.oldest()) {
          throw e;
        }
      }
    }
  }

  @Override
  public FileId id() {
    return id;
  }

  @Override
  public StoreView latest() {
    return following(head -> viewOf(head.newest()));
  }

  @Override
  public StoreView view(long epoch) {
    HistoryKeys.checkReadable(head(), epoch);
    return viewOf(epoch);
  }

  private StoreView viewOf(long epoch) {
    Commit commit = history.commit(epoch);
    Opened known = last;
    if (known == null || known.view().epoch().number() != epoch || !known.commit().is(commit)) {
      known = new Opened(commit, objects.view(TreeRecords.of(history, epoch, commit)));
      last = known;
    }
    return known.view();
  }

  @Override
  public List<Epoch> epochs() {
    return following(
        head -> {
          // Newest first, so that a writer that prunes all the time cannot make this start over.
          Deque<Epoch> epochs = new ArrayDeque<>();
          for (long number = head.newest(); number >= head.oldest(); number--) {
            try {
              epochs.push(new Epoch(history.id, number, history.commit(number).time()));
            } catch (StaleException e) {
              if (epochs.isEmpty() || head().oldest() <= number) {
                throw e;
              }
              break;
            }
          }
          return List.copyOf(epochs);
        });
  }

  @Override
  public StoreTransaction begin() {
    CheckedStore.Lock lock = lockWriter();
    return Cleanup.onFailure(
        () -> objects.transaction(EpochDraft.after(history, recover(), lock)), lock::close);
  }

  /** A staged file is this handle's alone, and must not stand in the way of the one it replaces. */
  CheckedStore.Lock lockWriter() {
    if (!history.isStaged()) {
      head(); // A handle on a replaced file is stale, not busy.
      return histories.lockWriter();
    }
    if (!writing.compareAndSet(false, true)) {
      throw new BusyException("a transaction is open on the file");
    }
    return () -> writing.set(false);
  }

  /** Finishes what earlier writers left undone, and returns the head. The caller is the writer. */
  HeadRecord recover() {
    HeadRecord head = head();
    if (!history.isStaged()) {
      history.dropDeadDraft(head);
      Cleanup.attempt(histories::sweep);
    }
    Cleanup.attempt(() -> history.sweep(head));
    return head.swept() == head.oldest() ? head : head();
  }

  @Override
  public void prune(long oldestKept) {
    try (CheckedStore.Lock lock = lockWriter()) {
      HeadRecord head = recover();
      long oldest = Math.min(head.marks().spare(oldestKept), head.newest());
      if (oldest > head.oldest()) {
        HeadRecord pruned = head.pruned(oldest);
        history.advance(pruned);
        Cleanup.attempt(() -> history.sweep(pruned));
      }
    }
  }

  @Override
  public long retention() {
    return retention;
  }

  @Override
  public void retain(long epochs) {
    try (CheckedStore.Lock lock = lockWriter()) {
      history.advance(recover().retaining(epochs));
      retention = epochs;
    }
  }

  @Override
  public Optional<Versions> versions() {
    return Optional.of(new KeyValueVersions(this, history, objects));
  }

  @Override
  public void publish() {
    try {
      histories.publish(head(), replace);
    } catch (UnknownOutcomeException e) {
      // Others may be using the history by now, so only the stored head can speak for it.
      history.stage(null);
      throw e;
    }
    history.stage(null);
    endCreation();
  }

  /** Unless the history has become the file, it is now dead, and the sweep takes it. */
  private void endCreation() {
    CheckedStore.Lock lock = creating;
    if (lock != null) {
      creating = null;
      lock.close();
      Cleanup.attempt(histories::sweep);
    }
  }

  @Override
  public void close() {
    try (backend;
        objects) {
      endCreation();
    }
  }
}
