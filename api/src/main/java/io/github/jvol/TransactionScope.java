package io.github.jvol;

import io.github.jvol.error.ClosedException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open transaction. It lets one call through at a time, and none after a failed change. */
final class TransactionScope extends Scope {
  final NetcdfUpkeep netcdf = new NetcdfUpkeep(this);

  private final StoreTransaction transaction;
  private boolean ended;
  private @Nullable Throwable failure;
  private volatile long removals;

  TransactionScope(JvolFile file, StoreTransaction transaction) {
    super(file);
    this.transaction = transaction;
  }

  private void check() {
    if (ended) {
      throw new ClosedException("the transaction has ended");
    }
    if (failure != null) {
      throw new ClosedException(
          "the transaction can only be discarded, since a change failed: " + failure.getMessage(),
          failure);
    }
  }

  // Each call of the API passes here several times, and until the JIT compiler has finished, a
  // lambda that captures values costs more than the lines that these methods share.

  @Override
  synchronized <T> T read(String path, Function<StoreView, T> action) {
    try {
      check();
      return action.apply(transaction);
    } catch (RuntimeException e) {
      throw locate(e, path);
    }
  }

  @Override
  synchronized <T> T read(Handle object, Function<StoreView, T> action) {
    checkAlive(object);
    return read(object.label(), action);
  }

  @Override
  synchronized <T> T writing(Handle object, Supplier<T> action) {
    checkAlive(object);
    return writing(object.label(), action);
  }

  private void checkAlive(Handle object) {
    if (object.mayBeDeleted()) {
      read(object.label(), object::checkAlive);
    }
  }

  @Override
  synchronized <T> T change(String path, Function<StoreTransaction, T> action) {
    boolean begun = false;
    try {
      check();
      begun = true;
      return action.apply(transaction);
    } catch (RuntimeException e) {
      failure = begun ? e : failure;
      throw locate(e, path);
    } catch (Error e) {
      failure = e;
      throw e;
    }
  }

  @Override
  synchronized <T> T writing(String path, Supplier<T> action) {
    try {
      check();
      return action.get();
    } catch (RuntimeException e) {
      throw locate(e, path);
    }
  }

  @Override
  long removals() {
    return removals;
  }

  @Override
  synchronized void noteRemoval() {
    removals++;
  }

  @Override
  boolean isFrozen() {
    return false;
  }

  void describe(CommitNote note) {
    edit(
        "/",
        () -> {
          Store store = file.open.store();
          History.check(store, note);
          if (store.versions().isPresent()) {
            apply("/", same -> same.describe(note));
          }
        });
  }

  /** Commits and ends, whatever the outcome. */
  synchronized StoreView commit() {
    try {
      check();
      return transaction.commit();
    } finally {
      endQuietly();
    }
  }

  /** Ends the transaction where a failure to close it must not hide the outcome. */
  void endQuietly() {
    try {
      end();
    } catch (RuntimeException e) {
      file.log(System.Logger.Level.WARNING, "a transaction could not be closed", e);
    }
  }

  /** Ends the transaction, and tells whether it was still open. */
  synchronized boolean end() {
    if (ended) {
      return false;
    }
    ended = true;
    try {
      transaction.close();
    } finally {
      file.commits.ended(this);
    }
    return true;
  }
}
