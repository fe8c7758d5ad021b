package io.github.jvol.daos.sim;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.connectors.kv.FileLocks;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StorageException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** The files of a pool, and how they first come to be. */
record PoolFolder(Path path) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  Path service() {
    return path.resolve("pool.db");
  }

  Path target(int index) {
    return path.resolve("target-" + index + ".db");
  }

  /** Returns the file that a connection keeps locked, to show that its process lives. */
  Path session(String id) {
    return path.resolve("sessions").resolve(UUID.fromString(id) + ".lock");
  }

  private Path unfinished() {
    return path.resolve("pool.new");
  }

  boolean exists() {
    // In this order, a pool that another process is finishing is never taken for a damaged one.
    boolean hasTargets = Files.exists(target(0)) && !Files.exists(unfinished());
    boolean hasService = Files.exists(service());
    if (hasTargets && !hasService) {
      throw new CorruptException("the pool " + path + " has targets, but its pool.db is missing");
    }
    return hasService;
  }

  /** Makes the pool, unless it exists or another process makes it meanwhile. */
  void ensure(int targets) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!exists()) {
      try (Closeable lock = FileLocks.tryLock(path.resolve("create.lock"))) {
        if (lock == null && System.nanoTime() - deadline > 0) {
          throw new BusyException("another process is still making the pool " + path);
        } else if (lock == null) {
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
        } else if (!exists()) {
          create(targets);
        }
      } catch (IOException e) {
        throw new StorageException("cannot make the pool " + path + ": " + e, e);
      }
    }
  }

  /** The service's file is made first and named last, so it marks an attempt that was cut short. */
  private void create(int targets) throws IOException {
    if (Files.exists(unfinished())) {
      for (int index = SimulatedPool.MAX_TARGETS - 1; index >= 0; index--) {
        deleteDatabase(target(index));
      }
      deleteDatabase(unfinished());
    }
    String uuid = UUID.randomUUID().toString();
    PoolService.create(unfinished(), uuid, targets);
    for (int index = 0; index < targets; index++) {
      TargetDatabase.create(target(index), uuid, index);
    }
    LocalFiles.syncFolder(path);
    Files.move(unfinished(), service(), StandardCopyOption.ATOMIC_MOVE);
    LocalFiles.syncFolder(path);
    LocalFiles.syncFolder(path.resolve(".."));
  }

  private static void deleteDatabase(Path file) throws IOException {
    for (String suffix : List.of("-journal", "-wal", "-shm", "")) {
      Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
    }
  }
}
