package io.github.jvol;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.Epoch;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a handle has open: its store, the epoch that it stands at, and its snapshots. It follows the
 * file's name to a backup that has been put back.
 */
final class OpenEpochs {
  private final JvolFile file;
  private final ResolvedLocation target;
  private final boolean editable;
  private final Set<EpochScope> snapshots = ConcurrentHashMap.newKeySet();

  /** The stores of files that backups have displaced, for the objects that came from them. */
  private final Set<Store> displaced = ConcurrentHashMap.newKeySet();

  private volatile FileIdentity identity;
  private volatile Store store;
  private volatile EpochScope current;

  OpenEpochs(JvolFile file, FileIdentity identity, Store store, boolean editable) {
    this.file = file;
    this.identity = identity;
    this.store = store;
    this.editable = editable;
    target = file.target();
    current = new EpochScope(file, store, Pin.latest(identity, store));
  }

  FileIdentity identity() {
    return identity;
  }

  Store store() {
    return store;
  }

  EpochScope current() {
    return current;
  }

  void publish() {
    target.run(store::publish);
    identity = FileIdentity.of(target);
    current.pin.pins.answerTo(identity, current.epoch.history());
  }

  EpochScope pinLatest() {
    Store source = store;
    return new EpochScope(file, source, Pin.latest(identity, source));
  }

  long refresh() {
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
  }

  /** Moves to the file that has the name now, if that is a backup of this one, and tells if so. */
  private synchronized boolean reconnect(EpochScope from) {
    if (store != from.store) {
      return true;
    } else if (file.isClosed() || file.commits.isWriting()) {
      return false;
    }
    JvolFile backup;
    try {
      backup = JvolFile.open(target, false);
    } catch (NotFoundException | CorruptException e) {
      return false;
    }
    try (backup) {
      if (!backup.epoch().history().equals(current.epoch.history())) {
        return false;
      }
    }
    Store old = store;
    Store opened = target.open(editable);
    displaced.add(old);
    store = opened;
    identity = backup.identity();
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
  synchronized Epoch advance(EpochScope from, EpochScope next) {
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
    if (file.isClosed() || next.store != store || behind || same) {
      next.pin.release();
    } else {
      current = next;
      old.pin.release();
    }
    return current.epoch;
  }

  /** Moves to an epoch that this handle has just committed. */
  void advanceTo(EpochScope from, StoreView committed) {
    Pin.Pinned pinned = Pin.of(identity, from.store, committed);
    advance(from, pinned != null ? new EpochScope(file, from.store, pinned) : pinLatest());
  }

  synchronized Snapshot snapshot() {
    return snapshotOf(current.view);
  }

  Snapshot snapshotOf(StoreView view) {
    Store source = store;
    Pin.Pinned pinned = Pin.of(identity, source, view);
    if (pinned == null) {
      throw new StaleException("epoch " + view.epoch().number() + " has been pruned");
    }
    EpochScope scope = new EpochScope(file, source, pinned);
    snapshots.add(scope);
    if (file.isClosed()) {
      release(scope);
    }
    return new Snapshot(scope);
  }

  void release(EpochScope snapshot) {
    snapshots.remove(snapshot);
    snapshot.close();
  }

  /** Tells whether a store of this handle is still open. */
  boolean uses(Store source) {
    return source == store || displaced.contains(source);
  }

  void close() {
    snapshots.forEach(this::release);
    synchronized (this) {
      current.pin.release();
    }
    target.run(store::close);
    displaced.forEach(old -> target.run(old::close));
  }
}
