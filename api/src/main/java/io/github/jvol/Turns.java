package io.github.jvol;

import io.github.jvol.error.BusyException;
import io.github.jvol.spi.Options;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a handle waits to be the writer, under {@link Options#WAIT}.
 *
 * <p>The threads of a process stand in one line for each file, and only the first asks the
 * connector. Processes have nothing in common but the connector's lock, so they poll, the more
 * often the longer they have waited. One that keeps the lock busy leaves gaps for them.
 */
final class Turns {
  private static final long FIRST_POLL = Duration.ofMillis(4).toNanos();
  private static final long LAST_POLL = FIRST_POLL / 8;

  /** After writing for a slice of time, a process leaves a gap that is longer than any poll. */
  private static final long SLICE = Duration.ofMillis(100).toNanos();

  private static final long GAP = Duration.ofMillis(6).toNanos();

  private record Key(String file, @Nullable UUID history) {}

  /** Each line holds its key, and lasts as long as a handle uses it. */
  private static final Map<Key, WeakReference<Line>> LINES = new WeakHashMap<>();

  private static final class Line {
    final Key key;
    final Queue<Thread> waiting = new ConcurrentLinkedQueue<>();

    /** The thread that is inside an update, and so would wait for itself. */
    volatile @Nullable Thread updating;

    private int holds;
    private long busySince = System.nanoTime();
    private long freeSince = busySince - GAP;

    Line(Key key) {
      this.key = key;
    }

    /** Returns how long the first in line should hold back; if that is not positive, it may ask. */
    synchronized long delay(long now) {
      if (holds > 0) {
        return SLICE;
      } else if (now - freeSince >= GAP) {
        busySince = now;
        return 0;
      }
      return now - busySince > SLICE ? freeSince + GAP - now : 0;
    }

    synchronized void hold(int more) {
      holds += more;
      if (holds == 0) {
        freeSince = System.nanoTime();
        LockSupport.unpark(waiting.peek());
      }
    }
  }

  private final Duration patience;

  /** Null if the handle does not wait. */
  private final @Nullable Line line;

  private Turns(Duration patience, @Nullable Line line) {
    this.patience = patience;
    this.line = line;
  }

  /** Returns the turns at a file, whose history is null if it has not been opened. */
  static Turns at(ResolvedLocation target, @Nullable UUID history) {
    Duration patience = target.request().option(Options.WAIT).orElse(Duration.ZERO);
    if (patience.isZero()) {
      return new Turns(patience, null);
    }
    Key key = new Key(FileIdentity.of(target).aliases().get(0), history);
    if (history == null) {
      return new Turns(patience, new Line(key)); // Like names may be different files.
    }
    synchronized (LINES) {
      WeakReference<Line> known = LINES.get(key);
      Line line = known == null ? null : known.get();
      if (line == null) {
        line = new Line(key);
        LINES.remove(key);
        LINES.put(line.key, new WeakReference<>(line));
      }
      return new Turns(patience, line);
    }
  }

  /** Waits for something that may be refused as busy before any file is open. */
  static <T> T await(ResolvedLocation target, Supplier<T> attempt) {
    return target.call(() -> at(target, null).take(() -> {}, attempt));
  }

  /**
   * Does something as soon as it is not refused as busy, and keeps the turn until {@link #release}.
   *
   * @param check runs after each wait, and may end it by throwing
   */
  <T> T take(Runnable check, Supplier<T> attempt) {
    Thread self = Thread.currentThread();
    if (line == null || line.updating == self) {
      return held(attempt);
    }
    long start = System.nanoTime();
    BusyException refusal = null;
    line.waiting.add(self);
    try {
      while (true) {
        long now = System.nanoTime();
        long left = patience.toNanos() - (now - start);
        boolean last = left <= 0 || self.isInterrupted();
        long pause = SLICE;
        if (line.waiting.peek() == self) {
          pause = line.delay(now);
          if (pause <= 0 || last) {
            try {
              return held(attempt);
            } catch (BusyException e) {
              refusal = e;
              long poll = Math.max(LAST_POLL, FIRST_POLL / (1 + (now - start) / SLICE));
              pause = ThreadLocalRandom.current().nextLong(poll / 2, poll);
            }
          }
        }
        if (last) {
          throw givenUp(left > 0, refusal);
        }
        LockSupport.parkNanos(Math.min(pause, left));
        check.run();
      }
    } finally {
      line.waiting.remove(self);
      LockSupport.unpark(line.waiting.peek());
    }
  }

  private <T> T held(Supplier<T> attempt) {
    T result = attempt.get();
    keep();
    return result;
  }

  private BusyException givenUp(boolean interrupted, @Nullable BusyException refusal) {
    String reason =
        (refusal == null ? "other writers are ahead" : refusal.reason())
            + (interrupted
                ? "; the wait was interrupted"
                : "; waited " + patience.toMillis() + " ms for a turn");
    return refusal == null ? new BusyException(reason) : new BusyException(reason, refusal);
  }

  /** Makes the turn last for one more {@link #release}. */
  void keep() {
    if (line != null) {
      line.hold(1);
    }
  }

  void release() {
    if (line != null) {
      line.hold(-1);
    }
  }

  /** Runs the user's changes. A writer that they start themselves fails at once. */
  void updating(Runnable changes) {
    if (line == null) {
      changes.run();
      return;
    }
    line.updating = Thread.currentThread();
    try {
      changes.run();
    } finally {
      line.updating = null;
    }
  }
}
