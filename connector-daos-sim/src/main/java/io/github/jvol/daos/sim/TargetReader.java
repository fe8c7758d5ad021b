package io.github.jvol.daos.sim;

import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.daos.store.Key;
import io.github.jvol.daos.store.Written;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.SpaceUse;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fetches and listings of one container at one epoch, on one target. */
record TargetReader(TargetDatabase target, long container, long epoch) {
  static final int PAGE = 1024;

  /** The inner limit makes SQLite look for punches once, and not for each extent. */
  private static final String VERSIONS =
      ("SELECT "
              + ExtentVersion.COLUMNS
              + " FROM (SELECT id, "
              + TargetDatabase.punchedAt("?7")
              + " AS punched")
          + " FROM akey k WHERE container = ?1 AND object = ?2 AND dkey = ?3 AND akey = ?4 LIMIT 1) k"
          + TargetDatabase.OVERLAPPING
          + " CROSS JOIN version v ON v.id = (SELECT id FROM version WHERE extent = x.id"
          + " AND epoch BETWEEN k.punched AND ?7 ORDER BY epoch DESC LIMIT 1)";

  /** Follows a query of akeys k, and keeps those of container ?1 that have records at epoch ?2. */
  private static final String PRESENT =
      " FROM akey k WHERE k.container = ?1 AND EXISTS (SELECT 1 FROM extent x CROSS JOIN version v"
          + " ON v.extent = x.id WHERE x.akey = k.id AND v.epoch <= ?2 AND v.epoch >= "
          + TargetDatabase.punchedAt("?2")
          + ")";

  private static final String AKEYS =
      "SELECT k.akey" + PRESENT + " AND k.object = ?3 AND k.dkey = ?4 ORDER BY 1";
  private static final String DKEYS =
      "SELECT DISTINCT k.dkey"
          + PRESENT
          + " AND k.object = ?3 AND k.dkey > ?4 ORDER BY 1 LIMIT "
          + PAGE;

  private <T> T read(Database.Work<T> work) {
    target.fetches.increment();
    return target.read(work);
  }

  private List<ExtentVersion.Part> visible(Sql sql, Address at, Extent extent) throws SQLException {
    return ExtentVersion.visible(
        sql.list(
            ExtentVersion::read,
            VERSIONS,
            container,
            at.object(),
            at.dkey().bytes(),
            at.akey().bytes(),
            extent.first(),
            extent.end(),
            epoch),
        extent);
  }

  long fetch(Address address, List<Extent> extents, int recordSize, ByteBuffer into) {
    long found =
        read(
            sql -> {
              long records = 0;
              int position = into.position();
              for (Extent extent : extents) {
                records +=
                    copy(
                        sql,
                        address,
                        extent,
                        recordSize,
                        into.slice(position, (int) extent.count() * recordSize));
                position += (int) extent.count() * recordSize;
              }
              return records;
            });
    target.bytesRead.add(found * recordSize);
    return found;
  }

  private long copy(Sql sql, Address address, Extent extent, int recordSize, ByteBuffer into)
      throws SQLException {
    long found = 0;
    long loaded = -1;
    byte[] data = {};
    for (ExtentVersion.Part part : visible(sql, address, extent)) {
      ExtentVersion version = part.version();
      if (version.recordSize() != recordSize) {
        throw new InvalidException(
            "the records have " + version.recordSize() + " bytes each, not " + recordSize);
      }
      if (version.id() != loaded) {
        loaded = version.id();
        data = version.load(sql);
      }
      long first = part.extent().first();
      into.put(
          (int) (first - extent.first()) * recordSize,
          data,
          version.offsetOf(first),
          (int) part.extent().count() * recordSize);
      found += part.extent().count();
    }
    return found;
  }

  Optional<byte[]> fetch(Address address) {
    return read(sql -> value(sql, address));
  }

  /** One transaction spares each fetch the locks of its own. */
  Map<Address, byte[]> fetchAll(List<Address> addresses) {
    target.fetches.add(addresses.size());
    return target.read(
        sql -> {
          Map<Address, byte[]> values = new HashMap<>();
          for (Address address : addresses) {
            value(sql, address).ifPresent(value -> values.put(address, value));
          }
          return values;
        });
  }

  private Optional<byte[]> value(Sql sql, Address address) throws SQLException {
    List<ExtentVersion.Part> parts = visible(sql, address, Extent.SINGLE);
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    ExtentVersion version = parts.get(0).version();
    byte[] data = version.load(sql);
    target.bytesRead.add(version.recordSize());
    return Optional.of(
        version.extent().count() == 1 ? data : Arrays.copyOf(data, version.recordSize()));
  }

  List<Written> records(Address address) {
    List<ExtentVersion.Part> parts = read(sql -> visible(sql, address, Extent.ALL));
    parts.sort(Comparator.comparingLong(part -> part.extent().first()));
    List<Written> runs = new ArrayList<>();
    for (ExtentVersion.Part part : parts) {
      Extent extent = part.extent();
      ExtentVersion version = part.version();
      Written last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
      if (last != null
          && last.extent().end() == extent.first()
          && last.epoch() == version.epoch()
          && last.recordSize() == version.recordSize()) {
        runs.remove(runs.size() - 1);
        extent = new Extent(last.extent().first(), last.extent().count() + extent.count());
      }
      runs.add(new Written(extent, version.recordSize(), version.epoch()));
    }
    return runs;
  }

  List<Key> akeys(long object, Key dkey) {
    return read(
        sql ->
            sql.list(
                row -> Key.of(row.getBytes(1)), AKEYS, container, epoch, object, dkey.bytes()));
  }

  /** Returns a {@link #PAGE} of dkeys, or the rest. */
  List<Key> dkeys(long object, byte[] after) {
    return read(
        sql -> sql.list(row -> Key.of(row.getBytes(1)), DKEYS, container, epoch, object, after));
  }

  /** Returns the akeys that were written or punched after this epoch. */
  List<Address> changesUpTo(long later) {
    return read(
        sql -> {
          List<Address> addresses = new ArrayList<>();
          for (long akey : new Aggregation(container, epoch, epoch + 1, later).touched(sql)) {
            addresses.addAll(
                sql.list(
                    row ->
                        new Address(
                            row.getLong(1), Key.of(row.getBytes(2)), Key.of(row.getBytes(3))),
                    "SELECT object, dkey, akey FROM akey WHERE id = ?",
                    akey));
          }
          return addresses;
        });
  }

  SpaceUse space() {
    Aggregation all = new Aggregation(container, 0, 1, epoch);
    return read(
        sql -> {
          long total = 0;
          long seen = 0;
          for (long akey : sql.numbers("SELECT id FROM akey WHERE container = ?", container)) {
            List<ExtentVersion> versions = all.versions(sql, akey);
            for (ExtentVersion version : versions) {
              total += version.extent().count() * version.recordSize();
            }
            for (ExtentVersion.Part part : all.seen(sql, akey, versions)) {
              seen += part.extent().count() * part.version().recordSize();
            }
          }
          return new SpaceUse(total, total - seen, 0);
        });
  }

  List<Long> objects() {
    return read(sql -> sql.numbers("SELECT DISTINCT k.object" + PRESENT, container, epoch));
  }
}
