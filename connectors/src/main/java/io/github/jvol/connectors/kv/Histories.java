package io.github.jvol.connectors.kv;

import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.NotFoundException;
import java.util.HashSet;
import java.util.Set;

/**
 * Decides which history is the file, and deletes the others: replaced ones, and those whose creator
 * gave up or died. A creator holds the lock of its history's name until it has published.
 */
@SuppressWarnings("try") // Locks are held, not used.
final class Histories {
  private static final String WRITER = "writer";

  /** A key that exists while other histories may, so that writers need not list; and its lock. */
  private static final String OTHERS = "jvol-others";

  private final CheckedStore backend;

  Histories(CheckedStore backend) {
    this.backend = backend;
  }

  static NotFoundException missing() {
    return new NotFoundException("there is no such file");
  }

  private static BusyException busy() {
    return new BusyException("another writer has a transaction open on the file");
  }

  private boolean exists() {
    return backend.get(HeadRecord.KEY) != null;
  }

  void checkFree(boolean replace) {
    if (!replace && exists()) {
      throw new AlreadyExistsException("the file exists");
    }
  }

  CheckedStore.Lock lockWriter() {
    CheckedStore.Lock lock = backend.tryLock(WRITER);
    if (lock == null) {
      throw busy();
    }
    return lock;
  }

  /** Makes a change after which there is a history beside the file's. */
  void leavingOthers(Runnable change) {
    try (CheckedStore.Lock lock = backend.awaitLock(OTHERS, () -> {})) {
      backend.put(OTHERS, new byte[] {1});
      backend.sync();
      change.run();
    }
  }

  void publish(HeadRecord head, boolean replace) {
    // Without a file there is no transaction, so the lock's holder is a rival that will be quick.
    Runnable check =
        () -> {
          checkFree(replace);
          if (exists()) {
            throw busy();
          }
        };
    try (CheckedStore.Lock lock = backend.awaitLock(WRITER, check)) {
      checkFree(replace);
      backend.sync();
      head.commit(backend);
    }
  }

  void deleteFile() {
    if (!exists()) {
      Cleanup.attempt(this::sweep);
      throw missing();
    }
    try (CheckedStore.Lock lock = lockWriter()) {
      if (!exists()) {
        throw missing();
      }
      leavingOthers(() -> backend.decide(() -> backend.delete(HeadRecord.KEY)));
    }
    Cleanup.attempt(this::sweep);
  }

  /** Deletes the histories that are not the file and never will be. */
  void sweep() {
    if (backend.get(OTHERS) == null) {
      return;
    }
    for (String other : others()) {
      try (CheckedStore.Lock dead = backend.tryLock(other)) {
        // Its creator may have published it since it was listed.
        if (dead != null && !other.equals(current())) {
          backend.sync();
          backend.deleteAll(other + "-");
        }
      }
    }
    try (CheckedStore.Lock lock = backend.tryLock(OTHERS)) {
      if (lock != null && others().isEmpty()) {
        backend.sync();
        backend.delete(OTHERS);
      }
    }
  }

  private Set<String> others() {
    Set<String> names = new HashSet<>();
    backend.list().forEach(key -> HistoryKeys.ownerOf(key).ifPresent(names::add));
    names.remove(current());
    return names;
  }

  private String current() {
    HeadRecord head = HeadRecord.read(backend);
    return head == null ? "" : HistoryKeys.nameOf(head.history());
  }
}
