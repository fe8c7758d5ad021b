package io.github.jvol.collective;

import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The writes that one rank has yet to make, for all its files. They run in order, one at a time.
 */
final class WriteBacklog {
  private static final Map<Communicator, WriteBacklog> OF_RANK =
      Collections.synchronizedMap(new WeakHashMap<>());

  private record Held(long bytes, Runnable write) {}

  private final AtomicLong bytes = new AtomicLong();
  private final List<Held> held = new ArrayList<>();

  /** Each lets a batch follow the one before. The rank opens them if the executor has not yet. */
  private final Queue<CompletableFuture<Boolean>> gates = new ConcurrentLinkedQueue<>();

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
      CompletableFuture<Boolean> gate = new CompletableFuture<>();
      started = started.runAfterBoth(gate, () -> write(batch));
      gates.add(gate);
      try {
        Resources.ioExecutor().execute(this::openGates);
      } catch (RejectedExecutionException e) {
        openGates();
      }
    }
    return started;
  }

  /** Makes all writes before it returns. */
  void drain() {
    openGates();
    started.join();
    write(take());
  }

  private void openGates() {
    for (CompletableFuture<Boolean> gate = gates.poll(); gate != null; gate = gates.poll()) {
      gate.complete(true);
    }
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
