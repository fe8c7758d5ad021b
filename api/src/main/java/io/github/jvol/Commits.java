package io.github.jvol;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A handle as the file's writer: its transaction, and all else that needs the writer's lock. */
final class Commits {
  private final JvolFile file;
  private final OpenEpochs open;
  private final boolean writable;

  /** Whether the handle makes a file of a create-only connector. */
  final boolean createOnly;

  /** Whether a file of that kind has had its one transaction. */
  private final AtomicBoolean begun = new AtomicBoolean();

  private final AtomicReference<@Nullable TransactionScope> transaction = new AtomicReference<>();
  private final Turns turns;

  /**
   * Shared while a transaction begins or another change runs, so that the store is not closed under
   * either.
   */
  private final ReadWriteLock using = new ReentrantReadWriteLock();

  Commits(JvolFile file, OpenEpochs open, boolean writable, boolean createOnly) {
    this.file = file;
    this.open = open;
    this.writable = writable;
    this.createOnly = createOnly;
    turns = Turns.at(file.target(), open.current().epoch.history());
  }

  /** Stores the options that the file remembers, where they differ. */
  void remember() {
    if (!writable || createOnly) {
      return;
    }
    Store store = open.store();
    Optional<Duration> age = file.target().request().option(Options.RETAIN_FOR);
    if (age.isPresent() && !age.get().equals(History.marks(store).retainFor())) {
      change(() -> History.require(store, "retain-for").retainFor(age.get()));
    }
    Optional<Long> retain = file.target().request().option(Options.RETAIN);
    if (retain.isPresent() && retain.get() != store.retention()) {
      change(() -> store.retain(retain.get()));
    }
  }

  boolean isWriting() {
    return transaction.get() != null;
  }

  private void checkWritable() {
    if (!writable) {
      throw new DeniedException(
          "the file is open for reading; open it with Jvol.edit to change it");
    }
  }

  private void checkEditable() {
    checkWritable();
    if (createOnly) {
      throw Descriptor.createOnlyRefusal();
    }
  }

  /** Takes the handle's turn, which the caller releases. */
  private <T> T take(Supplier<T> attempt) {
    return turns.take(
        file::checkOpen,
        () -> {
          Lock lock = using.readLock();
          lock.lock();
          try {
            file.checkOpen();
            return attempt.get();
          } finally {
            lock.unlock();
          }
        });
  }

  /** Makes a change that is no commit, in its turn. */
  void change(Runnable change) {
    checkEditable();
    take(
        () -> {
          change.run();
          return true;
        });
    turns.release();
  }

  TransactionScope begin(CommitNote note) {
    checkWritable();
    History.check(open.store(), note);
    if (createOnly && begun.getAndSet(true)) {
      throw Descriptor.createOnlyRefusal();
    }
    TransactionScope scope =
        take(
            () -> {
              TransactionScope started = new TransactionScope(file, open.store().begin());
              transaction.set(started);
              return started;
            });
    if (file.isClosed()) {
      scope.end();
      file.checkOpen();
    }
    return scope;
  }

  /** Notes the end of a transaction, once. */
  void ended(TransactionScope scope) {
    transaction.compareAndSet(scope, null);
    turns.release();
  }

  long update(CommitNote note, Consumer<Group> changes) {
    TransactionScope scope = file.call(() -> begin(note));
    try {
      if (!note.isEmpty()) {
        scope.describe(note);
      }
      turns.updating(() -> changes.accept(scope.root()));
      return commit(scope);
    } finally {
      scope.endQuietly();
    }
  }

  long commit(TransactionScope scope) {
    EpochScope from = open.current();
    turns.keep(); // Or a line of writers would never let a prune in.
    try {
      StoreView view = file.target().call(scope::commit);
      return createOnly ? publishMade(from) : committed(from, view);
    } finally {
      turns.release();
    }
  }

  private long committed(EpochScope from, StoreView view) {
    long number;
    try {
      number = view.epoch().number();
    } catch (RuntimeException e) {
      throw file.target()
          .locate(
              new UnknownOutcomeException(
                  "the commit returned, but its epoch cannot be read: " + e.getMessage(), e),
              null);
    }
    // The epoch exists now, so nothing below may make the caller think that the commit failed.
    try {
      open.advanceTo(from, view);
      Store store = open.store();
      boolean prunes =
          store.versions().filter(Versions::mayRetainByAge).isPresent() || store.retention() > 0;
      Marks marks = prunes ? History.marks(store) : Marks.NONE;
      long keep = store.retention();
      if (keep > 0 || !marks.retainFor().isZero()) {
        long oldest = oldestKept(keep, marks.retainFor(), marks);
        if (oldest > 0 || marks.retainFor().isZero()) {
          pruneBelow(oldest);
        }
      }
    } catch (BusyException e) {
      file.log(Level.DEBUG, "the next writer will prune", e);
    } catch (RuntimeException e) {
      file.log(Level.WARNING, "the commit succeeded, but old epochs were not pruned", e);
    }
    return number;
  }

  /** Publishes a file of a create-only connector, and moves to what its readers will find. */
  private long publishMade(EpochScope from) {
    open.publish();
    return file.target()
        .call(
            () -> {
              try {
                return open.advance(from, open.pinLatest()).number();
              } catch (JvolException e) {
                throw new UnknownOutcomeException(
                    "the file was published, but cannot be read: " + e.reason(), e);
              }
            });
  }

  long restore(long epoch, CommitNote note) {
    checkEditable();
    Store store = open.store();
    History.check(store, note);
    Epochs.checkNumber(epoch);
    Optional<Versions> versions = store.versions();
    if (versions.isEmpty()) {
      try (Snapshot old = file.at(epoch)) {
        return update(note, root -> History.copyBack(old.root(), root));
      }
    }
    EpochScope from = open.current();
    StoreView view = take(() -> versions.get().restore(epoch, note));
    try {
      return committed(from, view);
    } finally {
      turns.release();
    }
  }

  long prune(long keep, Duration age) {
    checkEditable();
    if (keep < 1) {
      throw new InvalidException("at least 1 epoch must be kept, not " + keep);
    } else if (age.isNegative()) {
      throw new InvalidException("epochs cannot be kept for a negative time");
    }
    change(
        () -> {
          open.advance(open.current(), open.pinLatest());
          pruneBelow(oldestKept(keep, age, History.marks(open.store())));
        });
    try {
      shorten();
      return open.store().epochs().get(0).number();
    } catch (StorageException e) {
      throw new StorageException("the epochs are pruned, but then: " + e.reason(), e);
    }
  }

  private void shorten() {
    try {
      open.store().versions().ifPresent(versions -> change(versions::shorten));
    } catch (BusyException e) {
      file.log(Level.DEBUG, "the epochs are pruned, and the next prune will shorten the file", e);
    }
  }

  private long oldestKept(long keep, Duration age, Marks marks) {
    return marks.spare(
        History.oldestWanted(open.store(), open.current().epoch.number(), keep, age));
  }

  private void pruneBelow(long oldestKept) {
    open.current().pin.pins.prune(oldestKept, open.store()::prune);
  }

  /** Makes the file of a create-only connector that has had no transaction. */
  void finish() {
    if (createOnly && !begun.get() && !file.isClosed()) {
      update(CommitNote.NONE, root -> {});
    }
  }

  /** Waits for changes that are under way, and discards the transaction. The file is closed. */
  void close() {
    TransactionScope scope;
    Lock lock = using.writeLock();
    lock.lock();
    try {
      scope = transaction.get();
    } finally {
      lock.unlock();
    }
    if (scope != null) {
      new Transaction(scope).close();
    }
  }
}
