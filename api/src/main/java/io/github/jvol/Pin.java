package io.github.jvol;

import io.github.jvol.error.StaleException;
import io.github.jvol.model.Epoch;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Keeps this process from pruning one epoch, until it is released. */
final class Pin {
  /** A view, and the pin of its epoch. */
  record Pinned(StoreView view, Pin pin) {}

  final Epoch epoch;
  final Pins pins;

  private final AtomicBoolean held = new AtomicBoolean(true);

  private Pin(Epoch epoch, Pins pins) {
    this.epoch = epoch;
    this.pins = pins;
  }

  /** Returns null if this process has just pruned the view's epoch. */
  static @Nullable Pinned of(FileIdentity file, Store store, StoreView view) {
    Epoch epoch = view.epoch();
    Pins pins = Pins.pin(file, epoch);
    if (pins == null) {
      return null;
    }
    Pin pin = new Pin(epoch, pins);
    if (pins.isPruned(epoch.number())) {
      // Either the prune came after the view was opened, or a backup has brought the epoch back.
      try {
        store.view(epoch.number());
      } catch (RuntimeException e) {
        pin.release();
        if (e instanceof StaleException) {
          return null;
        }
        throw e;
      }
      pins.revive(epoch.number());
    }
    return new Pinned(view, pin);
  }

  /** A second try is needed only if another thread commits and prunes between the two steps. */
  static Pinned latest(FileIdentity file, Store store) {
    long refused = -1;
    while (true) {
      StoreView view = store.latest();
      Pinned pinned = of(file, store, view);
      if (pinned != null) {
        return pinned;
      }
      if (view.epoch().number() == refused) {
        throw new StaleException(
            "the newest epoch, " + refused + ", is one that this process has pruned");
      }
      refused = view.epoch().number();
    }
  }

  void release() {
    if (held.getAndSet(false)) {
      pins.unpin(epoch.number());
    }
  }

  void checkKept() {
    if (pins.isPruned(epoch.number())) {
      throw new StaleException("epoch " + epoch.number() + " has been pruned");
    }
  }
}
