package io.github.jvol.daos.sim;

import io.github.jvol.daos.store.Pool;
import io.github.jvol.error.CorruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One target's database. Extents lie apart from their versions, so that a fetch finds the newest
 * version of each with one seek, however often it was overwritten.
 */
final class TargetDatabase implements AutoCloseable {
  /** No stored extent has more bytes, unless it is one record, so a small fetch loads little. */
  static final int PIECE_BYTES = 128 << 10;

  /**
   * An extent's span is the least of these that covers its count. One that overlaps an index then
   * starts less than its span before it, which makes overlap a few index ranges.
   */
  static final List<Integer> SPANS = List.of(16, 1024, PIECE_BYTES);

  /** Joins an akey k to its extents x that overlap the records from ?5 up to ?6. */
  static final String OVERLAPPING =
      " CROSS JOIN span s CROSS JOIN extent x ON x.akey = k.id AND x.span = s.span"
          + " AND x.first > ?5 - s.span AND x.first < ?6 AND x.first + x.count > ?5";

  private static final String SCHEMA =
      """
      CREATE TABLE target (pool TEXT NOT NULL, position INTEGER NOT NULL, flushes INTEGER NOT NULL);
      CREATE TABLE span (span INTEGER PRIMARY KEY);
      CREATE TABLE akey (id INTEGER PRIMARY KEY, container INTEGER NOT NULL, object INTEGER NOT NULL,
        dkey BLOB NOT NULL, akey BLOB NOT NULL, UNIQUE (container, object, dkey, akey));
      CREATE TABLE extent (id INTEGER PRIMARY KEY, akey INTEGER NOT NULL, span INTEGER NOT NULL,
        first INTEGER NOT NULL, count INTEGER NOT NULL, UNIQUE (akey, span, first, count));
      CREATE TABLE version (id INTEGER PRIMARY KEY, extent INTEGER NOT NULL, epoch INTEGER NOT NULL,
        container INTEGER NOT NULL, handle INTEGER NOT NULL, checksum INTEGER NOT NULL,
        data BLOB NOT NULL, UNIQUE (extent, epoch));
      CREATE INDEX version_by_epoch ON version (container, epoch, handle);
      -- An empty dkey or akey stands for all of them.
      CREATE TABLE punch (container INTEGER NOT NULL, object INTEGER NOT NULL, dkey BLOB NOT NULL,
        akey BLOB NOT NULL, epoch INTEGER NOT NULL, handle INTEGER NOT NULL,
        PRIMARY KEY (container, object, dkey, akey, epoch)) WITHOUT ROWID;
      CREATE INDEX punch_by_epoch ON punch (container, epoch, handle);
      CREATE TRIGGER last_version AFTER DELETE ON version
        WHEN NOT EXISTS (SELECT 1 FROM version WHERE extent = old.extent)
        BEGIN DELETE FROM extent WHERE id = old.extent; END;
      CREATE TRIGGER last_extent AFTER DELETE ON extent
        WHEN NOT EXISTS (SELECT 1 FROM extent WHERE akey = old.akey)
        BEGIN DELETE FROM akey WHERE id = old.akey; END;
      """;

  private static final int DELETES_AT_ONCE = 1024;

  final int index;
  final LongAdder updates = new LongAdder();
  final LongAdder bytesWritten = new LongAdder();
  final LongAdder fetches = new LongAdder();
  final LongAdder bytesRead = new LongAdder();
  private final Database database;
  private final FaultInjector faults;

  private TargetDatabase(int index, Database database, FaultInjector faults) {
    this.index = index;
    this.database = database;
    this.faults = faults;
  }

  static void create(Path file, String pool, int index) {
    Database.create(
        file,
        SCHEMA,
        sql -> {
          sql.run("INSERT INTO target VALUES (?, ?, 0)", pool, index);
          for (int span : SPANS) {
            sql.run("INSERT INTO span VALUES (?)", span);
          }
        });
  }

  static TargetDatabase open(Path file, String pool, int index, FaultInjector faults) {
    if (!Files.exists(file)) {
      throw new CorruptException(
          "target " + index + " of the pool is missing: there is no " + file);
    }
    Database database = Database.open(file);
    try {
      if (database.read(
              sql -> sql.number("SELECT pool = ? AND position = ? FROM target", pool, index))
          == 0) {
        throw new CorruptException(file + " is not target " + index + " of this pool");
      }
      CommitMarks.install(database, CommitMarks.ON_TARGET);
      return new TargetDatabase(index, database, faults);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** Returns SQL for the newest epoch, up to one, that punched the akey k; or 0. */
  static String punchedAt(String epoch) {
    return Stream.of(
            "x'' AND p.akey = x''", "k.dkey AND p.akey = x''", "k.dkey AND p.akey = k.akey")
        .map(
            keys ->
                "coalesce((SELECT max(p.epoch) FROM punch p WHERE p.container = k.container"
                    + (" AND p.object = k.object AND p.dkey = "
                        + keys
                        + " AND p.epoch <= "
                        + epoch
                        + "), 0)"))
        .collect(Collectors.joining(", ", "max(", ")"));
  }

  <T> T read(Database.Work<T> work) {
    faults.before(index);
    return database.snapshot(work);
  }

  <T> T write(Database.Work<T> work) {
    faults.before(index);
    return database.write(false, work);
  }

  /** Makes all that was written survive a power loss, if that is wanted. */
  void flush(boolean durable) {
    faults.before(index);
    if (durable) {
      // SQLite syncs its log only for a transaction that changed something.
      database.change(true, sql -> sql.run("UPDATE target SET flushes = flushes + 1"));
    }
  }

  /** Does the same after one more change. */
  void flush(boolean durable, Database.Action change) {
    faults.before(index);
    database.change(durable, change);
  }

  /**
   * Looks at the database for the pool's own sake, which is no operation that can be made to fail.
   */
  <T> T inspect(Database.Work<T> work) {
    database.checkInPlace();
    return database.read(work);
  }

  /** Removes a handle's writes in a range of epochs. */
  void discard(long container, long handle, long first, long last) {
    delete(
        "container = ? AND handle = ? AND epoch BETWEEN ? AND ?", container, handle, first, last);
  }

  void purge(long container) {
    delete("container = ?", container);
  }

  private void delete(String condition, Object... values) {
    String versions =
        "DELETE FROM version WHERE id IN (SELECT id FROM version WHERE "
            + condition
            + " LIMIT "
            + DELETES_AT_ONCE
            + ")";
    String punches = "DELETE FROM punch INDEXED BY punch_by_epoch WHERE " + condition;
    String marks = "DELETE FROM mark WHERE " + condition;
    int deleted;
    do {
      deleted =
          write(
              sql -> sql.run(marks, values) + sql.run(versions, values) + sql.run(punches, values));
    } while (deleted >= DELETES_AT_ONCE);
  }

  Pool.Counters counters() {
    return new Pool.Counters(updates.sum(), bytesWritten.sum(), fetches.sum(), bytesRead.sum());
  }

  @Override
  public String toString() {
    return database.toString();
  }

  @Override
  public void close() {
    database.close();
  }
}
