package io.github.jvol;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.Epoch;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.lang.System.Logger.Level;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An epoch of a file that an external link led to. A process may hold objects of more such files
 * than it has descriptors, so the store is closed while others are in use, and opened again.
 */
final class LinkedScope extends FrozenScope {
  /** How many stores the process keeps open between calls. Each may take many descriptors. */
  private static final int MAX_IDLE = 32;

  /** The scopes whose store is open and unused, the longest unused first. */
  private static final Set<LinkedScope> IDLE = new LinkedHashSet<>();

  private record Open(Store store, StoreView view) {}

  private final ResolvedLocation target;
  private final FileIdentity identity;
  private final Epoch epoch;
  private final boolean live;
  private volatile Pin pin;

  /** The file's newest epoch when this one was last found to be in it. */
  private volatile Epoch newest;

  private volatile boolean outdated;
  private volatile @Nullable Open open;
  private int users;

  private LinkedScope(
      JvolFile owner,
      ResolvedLocation target,
      FileIdentity identity,
      Store store,
      Pin.Pinned pinned) {
    super(owner);
    this.target = target;
    this.identity = identity;
    pin = pinned.pin();
    epoch = pin.epoch;
    newest = epoch;
    open = new Open(store, pinned.view());
    live = pinned.view().isLive();
    mayGrow = live;
    users = 1;
  }

  /** Opens a file's newest epoch. */
  static LinkedScope open(JvolFile owner, ResolvedLocation target) {
    FileIdentity identity = FileIdentity.of(target);
    LinkedScope scope =
        target.call(
            () ->
                connect(
                    target,
                    store ->
                        new LinkedScope(
                            owner, target, identity, store, Pin.latest(identity, store))));
    scope.leave();
    return scope;
  }

  @SuppressWarnings("try") // The store is closed, not used.
  private static <T> T connect(ResolvedLocation target, Function<Store, T> keeper) {
    Store store;
    try {
      store = target.open(false);
    } catch (StorageException e) {
      closeIdle(scope -> true, 0); // It may be descriptors that are lacking.
      store = target.open(false);
    }
    try {
      return keeper.apply(store);
    } catch (RuntimeException | Error e) {
      try (Store failed = store) {
        throw e;
      }
    }
  }

  private synchronized Open enter() {
    Open now = open;
    if (now == null) {
      try {
        now = connect(target, store -> new Open(store, Epochs.find(store, epoch)));
      } catch (NotFoundException e) {
        throw new StaleException(
            "epoch " + epoch.number() + " is gone: the file has been deleted or replaced", e);
      }
      open = now;
    }
    if (users++ == 0) {
      synchronized (IDLE) {
        IDLE.remove(this);
      }
    }
    return now;
  }

  private void leave() {
    boolean crowded = false;
    synchronized (this) {
      if (--users == 0) {
        synchronized (IDLE) {
          IDLE.add(this);
          crowded = IDLE.size() > MAX_IDLE;
        }
      }
    }
    if (file.isClosed()) {
      closeIfIdle();
    } else if (crowded) {
      closeIdle(scope -> true, MAX_IDLE);
    }
  }

  /** Closes the unused stores of some scopes, but for those used last. */
  static void closeIdle(Predicate<LinkedScope> which, int spared) {
    List<LinkedScope> idle;
    synchronized (IDLE) {
      idle = IDLE.stream().filter(which).toList();
    }
    idle.subList(0, Math.max(0, idle.size() - spared)).forEach(LinkedScope::closeIfIdle);
  }

  private void closeIfIdle() {
    if (open == null) {
      return; // Without waiting for a thread that is opening it, which may be waiting for this one.
    }
    Open idle;
    synchronized (this) {
      idle = open;
      if (idle == null || users > 0) {
        return;
      }
      open = null;
      synchronized (IDLE) {
        IDLE.remove(this);
      }
    }
    try {
      target.run(idle.store()::close);
    } catch (JvolException e) {
      file.log(Level.WARNING, "a linked file was not closed cleanly", e);
    }
  }

  /** Tells whether the link that led here still does. */
  boolean isCurrent() {
    if (identity.isDisplacedBy(FileIdentity.of(target)) || (outdated && mayGrow)) {
      return false;
    }
    try {
      Store store = target.call(this::enter).store();
      try {
        return target.call(() -> isCurrentIn(store));
      } finally {
        leave();
      }
    } catch (StaleException | NotFoundException | CorruptException e) {
      return false; // Opening the name anew tells what has become of it.
    }
  }

  private boolean isCurrentIn(Store store) {
    if (outdated) {
      Pin latest = Pin.latest(identity, store).pin();
      if (!Epochs.same(latest.epoch, epoch)) {
        latest.release();
        return false;
      }
      pin = latest;
      outdated = false;
      return true;
    }
    if (live) {
      return true; // Each flush of its writer makes another epoch, and yet the view goes on.
    }
    Epoch now = store.latest().epoch();
    if (!Epochs.same(now, newest)) {
      Epochs.find(store, epoch);
      newest = now;
    }
    return true;
  }

  /** Lets the epoch be pruned, and leaves it current only if it is still the newest. */
  void outdate() {
    outdated = true;
    unpin();
    closeIfIdle();
  }

  void unpin() {
    pin.release();
  }

  @Override
  <T> T withView(Function<StoreView, T> action) {
    pin.checkKept();
    StoreView view = enter().view();
    try {
      return action.apply(view);
    } finally {
      leave();
    }
  }

  @Override
  boolean isUndone(Epoch other) {
    Store store = enter().store();
    try {
      return Epochs.isUndone(store, other);
    } finally {
      leave();
    }
  }

  @Override
  ResolvedLocation target() {
    return target;
  }

  @Override
  FileIdentity identity() {
    return identity;
  }
}
