package io.github.jvol.spi;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One holder's part of the {@linkplain Resources budget} for what it keeps between calls and can
 * let go, such as changes that wait to be stored. The holder says what it has, and stores some when
 * that is over its {@link #limit}. Nothing here waits, so a thread may have any number of shares.
 *
 * <p>A share that holds nothing costs nothing, and one that is dropped gives its bytes back when it
 * is collected. It is thread-safe.
 */
public final class MemoryShare {
  private static final AtomicLong TOTAL = new AtomicLong();
  private static final Set<Entry> HOLDERS = ConcurrentHashMap.newKeySet();
  private static final ReferenceQueue<MemoryShare> DROPPED = new ReferenceQueue<>();

  private static final class Entry extends PhantomReference<MemoryShare> {
    volatile long bytes;

    Entry(MemoryShare share) {
      super(share, DROPPED);
    }

    synchronized void set(long now) {
      if (bytes == 0 && now > 0) {
        HOLDERS.add(this);
      } else if (now == 0) {
        HOLDERS.remove(this);
      }
      TOTAL.addAndGet(now - bytes);
      bytes = now;
    }
  }

  private final Entry entry = new Entry(this);

  /** Creates a share that holds nothing. */
  public MemoryShare() {}

  /** Returns how many bytes all shares may hold together. */
  public static long capacity() {
    return Resources.memory() / 3;
  }

  /**
   * Returns how much this holder should keep at most: half of what the others leave, so that busy
   * holders come to equal parts and a newcomer finds room. Idle ones cannot be made to let go, so
   * it is never less than a quarter of an equal part.
   */
  public long limit() {
    return Math.max((capacity() - others()) / 2, least());
  }

  /** Says how many bytes the holder has now, whether or not they fit. Zero gives all back. */
  public void hold(long bytes) {
    try {
      if (MemoryLease.checked(bytes) != entry.bytes) {
        entry.set(bytes);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Holds so many bytes in all if the budget has room for them, even above the limit, or if nobody
   * else holds any. It suits something large that cannot be kept in part.
   */
  public boolean tryHold(long bytes) {
    synchronized (TOTAL) {
      long others = others();
      boolean fits = others <= 0 || bytes <= Math.max(capacity() - others, least());
      if (fits) {
        hold(bytes);
      }
      return fits;
    }
  }

  private long least() {
    return capacity() / 4 / Math.max(1, HOLDERS.size() + (entry.bytes == 0 ? 1 : 0));
  }

  private long others() {
    while (DROPPED.poll() instanceof Entry dropped) {
      dropped.set(0);
    }
    return TOTAL.get() - entry.bytes;
  }
}
