package io.github.jvol.collective;

import io.github.jvol.spi.Communicator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The writes that one rank has yet to make, for all its files. They run in order, one at a time.
 */
final class WriteBacklog {
  private static final Map<Communicator, WriteBacklog> OF_RANK =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "jvol-aggregator");
            thread.setDaemon(true);
            return thread;
          });

  private record Held(long bytes, Runnable write) {}

  private final AtomicLong bytes = new AtomicLong();
  private final List<Held> held = new ArrayList<>();
  private CompletableFuture<Void> started = CompletableFuture.completedFuture(null);

  static WriteBacklog of(Communicator rank) {
    return OF_RANK.computeIfAbsent(rank, key -> new WriteBacklog());
  }

  long bytes() {
    return bytes.get();
  }

  /** Holds a write that throws nothing, after making the earlier ones if there is no room. */
  void hold(long size, Runnable write, TwoPhaseSettings settings) {
    if (bytes.get() + size > settings.backlogBytes()) {
      drain();
    }
    bytes.addAndGet(size);
    held.add(new Held(size, write));
  }

  /** Starts the writes, and returns the future of their end. */
  CompletableFuture<Void> start(TwoPhaseSettings settings) {
    if (!settings.asynchdf5()) {
      drain();
    } else if (!held.isEmpty()) {
      Deque<Held> batch = take();
      started = started.thenRunAsync(() -> write(batch), THREADS);
    }
    return started;
  }

  /** Makes all writes before it returns. */
  void drain() {
    started.join();
    write(take());
  }

  private Deque<Held> take() {
    Deque<Held> batch = new ArrayDeque<>(held);
    held.clear();
    return batch;
  }

  private void write(Deque<Held> batch) {
    for (Held next = batch.poll(); next != null; next = batch.poll()) {
      next.write.run();
      bytes.addAndGet(-next.bytes);
    }
  }
}
