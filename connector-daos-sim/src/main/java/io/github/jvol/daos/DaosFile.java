package io.github.jvol.daos;

import io.github.jvol.connectors.objects.ObjectModel;
import io.github.jvol.daos.FileAttributes.Keeping;
import io.github.jvol.daos.FileAttributes.Origin;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.EpochState;
import io.github.jvol.daos.store.Mode;
import io.github.jvol.daos.store.Pool;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An open file. It reads through a read-only handle, which holds no epoch, and opens a sole writer
 * for each change. Its epochs are the container's HCE and its snapshots: each writer makes one of
 * the epoch that it builds on, so that no crash can come between a commit and its snapshot.
 */
final class DaosFile implements Store {
  private final Pool pool;
  private final Container reader;
  private final Request request;
  private final boolean replace;
  private final Epoch origin;
  private final ObjectModel objects;
  private volatile long retention;

  /** Kept so that views of one epoch share their cached chunks. */
  private volatile @Nullable StoreView lastView;

  private DaosFile(Pool pool, Container reader, Request request, boolean replace) {
    this.pool = pool;
    this.reader = reader;
    this.request = request;
    this.replace = replace;
    origin = Origin.read(reader).epoch();
    objects = new ObjectModel(request);
    state();
  }

  static Store open(Pool pool, Request request) {
    return new DaosFile(pool, pool.open(request.name(), Mode.READ_ONLY), request, false);
  }

  static Store create(Pool pool, Request request, boolean replace) {
    if (!replace && pool.contains(request.name())) {
      throw new AlreadyExistsException("the file exists");
    }
    Container reader = pool.create();
    Epoch first = new Epoch(UUID.randomUUID(), 0, Instant.ofEpochMilli(System.currentTimeMillis()));
    try (Container writer = reader.reopen(Mode.SOLE_WRITER)) {
      new Origin(FileAttributes.FORMAT, first).write(writer);
    }
    return new DaosFile(pool, reader, request, replace);
  }

  static byte[] bytesOf(long number) {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(number).array();
  }

  private static long numberIn(byte @Nullable [] bytes, String what) {
    if (bytes == null || bytes.length != 8) {
      throw new CorruptException("the container's " + what + " is missing or malformed");
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong();
  }

  /** Catches up with the container. Snapshots keep the older epochs, so the reader can slip. */
  EpochState state() {
    EpochState state = reader.query();
    if (state.lre() < state.containerHce()) {
      reader.slip(state.containerHce());
    }
    retention = Keeping.read(reader).epochs();
    return state;
  }

  static long oldest(EpochState state) {
    return state.oldestSnapshot().orElse(state.containerHce());
  }

  Epoch epoch(long number) {
    if (number == 0) {
      return origin;
    }
    long millis = numberIn(reader.fetch(number, Keys.COMMIT_TIME), "commit time");
    return new Epoch(origin.history(), number, Instant.ofEpochMilli(millis));
  }

  /** Reads the newest epoch, and starts again if another thread slips past it and it is pruned. */
  <T> T following(Function<EpochState, T> reading) {
    while (true) {
      EpochState state = state();
      try {
        return reading.apply(state);
      } catch (StaleException e) {
        if (oldest(state()) == oldest(state)) {
          throw e;
        }
      }
    }
  }

  @Override
  public FileId id() {
    return request.id();
  }

  @Override
  public StoreView latest() {
    return following(state -> viewOf(state.containerHce()));
  }

  @Override
  public StoreView view(long epoch) {
    checkReadable(epoch);
    return viewOf(epoch);
  }

  void checkReadable(long epoch) {
    EpochState state = state();
    if (epoch < 0 || epoch > state.containerHce()) {
      throw new NotFoundException(
          "there is no epoch " + epoch + "; the newest is " + state.containerHce());
    } else if (epoch < oldest(state)) {
      throw new StaleException(
          "epoch " + epoch + " has been pruned; the oldest is " + oldest(state));
    }
  }

  private StoreView viewOf(long number) {
    StoreView view = lastView;
    if (view == null || view.epoch().number() != number) {
      view =
          objects.view(
              number == 0
                  ? ObjectModel.empty(origin)
                  : new DaosRecords(new EpochIo(reader, number), epoch(number)));
      lastView = view;
    }
    return view;
  }

  @Override
  public List<Epoch> epochs() {
    return following(
        state ->
            LongStream.rangeClosed(oldest(state), state.containerHce())
                .mapToObj(this::epoch)
                .toList());
  }

  @Override
  public StoreTransaction begin() {
    return objects.transaction(draft());
  }

  DaosDraft draft() {
    Container writer = reader.reopen(Mode.SOLE_WRITER);
    try {
      long base = state().containerHce();
      writer.snapshot(base);
      writer.hold(base + 1);
      DaosDraft draft = new DaosDraft(writer, reader, epoch(base));
      if (base == 0) {
        ObjectModel.format(draft);
      }
      return draft;
    } catch (RuntimeException | Error e) {
      try (writer) {
        throw e;
      }
    }
  }

  @Override
  public void prune(long oldestKept) {
    try (Container writer = reader.reopen(Mode.SOLE_WRITER)) {
      long spared = Keeping.read(writer).marks().spare(oldestKept);
      writer.destroySnapshots(0, Math.min(spared, state().containerHce()) - 1);
      try {
        writer.aggregate();
      } catch (StorageException e) {
        // The epochs are gone, and the next prune frees their space.
        System.getLogger(DaosFile.class.getPackageName())
            .log(System.Logger.Level.WARNING, "aggregation is put off: {0}", e.getMessage());
      }
    }
  }

  @Override
  public long retention() {
    return retention;
  }

  @Override
  public void retain(long epochs) {
    try (Container writer = reader.reopen(Mode.SOLE_WRITER)) {
      new Keeping(epochs, Keeping.read(writer).marks()).write(writer);
      retention = epochs;
    }
  }

  @Override
  public Optional<Versions> versions() {
    return Optional.of(new DaosVersions(this, reader, objects));
  }

  @Override
  public void publish() {
    reader.publish(request.name(), request.id().toUuid(), replace);
  }

  @Override
  public void close() {
    try (pool) {
      objects.close();
    }
  }
}
