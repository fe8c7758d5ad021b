package io.github.jvol.daos.sim;

import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Change;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.EpochState;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.daos.store.Key;
import io.github.jvol.daos.store.Mode;
import io.github.jvol.daos.store.Written;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.SpaceUse;
import io.github.jvol.model.Text;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A handle: its epochs are rows of the pool's service, and its records lie on the targets. */
final class SimulatedContainer implements Container {
  private static final long POLL_MILLIS = 5;
  private static final String READABLE =
      "SELECT 1 + (lre <= ?1 OR EXISTS (SELECT 1 FROM snapshot WHERE container = h.container AND epoch = ?1))"
          + " FROM handle h WHERE id = ?2 AND session = ?3 AND lre >= ?4 AND NOT closing";

  private final SimulatedPool pool;
  private final Database service;
  private final Targets targets;
  final long container;
  private final long handle;
  private final Mode mode;
  private final String session;
  private final boolean original;

  /** The handle's row only ever rises from this, so a lower one came back with a backup. */
  private final AtomicLong slipped = new AtomicLong();

  SimulatedContainer(
      SimulatedPool pool,
      long container,
      long handle,
      Mode mode,
      String session,
      boolean original) {
    this.pool = pool;
    this.container = container;
    this.handle = handle;
    this.mode = mode;
    this.session = session;
    this.original = original;
    service = pool.service;
    targets = pool.targets;
  }

  private EpochState state(Sql sql) throws SQLException {
    long least = slipped.get();
    EpochState state = PoolService.state(sql, handle, session);
    if (state.lre() < least) {
      throw PoolService.closed();
    }
    return state;
  }

  /** Reads the service at a moment when this handle is open. */
  private <T> T whileOpen(Database.Work<T> work) {
    return service.snapshot(
        sql -> {
          state(sql);
          return work.run(sql);
        });
  }

  private void checkWritable() {
    if (mode == Mode.READ_ONLY) {
      throw new DeniedException("the container's handle is read-only");
    }
  }

  private void checkHeld(long epoch, EpochState state) {
    checkWritable();
    if (epoch < state.lhe() || epoch == NO_HOLD) {
      throw new DeniedException("EP_RO: the handle does not hold epoch " + epoch);
    }
  }

  @Override
  public Optional<UUID> uuid() {
    return whileOpen(
        sql ->
            sql.find(
                row -> UUID.fromString(row.getString(1)),
                "SELECT uuid FROM container WHERE id = ? AND uuid IS NOT NULL",
                container));
  }

  @Override
  public void publish(String label, UUID uuid, boolean replace) {
    if (uuid().isPresent()) {
      throw new InvalidException("the container has been published");
    }
    pool.reaper.run();
    pool.decide(
        sql -> {
          state(sql);
          long old = PoolService.labelled(sql, label);
          if (old != 0 && !replace) {
            throw new AlreadyExistsException("the pool has a container of that name");
          } else if (old != 0) {
            PoolService.destroy(sql, old);
          }
          UUID free = uuid;
          while (sql.number("SELECT id FROM container WHERE uuid = ?", free.toString()) != 0) {
            free = new UUID(free.getMostSignificantBits(), free.getLeastSignificantBits() + 1);
          }
          sql.run(
              "UPDATE container SET label = ?, uuid = ? WHERE id = ?",
              Text.encode(label),
              free.toString(),
              container);
        });
    pool.reaper.attempt();
  }

  @Override
  public Container reopen(Mode other) {
    return pool.open(
        other,
        sql -> {
          state(sql);
          return container;
        });
  }

  @Override
  public byte[] share() {
    return pool.share(handle);
  }

  @Override
  public byte @Nullable [] attribute(String name) {
    return whileOpen(
            sql ->
                sql.find(
                    row -> row.getBytes(1),
                    "SELECT value FROM attribute WHERE container = ? AND name = ?",
                    container,
                    name))
        .orElse(null);
  }

  @Override
  public void setAttribute(String name, byte[] value) {
    checkWritable();
    pool.decide(
        sql -> {
          state(sql);
          sql.run("INSERT OR REPLACE INTO attribute VALUES (?, ?, ?)", container, name, value);
        });
  }

  @Override
  public void apply(long epoch, List<? extends Change> changes) {
    Map<TargetDatabase, List<Change>> routes = targets.route(changes);
    Targets.inParallel(
        routes.keySet(),
        target -> {
          List<Change> share = Objects.requireNonNull(routes.get(target));
          long bytes =
              target.write(
                  sql -> {
                    // Under the target's lock, so that no write can slip in behind a closing
                    // handle's discard.
                    checkHeld(epoch, query());
                    return new TargetWriter(sql, container, handle, epoch).apply(share);
                  });
          target.updates.add(share.size());
          target.bytesWritten.add(bytes);
        });
  }

  /** Reads without a lock, and then checks that the epoch could not have been merged meanwhile. */
  private <T> T read(long epoch, TargetDatabase target, Function<TargetReader, T> reader) {
    T result = reader.apply(new TargetReader(target, container, epoch));
    long readable =
        service.read(sql -> sql.number(READABLE, epoch, handle, session, slipped.get()));
    if (readable == 0) {
      throw PoolService.closed();
    } else if (readable == 1) {
      throw new StaleException(
          "epoch " + epoch + " has been pruned: it is below the handle's LRE, and no snapshot");
    }
    return result;
  }

  private TargetDatabase targetOf(Address address) {
    return targets.of(address.object(), address.dkey());
  }

  @Override
  public long fetch(long epoch, Address address, List<Extent> extents, ByteBuffer into) {
    long count = Container.count(extents);
    if (count == 0 || into.remaining() % count != 0) {
      throw new InvalidException(
          into.remaining() + " bytes are not room for " + count + " records of one size");
    }
    return read(
        epoch,
        targetOf(address),
        reader -> reader.fetch(address, extents, (int) (into.remaining() / count), into));
  }

  @Override
  public byte @Nullable [] fetch(long epoch, Address address) {
    return read(epoch, targetOf(address), reader -> reader.fetch(address)).orElse(null);
  }

  @Override
  public Map<Address, byte[]> fetchAll(long epoch, List<Address> addresses) {
    Map<Address, byte[]> values = new HashMap<>();
    addresses.stream()
        .collect(Collectors.groupingBy(this::targetOf))
        .forEach(
            (target, share) ->
                values.putAll(read(epoch, target, reader -> reader.fetchAll(share))));
    return values;
  }

  @Override
  public List<Written> listRecords(long epoch, Address address) {
    return read(epoch, targetOf(address), reader -> reader.records(address));
  }

  @Override
  public List<Key> listAkeys(long epoch, long object, Key dkey) {
    return read(epoch, targets.of(object, dkey), reader -> reader.akeys(object, dkey));
  }

  @Override
  public void listDkeys(long epoch, long object, Consumer<Key> visitor) {
    for (TargetDatabase target : targets.all()) {
      List<Key> page = List.of();
      do {
        byte[] after = page.isEmpty() ? new byte[0] : page.get(page.size() - 1).bytes();
        page = read(epoch, target, reader -> reader.dkeys(object, after));
        page.forEach(visitor);
      } while (page.size() == TargetReader.PAGE);
    }
  }

  @Override
  public List<Long> listObjects(long epoch) {
    return targets.all().stream()
        .flatMap(target -> read(epoch, target, TargetReader::objects).stream())
        .sorted()
        .distinct()
        .toList();
  }

  @Override
  public void listChanges(long earlier, long later, Consumer<Address> visitor) {
    for (TargetDatabase target : targets.all()) {
      read(earlier, target, reader -> reader.changesUpTo(later)).forEach(visitor);
    }
  }

  @Override
  public Optional<SpaceUse> space(long epoch) {
    return targets.all().stream()
        .map(target -> read(epoch, target, TargetReader::space))
        .reduce((a, b) -> new SpaceUse(a.total() + b.total(), a.history() + b.history(), 0));
  }

  @Override
  public EpochState query() {
    service.checkInPlace();
    return service.read(this::state);
  }

  @Override
  public long hold(long epoch) {
    checkWritable();
    EpochState before = query();
    if (epoch > before.lhe()) {
      // Or the container's HCE could pass writes that were never committed.
      targets.discard(container, handle, before.lhe(), epoch - 1);
    }
    // The hold is durable before any write, so that after a power loss it leads to them all.
    return service.write(
        targets.durable(),
        sql -> {
          EpochState state = state(sql);
          long lhe = Math.max(epoch, Math.max(state.hce(), state.containerHce()) + 1);
          sql.run("UPDATE handle SET lhe = ? WHERE id = ?", lhe, handle);
          PoolService.advance(sql, container);
          return lhe;
        });
  }

  @Override
  public void commit(long epoch) {
    checkWritable();
    EpochState before = query();
    if (epoch <= before.hce()) {
      return;
    }
    checkHeld(epoch, before);
    long mark = CommitMarks.leave(service, targets, container, handle, epoch);
    pool.decide(
        sql -> {
          EpochState state = state(sql);
          if (epoch > state.hce()) {
            checkHeld(epoch, state);
            sql.run(
                "UPDATE handle SET hce = ?1, lhe = ?1 + 1, lre = ?2 WHERE id = ?3",
                epoch,
                mode == Mode.NO_SLIP ? state.lre() : epoch,
                handle);
            sql.run(
                "UPDATE container SET highest = max(highest, ?) WHERE id = ?", epoch, container);
            CommitMarks.name(sql, container, epoch, mark);
            PoolService.advance(sql, container);
          }
        });
  }

  @Override
  public void discard(long epoch) {
    checkHeld(epoch, query());
    targets.discard(container, handle, epoch, epoch);
  }

  @Override
  public void flush(long epoch) {
    checkWritable();
    query();
    targets.flush();
  }

  @Override
  public long slip(long epoch) {
    long reached =
        service.write(
            false,
            sql -> {
              EpochState state = state(sql);
              long lre = Math.min(state.containerHce(), Math.max(state.lre(), epoch));
              sql.run("UPDATE handle SET lre = ? WHERE id = ?", lre, handle);
              return lre;
            });
    slipped.accumulateAndGet(reached, Math::max);
    return reached;
  }

  @Override
  public boolean await(long epoch, Duration timeout) throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      pool.reaper.run();
      if (query().containerHce() >= epoch) {
        return true;
      } else if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  @Override
  public void snapshot(long epoch) {
    checkWritable();
    service.change(
        targets.durable(),
        sql -> {
          EpochState state = state(sql);
          if (epoch < state.lre() || epoch > state.hce()) {
            throw new InvalidException(
                "a snapshot lies from the handle's LRE "
                    + state.lre()
                    + " to its HCE "
                    + state.hce()
                    + ", not at "
                    + epoch);
          }
          sql.run("INSERT OR IGNORE INTO snapshot VALUES (?, ?)", container, epoch);
        });
  }

  @Override
  public List<Long> snapshots() {
    return whileOpen(
        sql -> sql.numbers("SELECT epoch FROM snapshot WHERE container = ? ORDER BY 1", container));
  }

  @Override
  public void destroySnapshots(long first, long last) {
    checkWritable();
    pool.decide(
        sql -> {
          state(sql);
          String chosen = " FROM snapshot WHERE container = ?1 AND epoch BETWEEN ?2 AND ?3";
          sql.run(
              "UPDATE container SET thinned = thinned + 1, merged = min(merged, coalesce((SELECT min(epoch)"
                  + chosen
                  + "), merged)) WHERE id = ?1",
              container,
              first,
              last);
          sql.run("DELETE" + chosen, container, first, last);
        });
  }

  @Override
  public void aggregate() {
    pool.reaper.run();
    AggregationPlan plan =
        service.snapshot(sql -> AggregationPlan.read(sql, container, state(sql)));
    plan.run(service, targets);
  }

  @Override
  public void close() {
    if (original && !pool.isClosed() && service.isInPlace()) {
      service.change(
          false,
          sql ->
              sql.run(
                  "UPDATE handle SET closing = 1 WHERE id = ? AND session = ?", handle, session));
      pool.reaper.attempt();
    }
  }
}
