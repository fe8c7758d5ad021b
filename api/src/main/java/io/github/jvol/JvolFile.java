package io.github.jvol;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.model.Name;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open file: a sequence of immutable epochs, and the way to add one. It is thread-safe. */
public final class JvolFile implements AutoCloseable {
  private final Target target;
  private final String identity;
  private final Set<Capability> capabilities;
  private final Store store;
  private final boolean writable;
  private final Set<EpochScope> snapshots = ConcurrentHashMap.newKeySet();
  private final Map<String, JvolFile> neighbours = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable TransactionScope> transaction = new AtomicReference<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile EpochScope current;

  private JvolFile(Target target, Store store, boolean writable) {
    this.target = target;
    this.store = store;
    this.writable = writable;
    identity = target.identity();
    capabilities = target.capabilities();
    current = pinLatest(store, this);
  }

  static JvolFile open(Target target, boolean writable) {
    return adopt(
        target,
        target.call(() -> target.connector().open(target.request(), writable)),
        writable,
        file -> {});
  }

  static JvolFile create(Target target, boolean replace, @Nullable Consumer<Group> content) {
    Store store = target.call(() -> target.connector().create(target.request(), replace));
    return adopt(
        target,
        store,
        true,
        file -> {
          if (content != null) {
            file.update(content);
          }
          target.run(store::publish);
        });
  }

  /** Wraps a store and prepares it; if that fails, the store is closed. */
  private static JvolFile adopt(
      Target target, Store store, boolean writable, Consumer<JvolFile> preparation) {
    Runnable closer = store::close;
    try {
      JvolFile file = target.call(() -> new JvolFile(target, store, writable));
      closer = file::close;
      Optional<Long> retain = target.request().option(Options.RETAIN);
      if (writable && retain.isPresent() && retain.get() != store.retention()) {
        target.run(() -> store.retain(retain.get()));
      }
      preparation.accept(file);
      return file;
    } catch (RuntimeException | Error e) {
      try {
        closer.run();
      } catch (RuntimeException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  /** A second try is needed only if another thread commits and prunes between the two steps. */
  private static EpochScope pinLatest(Store store, JvolFile file) {
    long refused = -1;
    while (true) {
      StoreView view = store.latest();
      EpochScope scope = EpochScope.pin(file, view);
      if (scope != null) {
        return scope;
      }
      if (view.epoch().number() == refused) {
        throw new StaleException(
            "the newest epoch, " + refused + ", is one that this process has pruned");
      }
      refused = view.epoch().number();
    }
  }

  /** Returns the hash of the file's name. */
  public FileId id() {
    return call(store::id);
  }

  /** Returns what the file's connector can do. */
  public Set<Capability> capabilities() {
    return capabilities;
  }

  /** Returns the newest epoch that this handle has opened, committed or refreshed to. */
  public Epoch epoch() {
    return call(() -> current.epoch);
  }

  /**
   * Returns the root group of {@link #epoch}. Objects taken from it stay at that epoch. Once the
   * handle has moved on, that epoch can be pruned; a {@link #snapshot} prevents that.
   */
  public Group root() {
    return current.root();
  }

  /** Moves this handle to the newest epoch, whoever committed it, and returns its number. */
  public long refresh() {
    long number = call(() -> advance(pinLatest(store, this)).number());
    neighbours.values().forEach(JvolFile::refresh);
    return number;
  }

  private synchronized Epoch advance(EpochScope next) {
    EpochScope old = current;
    if (isClosed()
        || (old.epoch.history().equals(next.epoch.history())
            && old.epoch.number() >= next.epoch.number()
            && !(old.epoch.number() == next.epoch.number() && old.view.isLive()))) {
      next.unpin();
    } else {
      current = next;
      old.unpin();
    }
    return current.epoch;
  }

  /** Returns the epochs that can be read, oldest first. */
  public List<Epoch> epochs() {
    return call(() -> List.copyOf(store.epochs()));
  }

  /** Opens the epoch that {@link #root} shows. */
  public Snapshot snapshot() {
    return call(
        () -> {
          synchronized (this) {
            return snapshotOf(current.view);
          }
        });
  }

  /**
   * Opens an epoch by its number.
   *
   * @throws StaleException if it has been pruned
   * @throws NotFoundException if it has not been committed
   */
  public Snapshot at(long epoch) {
    return call(() -> snapshotOf(view(epoch)));
  }

  /**
   * Opens an epoch.
   *
   * @throws StaleException if it has been pruned, or is from another history
   */
  public Snapshot at(Epoch epoch) {
    return call(
        () -> {
          checkHistory(epoch, store.latest());
          return snapshotOf(checkHistory(epoch, view(epoch.number())));
        });
  }

  private StoreView view(long epoch) {
    if (epoch < 0) {
      throw new InvalidException("epochs are numbered from 0, so there is no epoch " + epoch);
    }
    return store.view(epoch);
  }

  private static StoreView checkHistory(Epoch epoch, StoreView view) {
    if (!view.epoch().history().equals(epoch.history())) {
      throw new StaleException(
          "epoch "
              + epoch.number()
              + " is from another history: the file has been replaced, or written by another library");
    }
    return view;
  }

  private Snapshot snapshotOf(StoreView view) {
    EpochScope scope = EpochScope.pin(this, view);
    if (scope == null) {
      throw new StaleException("epoch " + view.epoch().number() + " has been pruned");
    }
    snapshots.add(scope);
    if (isClosed()) {
      release(scope);
    }
    return new Snapshot(scope);
  }

  void release(EpochScope snapshot) {
    snapshots.remove(snapshot);
    snapshot.close();
  }

  /**
   * Makes changes in one transaction. If the action throws, nothing changes.
   *
   * @return the new epoch's number
   * @throws BusyException if another transaction is open on the file
   */
  public long update(Consumer<Group> changes) {
    Transaction open = begin();
    try {
      changes.accept(open.root());
      return open.commit();
    } finally {
      open.abort();
    }
  }

  /**
   * Starts a transaction on top of the file's newest epoch.
   *
   * @throws BusyException at once, if another one is open in any thread or process
   */
  public Transaction begin() {
    return call(
        () -> {
          checkWritable();
          TransactionScope scope = new TransactionScope(this, store.begin());
          transaction.set(scope);
          if (isClosed()) {
            scope.end();
            checkOpen();
          }
          return new Transaction(scope);
        });
  }

  void ended(TransactionScope scope) {
    transaction.compareAndSet(scope, null);
  }

  long commit(TransactionScope scope) {
    StoreView view = target.call(scope::commit);
    // The epoch exists now, so nothing below may make the caller think that the commit failed.
    try {
      EpochScope committed = EpochScope.pin(this, view);
      advance(committed != null ? committed : pinLatest(store, this));
      long keep = store.retention();
      if (keep > 0) {
        pruneTo(keep);
      }
    } catch (BusyException e) {
      log(Level.DEBUG, "the next writer will prune", e);
    } catch (JvolException e) {
      log(Level.WARNING, "the commit succeeded, but old epochs were not pruned", e);
    }
    return view.epoch().number();
  }

  /**
   * Refreshes, and drops all but the newest epochs so that their space is reused. An epoch that
   * this process has open, as a snapshot or as a handle's root, is kept with all after it.
   *
   * @param keep how many to keep, at least 1
   * @return the number of the oldest epoch that is left
   * @throws BusyException if a transaction is open on the file
   */
  public long prune(long keep) {
    return call(
        () -> {
          checkWritable();
          if (keep < 1) {
            throw new InvalidException("at least 1 epoch must be kept, not " + keep);
          }
          advance(pinLatest(store, this));
          pruneTo(keep);
          return store.epochs().get(0).number();
        });
  }

  private void pruneTo(long keep) {
    EpochScope newest = current;
    newest.pins.prune(Math.max(0, newest.epoch.number() - keep + 1), store::prune);
  }

  /** Returns how many epochs the file keeps after each commit, or 0 if it keeps all. */
  public long retention() {
    return call(store::retention);
  }

  /** Closes the file and its snapshots, and discards an open transaction. Twice does no harm. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try {
      TransactionScope open = transaction.get();
      if (open != null) {
        new Transaction(open).close();
      }
      neighbours.values().forEach(JvolFile::close);
    } finally {
      snapshots.forEach(this::release);
      synchronized (this) {
        current.unpin();
      }
      target.run(store::close);
    }
  }

  /** Opens a file that an external link names, for as long as this one is open. */
  JvolFile neighbour(Name file) {
    checkOpen();
    Target other = target.neighbour(file.toString());
    return neighbours.computeIfAbsent(other.identity(), key -> open(other, false));
  }

  Target target() {
    return target;
  }

  String identity() {
    return identity;
  }

  boolean isClosed() {
    return closed.get();
  }

  void checkOpen() {
    if (isClosed()) {
      throw new ClosedException("the file is closed");
    }
  }

  private void checkWritable() {
    if (!writable) {
      throw new DeniedException(
          "the file is open for reading; open it with Jvol.edit to change it");
    }
  }

  private <T> T call(Supplier<T> action) {
    return target.call(
        () -> {
          checkOpen();
          return action.get();
        });
  }

  void log(Level level, String message, @Nullable Throwable cause) {
    System.getLogger("io.github.jvol").log(level, this + ": " + message, cause);
  }

  /** Returns the connector and the file's name. */
  @Override
  public String toString() {
    return target.label();
  }
}
