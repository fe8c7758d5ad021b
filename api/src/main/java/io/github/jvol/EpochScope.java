package io.github.jvol;

import io.github.jvol.error.ClosedException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.Epoch;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.util.function.Function;

/** An epoch of a handle's own file. It is readable until closed or pruned. */
final class EpochScope extends FrozenScope {
  final Store store;
  final StoreView view;
  final Epoch epoch;
  final Pin pin;

  private volatile boolean closed;

  EpochScope(JvolFile file, Store store, Pin.Pinned pinned) {
    super(file);
    this.store = store;
    view = pinned.view();
    pin = pinned.pin();
    epoch = pin.epoch;
  }

  void close() {
    closed = true;
    pin.release();
  }

  @Override
  <T> T withView(Function<StoreView, T> action) {
    if (closed) {
      throw new ClosedException("the snapshot is closed");
    }
    if (!file.open.uses(store)) {
      throw new StaleException(
          "epoch " + epoch.number() + " is gone: a backup has replaced the file");
    }
    pin.checkKept();
    return action.apply(view);
  }
}
