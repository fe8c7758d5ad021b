package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.Epoch;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;

/**
 * Tells epochs apart. A backup has its file's history, so once one is put back, numbers are given
 * out a second time. Only the time then shows which epoch is meant.
 */
final class Epochs {
  private Epochs() {}

  /** Spelled out, since a record's own {@code equals} is slow until it has been compiled. */
  static boolean same(Epoch one, Epoch other) {
    return one.number() == other.number()
        && one.time().equals(other.time())
        && one.history().equals(other.history());
  }

  /**
   * Opens just that epoch.
   *
   * @throws StaleException if it has been pruned, or its number or history is now another's
   * @throws NotFoundException if the history is not that long
   */
  static StoreView find(Store store, Epoch epoch) {
    StoreView view = store.latest();
    if (view.epoch().history().equals(epoch.history()) && view.epoch().number() != epoch.number()) {
      view = view(store, epoch.number());
    }
    if (!same(view.epoch(), epoch)) {
      throw new StaleException(
          "epoch "
              + epoch.number()
              + " is from another history: the file has been replaced, restored from a backup, or"
              + " written by another library");
    }
    return view;
  }

  static StoreView view(Store store, long epoch) {
    return store.view(checkNumber(epoch));
  }

  static long checkNumber(long epoch) {
    if (epoch < 0) {
      throw new InvalidException("epochs are numbered from 0, so there is no epoch " + epoch);
    }
    return epoch;
  }

  /** Tells whether a backup has taken back an epoch of the store's history. */
  static boolean isUndone(Store store, Epoch epoch) {
    try {
      return !same(store.view(epoch.number()).epoch(), epoch);
    } catch (NotFoundException e) {
      return true;
    } catch (StaleException pruned) {
      return false;
    }
  }
}
