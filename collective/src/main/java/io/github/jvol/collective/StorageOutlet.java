package io.github.jvol.collective;

import io.github.jvol.error.ClosedException;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.PartWriter.Parcel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's way to storage within a transaction. It joins when it first has something to write.
 */
final class StorageOutlet {
  private final Supplier<PartWriter> joiner;
  private final WriteBacklog backlog;
  private final Consumer<Statistics> counter;
  private @Nullable PartWriter writer;
  private volatile @Nullable Throwable failure;

  StorageOutlet(Supplier<PartWriter> joiner, WriteBacklog backlog, Consumer<Statistics> counter) {
    this.joiner = joiner;
    this.backlog = backlog;
    this.counter = counter;
  }

  synchronized PartWriter writer() {
    if (writer == null) {
      writer = joiner.get();
    }
    return writer;
  }

  void write(List<Parcel> parcels) {
    parcels.forEach(writer()::write);
    counter.accept(new Statistics(0, parcels.size(), bytesOf(parcels), 0));
  }

  private static long bytesOf(List<Parcel> parcels) {
    return parcels.stream().mapToLong(parcel -> parcel.bytes().limit()).sum();
  }

  /** Keeps parcels for the next flush, or until their room is needed. */
  void hold(List<Parcel> parcels, TwoPhaseSettings settings) {
    if (!parcels.isEmpty()) {
      backlog.hold(bytesOf(parcels), () -> writeUnlessFailed(parcels), settings);
    }
    check();
  }

  private void writeUnlessFailed(List<Parcel> parcels) {
    try {
      if (failure == null) {
        write(parcels);
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  long heldBytes() {
    return backlog.bytes();
  }

  CompletableFuture<Void> start(TwoPhaseSettings settings) {
    return backlog.start(settings).thenRun(this::check);
  }

  void drain() {
    backlog.drain();
    check();
  }

  /** Writes what is left, durably. */
  void finish() {
    drain();
    release();
  }

  /** Drops what has not been written, and returns once nothing is being written. */
  void stop() {
    if (failure == null) {
      failure = new ClosedException("the transaction has failed");
    }
    backlog.drain();
    try {
      release();
    } catch (RuntimeException e) {
      System.getLogger("io.github.jvol").log(System.Logger.Level.DEBUG, "discarded anyway", e);
    }
  }

  private synchronized void release() {
    PartWriter open = writer;
    writer = null;
    if (open != null) {
      open.close();
    }
  }

  private void check() {
    if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
  }
}
