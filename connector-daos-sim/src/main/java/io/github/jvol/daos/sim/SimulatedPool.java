package io.github.jvol.daos.sim;

import com.google.common.io.Closer;
import io.github.jvol.connectors.kv.FileLocks;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.Key;
import io.github.jvol.daos.store.Mode;
import io.github.jvol.daos.store.Pool;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/** A pool in a folder, which any number of connections and processes on one machine can share. */
public final class SimulatedPool implements Pool {
  /** The most targets that a pool can have. */
  public static final int MAX_TARGETS = 64;

  private static final int SHARE_FORMAT = 1;
  private static final int SHARE_BYTES = 28;

  final Database service;
  final Targets targets;
  final Reaper reaper;
  private final UUID uuid;
  private final String session = UUID.randomUUID().toString();
  private final Closer resources;
  private final AtomicBoolean closed = new AtomicBoolean();

  private SimulatedPool(
      PoolFolder folder, OptionalInt expected, boolean durable, Faults faults, Closer resources)
      throws IOException {
    this.resources = resources;
    service = Database.open(folder.service());
    resources.register(service::close);
    Map.Entry<String, Integer> pool =
        service
            .read(
                sql ->
                    sql.find(
                        row -> Map.entry(row.getString(1), row.getInt(2)),
                        "SELECT uuid, targets FROM pool"))
            .filter(row -> row.getKey().matches("[-0-9a-f]{36}") && row.getValue() > 0)
            .orElseThrow(
                () -> new CorruptException("the database " + folder.service() + " is damaged"));
    uuid = UUID.fromString(pool.getKey());
    int count = pool.getValue();
    if (expected.orElse(count) != count) {
      throw new InvalidException(
          "the pool "
              + folder.path()
              + " was made with targets="
              + count
              + ", not "
              + expected.getAsInt());
    }
    if (faults.failTarget() >= count) {
      throw new InvalidException(
          "the pool's targets are 0 to "
              + (count - 1)
              + ", so target "
              + faults.failTarget()
              + " cannot fail");
    }
    FaultInjector injector = new FaultInjector(faults);
    List<TargetDatabase> all = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      TargetDatabase target =
          TargetDatabase.open(folder.target(index), pool.getKey(), index, injector);
      resources.register(target::close);
      all.add(target);
    }
    CommitMarks.install(service, CommitMarks.ON_SERVICE);
    targets = new Targets(List.copyOf(all), durable);
    resources.register(Objects.requireNonNull(FileLocks.tryLock(folder.session(session))));
    reaper = new Reaper(folder, service, targets, session);
  }

  /** Tells whether a folder holds a pool. */
  public static boolean exists(Path folder) {
    return new PoolFolder(folder.toAbsolutePath()).exists();
  }

  /**
   * Connects to the pool in a folder, and makes it if there is none.
   *
   * @param targets how many targets it must have; if empty, any number, and one for a new pool
   * @param durable whether what is committed or flushed survives the machine's death, and not only
   *     the process's
   * @throws CorruptException if a database is missing, damaged or of another pool
   * @throws UnsupportedException if the pool has a newer format
   * @throws InvalidException if it has another number of targets
   */
  public static Pool connect(Path folder, OptionalInt targets, boolean durable, Faults faults) {
    int count = targets.orElse(1);
    if (count < 1 || count > MAX_TARGETS) {
      throw new InvalidException("a pool has 1 to " + MAX_TARGETS + " targets, not " + count);
    }
    PoolFolder files = new PoolFolder(folder.toAbsolutePath());
    files.ensure(count);
    Closer resources = Closer.create();
    try {
      try {
        return new SimulatedPool(files, targets, durable, faults, resources);
      } catch (IOException | RuntimeException e) {
        try (resources) {
          throw e;
        }
      }
    } catch (IOException e) {
      throw new StorageException("cannot connect to the pool " + folder + ": " + e, e);
    }
  }

  /** Opens a handle on the container that a query finds. */
  SimulatedContainer open(Mode mode, Database.Work<Long> finder) {
    return open(mode, false, finder);
  }

  private SimulatedContainer open(Mode mode, boolean isNew, Database.Work<Long> finder) {
    if (mode == Mode.READ_ONLY) {
      reaper.attempt();
    } else {
      reaper.run();
    }
    return service.write(
        false,
        sql -> {
          long container = finder.run(sql);
          if (container == 0) {
            CommitMarks.checkNoneUnknown(sql, targets, false);
          } else if (!isNew) {
            CommitMarks.check(sql, targets, container);
          }
          return new SimulatedContainer(
              this,
              container,
              PoolService.openHandle(sql, found(container), session, mode),
              mode,
              session,
              true);
        });
  }

  private static long found(long container) {
    if (container == 0) {
      throw new NotFoundException("the pool has no such container");
    }
    return container;
  }

  @Override
  public Container open(UUID id, Mode mode) {
    return open(mode, sql -> sql.number("SELECT id FROM container WHERE uuid = ?", id.toString()));
  }

  @Override
  public Container open(String label, Mode mode) {
    return open(mode, sql -> PoolService.labelled(sql, label));
  }

  @Override
  public Container create() {
    SimulatedContainer made =
        open(
            Mode.READ_ONLY,
            true,
            sql -> {
              CommitMarks.checkNoneUnknown(sql, targets, true);
              return sql.number("INSERT INTO container DEFAULT VALUES RETURNING id");
            });
    // A power loss can take a container that was never synced from the service, and leave its
    // records on the targets. Its number is then given out again.
    targets.purge(made.container);
    return made;
  }

  @Override
  public Map<String, UUID> containers() {
    Map<String, UUID> containers = new TreeMap<>();
    service
        .read(
            sql ->
                sql.list(
                    row ->
                        Map.entry(Text.decode(row.getBytes(1)), UUID.fromString(row.getString(2))),
                    "SELECT label, uuid FROM container WHERE label IS NOT NULL"))
        .forEach(entry -> containers.put(entry.getKey(), entry.getValue()));
    return containers;
  }

  @Override
  public boolean contains(String label) {
    return service.read(sql -> PoolService.labelled(sql, label)) != 0;
  }

  byte[] share(long handle) {
    return ByteBuffer.allocate(SHARE_BYTES)
        .putInt(SHARE_FORMAT)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .putLong(handle)
        .array();
  }

  @Override
  public Container attach(byte[] shared) {
    long handle =
        shared.length == SHARE_BYTES ? ByteBuffer.wrap(shared).getLong(SHARE_BYTES - 8) : 0;
    if (!Arrays.equals(shared, share(handle))) {
      throw new InvalidException(
          "the bytes are not a handle of this pool in version "
              + SHARE_FORMAT
              + " of the handle format");
    }
    return service
        .read(
            sql ->
                sql.find(
                    row ->
                        new SimulatedContainer(
                            this,
                            row.getLong(1),
                            handle,
                            Mode.valueOf(row.getString(2)),
                            row.getString(3),
                            false),
                    "SELECT container, mode, session FROM handle WHERE id = ? AND NOT closing",
                    handle))
        .orElseThrow(PoolService::closed);
  }

  @Override
  public void destroy(String label) {
    reaper.run();
    decide(sql -> PoolService.destroy(sql, found(PoolService.labelled(sql, label))));
    reaper.attempt();
  }

  /** Makes a durable change to the service that may have happened even if it fails. */
  void decide(Database.Action change) {
    try {
      service.change(targets.durable(), change);
    } catch (StorageException e) {
      throw new UnknownOutcomeException(
          "the change may or may not have been stored: " + e.reason(), e);
    }
  }

  @Override
  public int targetOf(long object, Key dkey) {
    return targets.of(object, dkey).index;
  }

  @Override
  public List<Counters> counters() {
    return service.read(
        sql ->
            sql.list(
                row -> {
                  Counters own = targets.all().get(row.getInt(1)).counters();
                  return new Counters(
                      row.getLong(2) + own.updates(),
                      row.getLong(3) + own.bytesWritten(),
                      row.getLong(4) + own.fetches(),
                      row.getLong(5) + own.bytesRead());
                },
                "SELECT * FROM counters ORDER BY target"));
  }

  boolean isClosed() {
    return closed.get();
  }

  private void signOff(Sql sql) throws SQLException {
    Reaper.markClosing(sql, session);
    for (TargetDatabase target : targets.all()) {
      Counters own = target.counters();
      sql.run(
          "UPDATE counters SET updates = updates + ?, written = written + ?, fetches = fetches + ?, read = read + ? WHERE target = ?",
          own.updates(),
          own.bytesWritten(),
          own.fetches(),
          own.bytesRead(),
          target.index);
    }
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try (resources) {
      if (service.isInPlace()) {
        service.change(false, this::signOff);
        reaper.attempt();
      }
    } catch (IOException e) {
      throw new StorageException("cannot leave the pool: " + e, e);
    }
  }
}
