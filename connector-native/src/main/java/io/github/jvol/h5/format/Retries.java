package io.github.jvol.h5.format;

import io.github.jvol.error.CorruptException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads beside a writer whose writes are not atomic against them. What looks damaged may be half
 * written, so it counts as damaged only once it has stayed so.
 */
public final class Retries {
  private static final long PATIENCE_NANOS = 2_000_000_000;
  private static final long FIRST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 100_000_000;

  private Retries() {}

  static <T extends @Nullable Object> T run(Supplier<T> read, Runnable forget) {
    long start = System.nanoTime();
    for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
      // Taken before the read, so that a reader who was held up in it gets one more try.
      boolean last = System.nanoTime() - start > PATIENCE_NANOS;
      try {
        return read.get();
      } catch (CorruptException e) {
        if (last) {
          throw e;
        }
      }
      pause(pause);
      forget.run();
    }
  }

  /** Waits, also in a thread that has been interrupted, which it stays. */
  public static void pause(long nanos) {
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(nanos);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
