package io.github.jvol.tools.concat;

import io.github.jvol.connectors.chunk.Parallel;
import io.github.jvol.spi.MemoryLease;
import io.github.jvol.spi.Resources;
import java.util.function.IntConsumer;

/** Numbered tasks, on all cores. */
final class Tasks {
  /** The memory that a task can take without costing a core its work. */
  static final long ORDINARY_BYTES = MemoryLease.capacity() / Resources.threads();

  private Tasks() {}

  /**
   * Runs tasks, and returns when all have ended or one has failed.
   *
   * @param bytesEach the memory that one needs; large ones get fewer threads
   * @param started told on this thread of each task that has been handed out
   */
  static void run(long bytesEach, int count, IntConsumer task, IntConsumer started) {
    Parallel.run(
        bytesEach,
        tasks -> {
          for (int i = 0; i < count; i++) {
            int number = i;
            tasks.accept(() -> task.accept(number));
            started.accept(number);
          }
        });
  }
}
