package io.github.jvol.spi;

import io.github.jvol.error.InvalidException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The memory and threads that all files and connectors share. An application may set them at any
 * time, best before it opens a file; work that is under way may finish with the old values.
 *
 * <p>A third of the memory is for running work ({@link MemoryLease}), a third for what is kept
 * between calls ({@link MemoryShare}), and a third for the cache of decoded chunks.
 */
public final class Resources {
  private static final long MIN_MEMORY = 1 << 20;
  private static final int MAX_THREADS = 1 << 15;

  /** Zero until first asked, so that a bad property is an ordinary error. */
  private static volatile long memory;

  private static volatile int threads;
  private static volatile @Nullable Executor given;

  /** Neither has a thread until it has a task. */
  private static final ThreadPoolExecutor WORKERS =
      new ThreadPoolExecutor(
          1, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), daemons("jvol-worker"));

  private static final Executor WAITERS = Executors.newCachedThreadPool(daemons("jvol-io"));

  static {
    // With a queue that has no bound, only the core size counts.
    WORKERS.setMaximumPoolSize(MAX_THREADS);
    WORKERS.allowCoreThreadTimeOut(true);
  }

  private Resources() {}

  /**
   * Returns the budget in bytes: what was set, or the system property {@code jvol.memory}, or three
   * quarters of the heap.
   */
  public static long memory() {
    if (memory == 0) {
      synchronized (Resources.class) {
        if (memory == 0) {
          long usual = Runtime.getRuntime().maxMemory() / 4 * 3;
          setMemory(property(Option.size("jvol.memory", MIN_MEMORY, ""), usual));
        }
      }
    }
    return memory;
  }

  /**
   * Sets the budget. A small one makes work slower, but never makes it fail.
   *
   * @param bytes at least 1 MiB; more than the heap counts as the heap
   */
  public static synchronized void setMemory(long bytes) {
    if (bytes < MIN_MEMORY) {
      throw new InvalidException(
          "the memory budget must be at least 1 MiB, not " + bytes + " bytes");
    }
    memory = Math.min(bytes, Runtime.getRuntime().maxMemory());
  }

  /**
   * Returns how many threads compute for one call, the caller's among them: what was set, or the
   * system property {@code jvol.threads}, or the number of cores.
   */
  public static int threads() {
    if (threads == 0) {
      synchronized (Resources.class) {
        if (threads == 0) {
          int cores = Runtime.getRuntime().availableProcessors();
          setThreads((int) property(Option.number("jvol.threads", 1, MAX_THREADS, ""), cores));
        }
      }
    }
    return threads;
  }

  /** Sets the number of threads. Our own pool has one fewer, for all calls together. */
  public static synchronized void setThreads(int count) {
    if (count < 1 || count > MAX_THREADS) {
      throw new InvalidException(
          "the number of threads must be 1 to " + MAX_THREADS + ", not " + count);
    }
    WORKERS.setCorePoolSize(Math.max(1, count - 1));
    threads = count;
  }

  /**
   * Has an executor take the place of our own pools. It may queue a task for any time, reject it or
   * run it on the caller, but its {@code execute} must not wait for room. It is never shut down.
   *
   * @param executor null to go back to our own pools
   */
  public static void setExecutor(@Nullable Executor executor) {
    given = executor;
  }

  /**
   * Returns the executor for tasks that compute. It may reject a task or never start it, so do the
   * work that is left on the calling thread, and wait only for tasks that have started.
   */
  public static Executor executor() {
    Executor executor = given;
    if (executor != null) {
      return executor;
    }
    return threads() == 1 ? Runnable::run : WORKERS;
  }

  /**
   * Returns the executor for tasks that mostly wait for a disk or a network, so that cores are no
   * limit. Bound their number yourself, and treat it as you would {@link #executor}.
   */
  public static Executor ioExecutor() {
    Executor executor = given;
    return executor != null ? executor : WAITERS;
  }

  private static long property(Option<Long> option, long otherwise) {
    String text = System.getProperty(option.key());
    return text == null ? otherwise : option.parse(text);
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
