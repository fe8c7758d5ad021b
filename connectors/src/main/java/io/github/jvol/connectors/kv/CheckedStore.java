package io.github.jvol.connectors.kv;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.spi.Secrets;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@link KeyValueStore} whose failures are ours, and which honours {@code sync=false}. */
final class CheckedStore implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  interface Call<T> {
    T run() throws IOException;
  }

  private interface Action {
    void run() throws IOException;
  }

  /** A held lock. */
  interface Lock extends AutoCloseable {
    @Override
    void close();
  }

  private final KeyValueStore store;
  private final boolean durable;
  private final Secrets secrets;

  CheckedStore(KeyValueStore store, boolean durable, Secrets secrets) {
    this.secrets = secrets;
    this.store = store;
    this.durable = durable;
  }

  /** Hides a pending interrupt from the store, where it could close a channel that others use. */
  static <T> T call(String what, Secrets secrets, Call<T> call) {
    boolean interrupted = Thread.interrupted();
    try {
      return call.run();
    } catch (IOException | UncheckedIOException e) {
      throw secrets.mask(new StorageException("cannot " + what + ": " + e, e));
    } catch (JvolException e) {
      throw secrets.mask(e); // A failed clean-up is logged, and never reaches the API.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private <T> T call(String what, Call<T> call) {
    return call(what, secrets, call);
  }

  private void run(String what, Action action) {
    call(
        what,
        () -> {
          action.run();
          return what;
        });
  }

  byte @Nullable [] get(String key) {
    return call("read", () -> Optional.ofNullable(store.get(key))).orElse(null);
  }

  void put(String key, byte[] value) {
    run("write", () -> store.put(key, value));
  }

  void delete(String key) {
    run("delete", () -> store.delete(key));
  }

  Collection<String> list() {
    return call("list the keys", store::list);
  }

  void deleteAll(String prefix) {
    list().stream().filter(key -> key.startsWith(prefix)).forEach(this::delete);
  }

  void sync() {
    if (durable) {
      run("sync", store::sync);
    }
  }

  /** Makes the one change that decides an outcome, and syncs it. */
  void decide(Runnable change) {
    try {
      change.run();
      sync();
    } catch (RuntimeException e) {
      throw new UnknownOutcomeException(
          "the change may or may not have been stored: " + e.getMessage(), e);
    }
  }

  @Nullable Lock tryLock(String name) {
    Closeable held = call("lock", () -> Optional.ofNullable(store.tryLock(name))).orElse(null);
    return held == null ? null : () -> Cleanup.attempt(() -> run("unlock", held::close));
  }

  /** Takes a lock that others hold only briefly. The check runs before each wait, and may throw. */
  Lock awaitLock(String name, Runnable check) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    do {
      Lock lock = tryLock(name);
      if (lock != null) {
        return lock;
      }
      check.run();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
    } while (System.nanoTime() - deadline < 0);
    throw new BusyException("another handle is creating or deleting the file");
  }

  @Override
  public void close() {
    run("close the store", store::close);
  }
}
