package io.github.jvol.connectors.kv;

import com.google.common.base.Throwables;
import io.github.jvol.spi.MemoryShare;
import io.github.jvol.spi.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A draft's puts. Those to a slow store go on behind the writer, within a share of the memory, and
 * a failure is thrown by a later call. It is thread-safe, and rests on no thread but its callers'.
 */
final class Uploads {
  private static final long MAX_BYTES = 64 << 20;
  private static final int MAX_DROPPED = 256;

  private final CheckedStore backend;

  /** What has not been stored yet, where the history's readers find it. */
  private final Map<String, byte[]> unsent;

  private final MemoryShare share = new MemoryShare();
  private final Deque<Map.Entry<String, byte[]>> waiting = new ArrayDeque<>();
  private final List<String> dropped = new ArrayList<>();
  private long bytes;
  private int running;
  private int helpers;
  private @Nullable Throwable failure;

  Uploads(HistoryKeys history) {
    backend = history.backend;
    unsent = history.unsent;
  }

  void put(String key, byte[] value) {
    int limit = backend.changesInFlight();
    if (limit == 1) {
      backend.put(key, value);
      unsent.remove(key);
      return;
    }
    long room = Math.min(MAX_BYTES, share.limit() / 2);
    workUntil(() -> bytes == 0 || (bytes + value.length <= room && waiting.size() < limit));
    synchronized (this) {
      throwFailure();
      unsent.put(key, value);
      waiting.add(Map.entry(key, value));
      bytes += value.length;
      share.hold(bytes);
      if (helpers >= limit) {
        return;
      }
      helpers++;
    }
    try {
      Resources.ioExecutor().execute(this::help);
    } catch (RejectedExecutionException e) {
      synchronized (this) {
        helpers--;
      }
    }
  }

  /** Deletes a key that was put here, now or by the next {@link #finish}. */
  void delete(String key) {
    boolean later;
    boolean many;
    synchronized (this) {
      later = bytes > 0 || backend.changesInFlight() > 1;
      if (later) {
        dropped.add(key);
      }
      many = dropped.size() >= MAX_DROPPED;
    }
    if (!later) {
      backend.delete(key);
    } else if (many) {
      finish();
    }
  }

  /** Returns once everything is stored or deleted. */
  void finish() {
    List<String> keys;
    synchronized (this) {
      keys = List.copyOf(dropped);
      dropped.clear();
    }
    workUntil(() -> bytes == 0);
    throwFailure();
    backend.deleteAll(keys);
  }

  /** Gives up what has not started, and waits for the rest. */
  void cancel() {
    dropWaiting();
    workUntil(() -> bytes == 0);
  }

  private synchronized void dropWaiting() {
    while (!waiting.isEmpty()) {
      release(waiting.remove());
    }
  }

  private synchronized void release(Map.Entry<String, byte[]> put) {
    unsent.remove(put.getKey());
    bytes -= put.getValue().length;
    share.hold(bytes);
    notifyAll();
  }

  private void help() {
    while (true) {
      Map.Entry<String, byte[]> put;
      synchronized (this) {
        put = waiting.poll();
        if (put == null) {
          helpers--;
          return;
        }
        running++;
      }
      send(put);
    }
  }

  /** Waits through interrupts, and only for puts that have started. */
  private void workUntil(BooleanSupplier done) {
    boolean interrupted = false;
    while (true) {
      Map.Entry<String, byte[]> put;
      synchronized (this) {
        while (!done.getAsBoolean() && running > 0 && (waiting.isEmpty() || running >= helpers)) {
          try {
            wait();
          } catch (InterruptedException e) {
            interrupted = true;
          }
        }
        if (done.getAsBoolean()) {
          break;
        }
        put = waiting.remove();
        running++;
      }
      send(put);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void send(Map.Entry<String, byte[]> put) {
    try {
      backend.put(put.getKey(), put.getValue());
    } catch (RuntimeException | Error e) {
      synchronized (this) {
        failure = failure == null ? e : failure;
        dropWaiting();
      }
    } finally {
      synchronized (this) {
        running--;
        release(put);
      }
    }
  }

  synchronized void throwFailure() {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
    }
  }
}
