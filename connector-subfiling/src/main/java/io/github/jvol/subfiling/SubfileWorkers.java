package io.github.jvol.subfiling;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Works on several subfiles at once. The threads mostly wait for disks, so cores are no limit. */
final class SubfileWorkers {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "jvol-subfile");
            thread.setDaemon(true);
            return thread;
          });

  private SubfileWorkers() {}

  /**
   * Runs the tasks numbered below {@code count} on at most so many threads, the caller's among
   * them. It returns, or throws a failure, only when none is at work, even if it is interrupted.
   */
  static void run(int count, int threads, IntConsumer task) {
    AtomicInteger next = new AtomicInteger();
    Runnable share =
        () -> {
          for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
            task.accept(i);
          }
        };
    int used = Math.min(count, threads);
    if (used <= 1) {
      share.run();
      return;
    }
    CompletableFuture<?>[] shares = new CompletableFuture<?>[used];
    for (int i = 0; i < used; i++) {
      shares[i] = CompletableFuture.runAsync(share, i < used - 1 ? THREADS : Runnable::run);
    }
    try {
      CompletableFuture.allOf(shares).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }
}
