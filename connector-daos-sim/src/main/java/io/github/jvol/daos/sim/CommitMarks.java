package io.github.jvol.daos.sim;

import io.github.jvol.error.CorruptException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Shows whether a pool's databases are from one time. A commit leaves a random mark on every
 * target, and then its decision names that mark in the service. So a target that lacks the named
 * mark is older than the service, or from a copy that went its own way, or has merged that epoch
 * away since. The tables are added to a pool that lacks them, and writers that ignore them raise no
 * alarm.
 */
final class CommitMarks {
  static final String ON_SERVICE =
      "mark (container INTEGER PRIMARY KEY, epoch INTEGER NOT NULL, mark INTEGER NOT NULL)";
  static final String ON_TARGET =
      "mark (container INTEGER NOT NULL, epoch INTEGER NOT NULL, handle INTEGER NOT NULL,"
          + " mark INTEGER NOT NULL, synced INTEGER NOT NULL, PRIMARY KEY (container, mark)) WITHOUT ROWID";

  private static final String REMEDY = "; restore all of the pool's files from one backup";

  private CommitMarks() {}

  static void install(Database database, String table) {
    if (database.read(sql -> sql.number("SELECT 1 FROM sqlite_master WHERE name = 'mark'")) == 0) {
      database.change(false, sql -> sql.script("CREATE TABLE IF NOT EXISTS " + table));
    }
  }

  /** Returns the epoch of the mark that the service names, or 0. */
  static long namedEpoch(Sql service, long container) throws SQLException {
    return service.number("SELECT epoch FROM mark WHERE container = ?", container);
  }

  /** Flushes every target with a new mark, and returns it. */
  static long leave(Database service, Targets targets, long container, long handle, long epoch) {
    long mark = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    long named = service.read(sql -> namedEpoch(sql, container));
    Targets.inParallel(
        targets.all(),
        target ->
            target.flush(
                targets.durable(),
                sql -> {
                  dropBefore(sql, container, named);
                  sql.run(
                      "INSERT INTO mark VALUES (?, ?, ?, ?, ?)",
                      container,
                      epoch,
                      handle,
                      mark,
                      targets.durable());
                }));
    return mark;
  }

  static void dropBefore(Sql target, long container, long epoch) throws SQLException {
    target.run("DELETE FROM mark WHERE container = ? AND epoch < ?", container, epoch);
  }

  /** Is part of a commit's decision. */
  static void name(Sql service, long container, long epoch, long mark) throws SQLException {
    if (epoch > namedEpoch(service, container)) {
      service.run("INSERT OR REPLACE INTO mark VALUES (?, ?, ?)", container, epoch, mark);
    }
  }

  /** Checks a container's targets. The caller holds the service's lock, so nothing is decided. */
  static void check(Sql service, Targets targets, long container) throws SQLException {
    long mark = service.number("SELECT mark FROM mark WHERE container = ?", container);
    long highest = service.number("SELECT highest FROM container WHERE id = ?", container);
    List<Long> handles = service.numbers("SELECT id FROM handle WHERE container = ?", container);
    for (TargetDatabase target : targets.all()) {
      // What is not committed belongs to a handle, which stays until that has been discarded.
      if (!handles.containsAll(target.inspect(sql -> writersAfter(sql, container, highest)))) {
        throw new CorruptException(
            "%s has changes after epoch %d, which pool.db knows nothing of: the two are from different times%s"
                .formatted(target, highest, REMEDY));
      }
      String marked = "SELECT 1 FROM mark WHERE container = ? AND mark = ?";
      if (mark != 0 && target.inspect(sql -> sql.number(marked, container, mark)) == 0) {
        throw new CorruptException(
            "%s lacks epoch %d as pool.db knows it: the two are from different times%s"
                .formatted(target, namedEpoch(service, container), REMEDY));
      }
    }
  }

  private static List<Long> writersAfter(Sql target, long container, long epoch)
      throws SQLException {
    return target.numbers(
        "SELECT handle FROM version WHERE container = ?1 AND epoch > ?2 UNION"
            + " SELECT handle FROM punch INDEXED BY punch_by_epoch WHERE container = ?1 AND epoch > ?2",
        container,
        epoch);
  }

  /**
   * Fails if the targets have commits of a container that the service has yet to make.
   *
   * @param synced whether only durable commits count; a power loss can leave the others like that
   */
  static void checkNoneUnknown(Sql service, Targets targets, boolean synced) throws SQLException {
    long last = service.number("SELECT seq FROM sqlite_sequence WHERE name = 'container'");
    String later = "SELECT 1 FROM mark WHERE container > ? AND synced >= ? LIMIT 1";
    for (TargetDatabase target : targets.all()) {
      if (target.inspect(sql -> sql.number(later, last, synced)) != 0) {
        throw new CorruptException(
            target + " holds a file that pool.db knows nothing of: pool.db is older" + REMEDY);
      }
    }
  }
}
