package io.github.jvol;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Limits;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.lang.System.Logger.Level;
import java.util.List;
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
  final LinkedFiles linked = new LinkedFiles(this);
  final Limits limits;

  /** Whether so many objects showed no sign of netCDF that it is not worth looking again. */
  volatile boolean lacksNetcdfSigns;

  private final ResolvedLocation target;
  private final Set<Capability> capabilities;
  private final boolean writable;

  /** Whether this handle makes a file of a create-only connector. */
  private final boolean createOnly;

  /** Whether a file of that kind has had its one transaction. */
  private final AtomicBoolean begun = new AtomicBoolean();

  private final Set<EpochScope> snapshots = ConcurrentHashMap.newKeySet();

  /** The stores of files that backups have displaced, for the objects that came from them. */
  private final Set<Store> displaced = ConcurrentHashMap.newKeySet();

  private final AtomicReference<@Nullable TransactionScope> transaction = new AtomicReference<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  /**
   * Held while a transaction begins, so that the store is not closed under one that is not yet
   * known.
   */
  private final Object beginning = new Object();

  private volatile FileIdentity identity;
  private volatile Store store;
  private volatile EpochScope current;

  private JvolFile(ResolvedLocation target, FileIdentity identity, Store store, boolean writable) {
    this.target = target;
    this.identity = identity;
    this.store = store;
    this.writable = writable;
    capabilities = target.capabilities();
    limits = target.limits();
    createOnly = writable && !capabilities.contains(Capability.WRITE);
    current = new EpochScope(this, store, Pin.latest(identity, store));
  }

  static JvolFile open(ResolvedLocation target, boolean writable) {
    return adopt(target, FileIdentity.of(target), target.open(writable), writable, file -> {});
  }

  static JvolFile create(
      ResolvedLocation target, boolean replace, @Nullable Consumer<Group> content) {
    Store store = target.call(() -> target.connector().create(target.request(), replace));
    return adopt(
        target,
        FileIdentity.of(target),
        store,
        true,
        file -> {
          if (content != null) {
            file.update(content);
          }
          if (!file.createOnly) {
            file.publish();
          }
        });
  }

  private void publish() {
    target.run(store::publish);
    identity = FileIdentity.of(target);
    current.pin.pins.answerTo(identity, current.epoch.history());
  }

  /** Wraps a store and prepares it; if that fails, the store is closed. */
  private static JvolFile adopt(
      ResolvedLocation target,
      FileIdentity identity,
      Store store,
      boolean writable,
      Consumer<JvolFile> preparation) {
    Runnable closer = store::close;
    try {
      JvolFile file = target.call(() -> new JvolFile(target, identity, store, writable));
      closer = file::release;
      Optional<Long> retain = target.request().option(Options.RETAIN);
      if (writable && !file.createOnly && retain.isPresent() && retain.get() != store.retention()) {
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

  private EpochScope pinLatest() {
    Store source = store;
    return new EpochScope(this, source, Pin.latest(identity, source));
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

  /**
   * Moves this handle to the newest epoch, whoever committed it, and returns its number. That is a
   * lower one if a backup has been put back.
   */
  public long refresh() {
    return call(
        () -> {
          linked.refresh();
          EpochScope from = current;
          if (identity.isDisplacedBy(FileIdentity.of(target)) && reconnect(from)) {
            return current.epoch.number();
          }
          try {
            return advance(from, pinLatest()).number();
          } catch (StaleException e) {
            if (!reconnect(from)) {
              throw e;
            }
            return current.epoch.number();
          }
        });
  }

  /** Moves to the file that has the name now, if that is a backup of this one, and tells if so. */
  private synchronized boolean reconnect(EpochScope from) {
    if (store != from.store) {
      return true;
    } else if (isClosed() || transaction.get() != null) {
      return false;
    }
    JvolFile backup;
    try {
      backup = open(target, false);
    } catch (NotFoundException | CorruptException e) {
      return false;
    }
    try (backup) {
      if (!backup.current.epoch.history().equals(current.epoch.history())) {
        return false;
      }
    }
    Store old = store;
    Store opened = target.open(writable && !createOnly);
    displaced.add(old);
    store = opened;
    identity = backup.identity;
    advance(current, pinLatest());
    for (Store earlier : List.copyOf(displaced)) {
      if (earlier != old && snapshots.stream().noneMatch(scope -> scope.store == earlier)) {
        displaced.remove(earlier);
        earlier.close();
      }
    }
    return true;
  }

  /**
   * Makes a scope the current one, unless a rival thread has got further.
   *
   * @param from what was current before the next one was looked for. While it still is, a lower
   *     number can only mean a backup
   */
  private synchronized Epoch advance(EpochScope from, EpochScope next) {
    EpochScope old = current;
    boolean behind =
        old != from
            && old.epoch.history().equals(next.epoch.history())
            && old.epoch.number() >= next.epoch.number();
    boolean same =
        old.store == next.store
            && Epochs.same(old.epoch, next.epoch)
            && !old.mayGrow
            && !old.view.isLive();
    if (isClosed() || next.store != store || behind || same) {
      next.pin.release();
    } else {
      current = next;
      old.pin.release();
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
    return call(() -> snapshotOf(Epochs.view(store, epoch)));
  }

  /**
   * Opens an epoch.
   *
   * @throws StaleException if it has been pruned, or is from another history
   */
  public Snapshot at(Epoch epoch) {
    return call(() -> snapshotOf(Epochs.find(store, epoch)));
  }

  private Snapshot snapshotOf(StoreView view) {
    Store source = store;
    Pin.Pinned pinned = Pin.of(identity, source, view);
    if (pinned == null) {
      throw new StaleException("epoch " + view.epoch().number() + " has been pruned");
    }
    EpochScope scope = new EpochScope(this, source, pinned);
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
    TransactionScope open = beginScope();
    try {
      changes.accept(open.root());
      return commit(open);
    } finally {
      open.endQuietly();
    }
  }

  /**
   * Starts a transaction on top of the file's newest epoch.
   *
   * @throws BusyException at once, if another one is open in any thread or process
   */
  public Transaction begin() {
    return new Transaction(beginScope());
  }

  private TransactionScope beginScope() {
    return call(
        () -> {
          checkWritable();
          if (createOnly && begun.getAndSet(true)) {
            throw Descriptor.createOnlyRefusal();
          }
          synchronized (beginning) {
            checkOpen();
            TransactionScope scope = new TransactionScope(this, store.begin());
            transaction.set(scope);
            if (isClosed()) {
              scope.end();
              checkOpen();
            }
            return scope;
          }
        });
  }

  void ended(TransactionScope scope) {
    transaction.compareAndSet(scope, null);
  }

  long commit(TransactionScope scope) {
    EpochScope from = current;
    StoreView view = target.call(scope::commit);
    if (createOnly) {
      return publishMade(from);
    }
    long number;
    try {
      number = view.epoch().number();
    } catch (RuntimeException e) {
      throw target.locate(
          new UnknownOutcomeException(
              "the commit returned, but its epoch cannot be read: " + e.getMessage(), e),
          null);
    }
    // The epoch exists now, so nothing below may make the caller think that the commit failed.
    try {
      Pin.Pinned committed = Pin.of(identity, from.store, view);
      advance(from, committed != null ? new EpochScope(this, from.store, committed) : pinLatest());
      long keep = store.retention();
      if (keep > 0) {
        pruneTo(keep);
      }
    } catch (BusyException e) {
      log(Level.DEBUG, "the next writer will prune", e);
    } catch (RuntimeException e) {
      log(Level.WARNING, "the commit succeeded, but old epochs were not pruned", e);
    }
    return number;
  }

  /** Publishes a file of a create-only connector, and moves to what its readers will find. */
  private long publishMade(EpochScope from) {
    publish();
    return target.call(
        () -> {
          try {
            return advance(from, pinLatest()).number();
          } catch (JvolException e) {
            throw new UnknownOutcomeException(
                "the file was published, but cannot be read: " + e.reason(), e);
          }
        });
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
          if (createOnly) {
            throw Descriptor.createOnlyRefusal();
          }
          if (keep < 1) {
            throw new InvalidException("at least 1 epoch must be kept, not " + keep);
          }
          advance(current, pinLatest());
          pruneTo(keep);
          return store.epochs().get(0).number();
        });
  }

  private void pruneTo(long keep) {
    EpochScope newest = current;
    newest.pin.pins.prune(Math.max(0, newest.epoch.number() - keep + 1), store::prune);
  }

  /** Returns how many epochs the file keeps after each commit, or 0 if it keeps all. */
  public long retention() {
    return call(store::retention);
  }

  /** Closes the file and its snapshots, and discards an open transaction. Twice does no harm. */
  @Override
  public void close() {
    try {
      if (createOnly && !begun.get() && !isClosed()) {
        update(root -> {});
      }
    } finally {
      release();
    }
  }

  private void release() {
    if (closed.getAndSet(true)) {
      return;
    }
    TransactionScope open;
    synchronized (beginning) {
      open = transaction.get();
    }
    try {
      if (open != null) {
        new Transaction(open).close();
      }
    } finally {
      releaseStores();
    }
  }

  private void releaseStores() {
    try {
      linked.close();
    } finally {
      snapshots.forEach(this::release);
      synchronized (this) {
        current.pin.release();
      }
      target.run(store::close);
      displaced.forEach(old -> target.run(old::close));
    }
  }

  /** Tells whether a store of this handle is still open. */
  boolean uses(Store source) {
    return source == store || displaced.contains(source);
  }

  boolean isUndone(Epoch epoch) {
    return Epochs.isUndone(store, epoch);
  }

  ResolvedLocation target() {
    return target;
  }

  FileIdentity identity() {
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

  void log(Level level, String message, @Nullable RuntimeException cause) {
    System.getLogger("io.github.jvol")
        .log(
            level,
            this + ": " + message,
            cause == null ? null : target.request().secrets().mask(cause));
  }

  /** Returns the connector and the file's name. */
  @Override
  public String toString() {
    return target.label();
  }
}
