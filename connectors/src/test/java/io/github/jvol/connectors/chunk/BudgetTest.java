package io.github.jvol.connectors.chunk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.StorageException;
import io.github.jvol.spi.MemoryLease;
import io.github.jvol.spi.MemoryShare;
import io.github.jvol.spi.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BudgetTest {
  private static final long MIB = 1 << 20;
  private static final Executor NEW_THREAD = task -> new Thread(task).start();

  private final long memory = Resources.memory();
  private final int threads = Resources.threads();

  @BeforeEach
  void leaveFourMibForLeases() {
    Resources.setMemory(12 * MIB);
    Resources.setThreads(4);
  }

  @AfterEach
  void allHasBeenGivenBack() {
    try {
      // A helper closes its lease just after its last task.
      MemoryLease all = null;
      for (int i = 0; all == null && i < 1000; i++) {
        all = MemoryLease.tryTake(4 * MIB).orElse(null);
        LockSupport.parkNanos(1_000_000);
      }
      assertTrue(all != null, "a lease has leaked");
      all.close();
    } finally {
      Resources.setMemory(memory);
      Resources.setThreads(threads);
      Resources.setExecutor(null);
    }
  }

  private static void repeat(long bytes, int times, Runnable task) {
    Parallel.run(bytes, tasks -> IntStream.range(0, times).forEach(i -> tasks.accept(task)));
  }

  @Test
  void concurrentCallsShareTheBudget() {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    Runnable task =
        () -> {
          most.accumulateAndGet(running.incrementAndGet(), Math::max);
          LockSupport.parkNanos(200_000);
          running.decrementAndGet();
        };
    IntStream.range(0, 16)
        .mapToObj(i -> CompletableFuture.runAsync(() -> repeat(2 * MIB, 20, task), NEW_THREAD))
        .toList()
        .forEach(CompletableFuture::join);
    assertEquals(2, most.get());
  }

  @Test
  void nestedWorkEndsOnAnyExecutor() {
    Executor rejecting =
        task -> {
          throw new RejectedExecutionException();
        };
    List<Runnable> neverStarted = new ArrayList<>();
    for (Executor executor :
        List.of(NEW_THREAD, rejecting, Runnable::run, (Executor) neverStarted::add)) {
      Resources.setExecutor(executor);
      AtomicInteger done = new AtomicInteger();
      repeat(MIB, 20, () -> repeat(2 * MIB, 20, () -> repeat(100 * MIB, 2, done::incrementAndGet)));
      assertEquals(800, done.get());
    }
    assertFalse(neverStarted.isEmpty());
    neverStarted.forEach(Runnable::run);
  }

  @Test
  void oneThreadMeansTheCallers() {
    Resources.setThreads(1);
    Set<Thread> used = ConcurrentHashMap.newKeySet();
    repeat(1, 1000, () -> used.add(Thread.currentThread()));
    assertEquals(Set.of(Thread.currentThread()), used);
  }

  @Test
  void aFailureGivesItsMemoryBack() {
    Runnable failing =
        () -> {
          throw new StorageException("disk full");
        };
    assertThrows(StorageException.class, () -> repeat(MIB, 100, failing));
  }

  @Test
  void aHolderMayWaitForAnInterruptedThreadThatNeedsMemory() {
    MemoryLease all = MemoryLease.take(4 * MIB);
    try (all) {
      assertTrue(MemoryLease.tryTake(1).isEmpty());
      assertTrue(
          CompletableFuture.supplyAsync(
                  () -> {
                    Thread.currentThread().interrupt();
                    MemoryLease.take(MIB).close();
                    return Thread.interrupted();
                  },
                  NEW_THREAD)
              .join());
    }
  }

  @Test
  void sharesLeaveRoomForEachOther() {
    // Large enough that what other tests have dropped does not count.
    Resources.setMemory(memory);
    long capacity = MemoryShare.capacity();
    List<MemoryShare> shares = IntStream.range(0, 7).mapToObj(i -> new MemoryShare()).toList();
    for (int round = 0; round < 20; round++) {
      shares.forEach(share -> share.hold(share.limit()));
    }
    shares.forEach(share -> assertEquals(capacity / 8.0, (double) share.limit(), capacity / 80.0));
    assertFalse(new MemoryShare().tryHold(capacity / 2));
    shares.forEach(share -> share.hold(0));
    assertEquals(capacity / 2.0, (double) shares.get(0).limit(), capacity / 20.0);
  }

  @Test
  void badSettingsAreRefused() {
    assertThrows(InvalidException.class, () -> Resources.setMemory(64));
    assertThrows(InvalidException.class, () -> Resources.setThreads(0));
    assertThrows(InvalidException.class, () -> MemoryLease.take(-1));
  }
}
